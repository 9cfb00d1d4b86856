"""The words that visitors read: the shipped English, under a curator's own file."""

import re
from pathlib import Path
from typing import Any

from wiring.messages import Fault
from wiring.problem import Problem
from wiring.settings import typed
from wiring.settings.watch import stamp

STATIC = Path(__file__).parent / "static"
LARGEST_KB = 64
# Browsers throw on any other.
FORMS = {
    "language": (r"[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|[0-9]{3}))?", 'a code like "de" or "pt-BR"'),
    "direction": ("ltr|rtl", '"ltr" or "rtl"'),
}
BLANK = re.compile(r"\{\w*\}")


def _read(path: Path) -> dict[str, Any]:
    if not (stamp(path) is None or path.is_file()):  # a pipe would hold the console up
        raise Problem(f"{path} is not a file.")
    words = typed.parse(typed.text_of(path, LARGEST_KB), path)
    typed.check_version(words.pop("version", 1), 1, path)
    return words


def _line(name: str, english: str, own: Any, path: Path) -> str:
    if not isinstance(own, str):
        raise Problem(f"{path}: {name} must be text in quotes.")
    if name in FORMS:
        own, (form, example) = typed.plain_name(own.strip()).replace("_", "-"), FORMS[name]
        if not re.fullmatch(form, own):
            raise Problem(f"{path}: {name} must be {example}.")
    blanks = BLANK.findall(english)
    if unknown := [blank for blank in BLANK.findall(own) if blank not in blanks]:
        known = " and ".join(blanks) or "nothing"
        raise Problem(f"{path}: {name} has {unknown[0]}, but only {known} is filled in there.")
    return str(own)


def _over(english: dict[str, Any], own: Any, path: Path, section: str = "") -> dict[str, Any]:
    if not isinstance(own, dict):
        raise Problem(f"{path}: {section} must be a section, headed [{section}].")
    words = dict(english)
    for key, value in own.items():
        name = f"{section}.{key}".lstrip(".")
        if key not in english:
            raise Problem(f"{path}: {name} is not a line of the English file.")
        if isinstance(english[key], dict):
            words[key] = _over(english[key], value, path, key)
        else:
            words[key] = _line(name, english[key], value, path)
    return words


class Wording:
    def __init__(self) -> None:
        self._english = self.words = _read(STATIC / "wording.toml")
        self._seen: object = None
        self.faults: list[Fault] = []

    def refresh(self, name: str) -> None:
        """A file that cannot be used leaves the last good words on the wall."""
        path = Path(name)
        seen = name, name and stamp(path)
        if seen == self._seen:
            return
        self._seen, self.faults = seen, []
        try:
            self.words = _over(self._english, _read(path) if name else {}, path)
        except Problem as problem:
            sentence = f"Your wording is not in use. {problem!s:.500}"
            self.faults = [Fault(code="wording", sentence=sentence)]
