"""Finds a style by its name, and loads it away from the notes. Knows nothing of music."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from generator.styled.manner import Rehearsed
from repertoire.errors import Refusal
from repertoire.style import Style
from repertoire.style.style import SHIPPED
from wiring.messages import Fault
from wiring.problem import Problem
from wiring.settings.watch import stamp

SUFFIX = ".style"
MOST_LISTED = 100
LOOK_S = 1.0


def _files(folder: Path) -> list[Path]:
    try:
        return sorted(folder.glob(f"*{SUFFIX}"))[:MOST_LISTED]
    except OSError:
        return []


class Shelf:
    def __init__(self, config: Path | None, state: Path) -> None:
        """Without a settings file, the working folder stands in for that file's."""
        self.home = (config.parent if config else Path()).absolute()
        self._folders = self.home, state / "styles", SHIPPED

    def listed(self) -> dict[str, Path]:
        """By name. A curator's own style hides a shipped one of the same name."""
        found: dict[str, Path] = {}
        for folder in self._folders:
            for path in _files(folder):
                name = path.stem
                if name.isprintable() and name == name.strip() and not name.startswith("."):
                    found.setdefault(name, path)
        return dict(sorted(found.items()))

    def find(self, name: str, base: Path | None = None) -> Path | None:
        """By a listed name, or by a path from `base`, which is by default the settings' folder."""
        with suppress(OSError, RuntimeError, ValueError):
            path = self.listed().get(name) or (base or self.home) / Path(name).expanduser()
            return path if path.is_file() else None
        return None

    def load(self, name: str, base: Path | None = None) -> Rehearsed | None:
        """No name is the plain triangle."""
        if not name:
            return None
        if not (path := self.find(name, base)):
            raise Problem(
                f"There is no style {name[:200]!r}. Choose from {', '.join(self.listed())}, "
                f"or put a {SUFFIX} file in {self.home} and choose it by name."
            )
        try:
            return Rehearsed(Style.load(path))
        except Refusal as refusal:
            raise Problem(str(refusal)) from None


class Loader:
    """Keeps `style` in step with a name and its file. The last style stays while the next loads."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._name, self._looked = "", 0.0
        self._loaded: object = None
        self._thread = threading.Thread()
        self.style: Rehearsed | None = None
        self.faults: list[Fault] = []

    def want(self, name: str, now: float) -> None:
        changed = name != self._name
        if (changed or (name and now - self._looked > LOOK_S)) and not self._thread.is_alive():
            self._name, self._looked = name, now
            self._thread = threading.Thread(target=self._refresh, args=[name], daemon=True)
            self._thread.start()

    def _refresh(self, name: str) -> None:
        path = self._shelf.find(name)
        source = name, path and (stamp(path), os.access(path, os.R_OK))
        if source == self._loaded:
            return
        self._loaded = source
        try:
            self.style, self.faults = self._shelf.load(name), []
        except Problem as problem:
            sentence = f"{str(problem)[:550]} Until then, the plain triangle plays."
            self.style, self.faults = None, [Fault(code="style", sentence=sentence)]
