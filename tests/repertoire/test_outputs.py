import pytest

from gallery import report
from tests import needs
from wiring.problem import Problem


def test_a_plot_that_fails_leaves_the_old_one(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"old")
    with pytest.raises(ValueError, match="too large"), report.plot(path, 100_000, 1):
        pass
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.png", b"old")]


def test_two_outputs_may_not_share_a_name(tmp_path):
    with pytest.raises(Problem, match="another name"):
        report.check_outputs(tmp_path / "a.png", tmp_path / "a.png", inputs=[])


def test_composing_never_overwrites_its_input(tmp_path):
    path = tmp_path / "a.mid"
    path.write_bytes(b"mine")
    done = needs.command("sections", path, "--compose", "a", "--midi", path)
    assert "another name" in done.stderr
    assert path.read_bytes() == b"mine"
