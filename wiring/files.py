"""The state folder, and writes that survive a power cut."""

import fcntl
import os
from pathlib import Path
from typing import IO

from wiring.problem import Problem


def state_folder(given: Path | None) -> Path:
    home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return given or Path(home, "melody-triangle")


def replace(path: Path, data: bytes, mode: int = 0o644) -> None:
    """Whenever this is cut short, `path` is the old file or the new one, whole."""
    # A fixed name, as each file has one writer: cuts cannot pile up leftovers.
    draft = path.with_name(f".{path.name}.new")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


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
