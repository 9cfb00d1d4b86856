import json

import pytest

from generator.chains import chain_at, measure, nearest_random
from tests.needs import command


def chain(entropy, redundancy, *more):
    return command("chain", "--entropy", entropy, "--redundancy", redundancy, *more)


def test_prints_the_matrix_and_its_own_measures():
    result = chain(1.2, 1.1)
    printed = json.loads(result.stdout)
    measured = measure(printed["matrix"])
    assert (result.returncode, result.stderr) == (0, "")
    assert printed["matrix"] == chain_at(1.2, 1.1, 1, 8).matrix.tolist()
    assert (measured.entropy, measured.redundancy) == pytest.approx((1.2, 1.1), abs=0.01)
    for name in "entropy", "redundancy", "pir":
        assert printed[name] == pytest.approx(getattr(measured, name))


@pytest.mark.parametrize("typed", ["2.585", "2.58", "2.59"])
def test_a_rounded_corner_is_the_corner(typed):
    printed = json.loads(chain(0, typed, "--symbols", 6).stdout)
    assert printed["stationary"] == pytest.approx([1 / 6] * 6)


def test_says_when_it_gives_a_loop_instead():
    result = chain(0.02, 1.4)
    assert json.loads(result.stdout)["entropy"] == 0
    assert "nearest loop" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((2, 1.02), "sum at most 3"),
        ((-0.1, 1), "between 0 and 3 bits"),
        (("nan", 1), "outside the triangle"),
        ((2.6, 0, "--symbols", 6), "between 0 and 2.585"),
        ((1, 1, "--symbols", 0), "between 2 and 16"),
        ((1, 1, "--pir", 2), "between 0 and 1"),
    ],
)
def test_refusals_give_the_legal_range(arguments, words):
    result = chain(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr
    assert result.stderr.count("\n") == 1


def test_settings_give_the_defaults_and_the_papers_way(tmp_path):
    config = tmp_path / "gallery.toml"
    config.write_text("[music]\nsymbols = 5\npir = 0.0\n")
    printed = json.loads(chain(1, 1, "--config", config).stdout)
    assert printed["matrix"] == chain_at(1, 1, 0, 5).matrix.tolist()
    config.write_text('[music]\nsymbols = 5\nchains = "random"\n')
    printed = json.loads(chain(1, 1, "--config", config, "--symbols", 6).stdout)
    assert printed["matrix"] == nearest_random(1, 1, 6).matrix.tolist()
