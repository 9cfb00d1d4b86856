"""The state folder, and writes that survive a power cut."""

import errno
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wiring.problem import Problem


def state_folder(given: Path | None) -> Path:
    home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return given or Path(home, "melody-triangle")


class CannotWrite(Problem, OSError):
    def __str__(self) -> str:
        return f"Cannot write {self.filename}: {self.strerror}."


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, which must be written to and never replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


@contextmanager
def _draft(path: Path, mode: int) -> Iterator[Path]:
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        # A fixed name, as each file has one writer: cuts cannot pile up leftovers.
        draft = path.resolve().with_name(f".new-{path.name}")
        draft.unlink(missing_ok=True)
        draft.touch(mode)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except CannotWrite:
        raise
    except OSError as error:
        raise CannotWrite(error.errno, error.strerror, str(path)) from error


@contextmanager
def drafted(path: Path, mode: int = 0o644) -> Iterator[Path]:
    """A file to write. Whenever that is cut short, `path` is the old file or the new one, whole."""
    if _is_stream(path):
        yield path
        return
    with _draft(path, mode) as draft:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path.resolve())


def replace(path: Path, data: bytes, mode: int = 0o644) -> None:
    with drafted(path, mode) as draft:
        draft.write_bytes(data)


def check_writable(path: Path) -> None:
    """Before long work whose result goes there."""
    if not _is_stream(path):
        with _draft(path, 0o600):
            pass


def claim(state: Path, name: str) -> IO[bytes]:
    """Be the only `name` on this state folder until the result is closed or the process ends."""
    state.mkdir(parents=True, exist_ok=True)
    lock = (state / f"{name}.lock").open("ab")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise Problem(
            f"Melody Triangle is already running on {state}. "
            "Stop that copy, or give this one another --state-dir."
        ) from None
    return lock


def claimed(state: Path, name: str) -> bool:
    """Whether some process holds that claim. Leaves no file behind."""
    try:
        with (state / f"{name}.lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (BlockingIOError, FileNotFoundError) as error:
        return isinstance(error, BlockingIOError)
    return False
