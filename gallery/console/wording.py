"""The words that visitors read: the shipped English, under a curator's own file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from wiring.messages import Fault
from wiring.problem import Problem

STATIC = Path(__file__).parent / "static"
LARGEST_BYTES = 2**16
LANGUAGE = r"(?i)[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|[0-9]{3}))?"


def _read(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_BYTES:
            raise Problem("it is missing, or over 64 kB")
        return tomllib.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise Problem(str(error)) from None


def _over(english: dict[str, Any], own: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    words = dict(english)
    for key, value in own.items():
        if key == "language" and not re.fullmatch(LANGUAGE, str(value)):
            raise Problem('language must be a code such as "de" or "pt-BR"')
        if key not in english:
            raise Problem(f"{prefix}{key} is not a line of the English file")
        if isinstance(english[key], dict) and isinstance(value, dict):
            value = _over(english[key], value, f"{key}.")
        elif key == "version" and value != english[key]:
            raise Problem(f"it has version {value!r}, but this release reads {english[key]}")
        elif type(value) is not type(english[key]):
            kind = "a section" if isinstance(english[key], dict) else "text in quotes"
            raise Problem(f"{prefix}{key} must be {kind}")
        words[key] = value
    return words


class Wording:
    def __init__(self) -> None:
        self._english = self.words = _read(STATIC / "wording.toml")
        self._stamp: object = None
        self.faults: list[Fault] = []

    def refresh(self, name: str) -> None:
        """A file that cannot be used leaves the last good words on the wall."""
        try:
            stamp = name, Path(name).stat().st_mtime_ns if name else 0
        except (OSError, ValueError):
            stamp = name, 0
        if stamp == self._stamp:
            return
        self._stamp, self.faults = stamp, []
        try:
            self.words = _over(self._english, _read(Path(name)) if name else {})
        except Problem as problem:
            sentence = f"Mend the wording in {name:.200}, which is not in use: {problem!s:.300}."
            self.faults = [Fault(code="wording", sentence=sentence)]
