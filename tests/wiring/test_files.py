import errno
import os
from pathlib import Path

import pytest

from wiring.files import check_writable, drafted, replace
from wiring.problem import Problem


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "a"
    replace(path, b"old")
    with pytest.raises(Problem, match=r"Cannot write .*a: Full"), drafted(path):
        raise OSError(errno.ENOSPC, "Full")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_link_or_a_pipe_is_written_through_and_stays(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to("real")
    replace(link, b"new")
    assert (link.is_symlink(), (tmp_path / "real").read_bytes()) == (True, b"new")
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace(pipe, b"new")
        assert (pipe.is_fifo(), reader.read()) == (True, b"new")


@pytest.mark.parametrize(("name", "cause"), [(".", "a folder"), ("gone/a", "No such")])
def test_a_place_that_cannot_take_a_file_is_named(name, cause):
    with pytest.raises(Problem, match=cause):
        check_writable(Path(name))
