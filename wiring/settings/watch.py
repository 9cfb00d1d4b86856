"""Keeps a running process's settings in step with the files, and on the last good ones."""

import contextlib
from pathlib import Path

from wiring.messages import Fault
from wiring.problem import Problem
from wiring.settings import Settings, layers

Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    # The change time also moves when a file is made readable.
    return status.st_ino, status.st_ctime_ns, status.st_size


def last_good(state: Path, name: str) -> Path:
    return state / f"last-good-{name}.json"


class Watch:
    def __init__(self, name: str, config: Path | None, state: Path) -> None:
        self._config, self._changes = config, state / layers.CHANGES
        self._last_good = last_good(state, name)
        self._stamps: list[Stamp] = []
        self._curators: layers.Layer = {}
        self._consoles: layers.Layer = {}
        self._stored: layers.Layer | None = None
        self.settings = Settings()
        self.problem = ""
        with contextlib.suppress(Problem):
            self._curators = layers.read_stored(self._last_good)
        self.refresh()

    @property
    def has_last_good(self) -> bool:
        return self._last_good.exists()

    @property
    def fault(self) -> Fault | None:
        sentence = f"{self.problem[:500]} Running on the last good settings."
        return Fault(code="settings", sentence=sentence) if self.problem else None

    def refresh(self) -> None:
        stamps = [stamp(path) for path in (self._config, self._changes) if path]
        if stamps == self._stamps:
            return
        self._stamps, self.problem = stamps, ""
        # One by one, so that the console still works while the curator's file is broken.
        for read in (self._read_changes, self._read_config):
            try:
                read()
            except Problem as problem:
                self.problem = str(problem)
        self.settings = layers.check(layers.stack(self._curators, self._consoles))

    def _read_changes(self) -> None:
        self._consoles = layers.read_stored(self._changes)

    def _read_config(self) -> None:
        self._curators = layers.read_config(self._config)
        # Not at each move of a slider: a write waits for the disk, and this is the work loop.
        if self._curators != self._stored:
            with contextlib.suppress(OSError):  # a full disk must not stop the music
                layers.store(self._last_good, self._curators)
                self._stored = self._curators
