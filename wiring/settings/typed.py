"""Reads a TOML file as a curator types or pastes it. Knows nothing of what its names mean."""

import re
import tomllib
from pathlib import Path
from typing import Any

from wiring.problem import Problem

_NAME = r"(?m)^([^\S\n]*[\w.-]+[^\S\n]*=[^\S\n]*)"
_CURLY = "\u201c\u201d\u201e"
# Slips that can mean only one thing. They are looked for only in a file that is not TOML as it is.
SLIPS: dict[str, Any] = {
    rf'{_NAME}["{_CURLY}]([^"\n#]*)["{_CURLY}](?=\s*(?:#|$))': r'\1"\2"',
    rf"{_NAME}(True|TRUE|False|FALSE)\b": lambda found: found[1] + found[2].lower(),
    "\u00a0": " ",
}
# By what the parser says.
ADVICE = {
    "twice": "That [section] is further up already: move its lines there.",
    "overwrite": "That name is given further up already: keep one of the two.",
    "": 'Save it as plain text in UTF-8, with lines like name = value. Text goes in quotes ("), '
    "decimals take a point, and paths take /.",
}


def plain_name(name: str) -> str:
    return name.casefold().replace("-", "_")


def text_of(path: Path, largest_kb: int) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(1000 * largest_kb + 1)
    except PermissionError:
        raise Problem(
            f"{path} may not be read. Check its rights, and keep it out of /home."
        ) from None
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > 1000 * largest_kb:
        raise Problem(f"{path} is over {largest_kb} kB, so it is not the right file.")
    return text


def _loads(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        for slip, meant in SLIPS.items():
            text = re.sub(slip, meant, text)
        return tomllib.loads(f"{text}\n")


def _plain(table: dict[str, Any], path: Path) -> dict[str, Any]:
    plain = {}
    for name, value in table.items():
        if plain_name(name) in plain:
            raise Problem(f"{path} has {name} twice. Keep one of the two.")
        if isinstance(value, str) and "\ufffd" in value:
            raise Problem(f"{path} has letters in {name} that cannot be read. Save it as UTF-8.")
        plain[plain_name(name)] = _plain(value, path) if isinstance(value, dict) else value
    return plain


def parse(text: str, path: Path) -> dict[str, Any]:
    """No value is ever quoted in a refusal: it may be a secret, and anyone can read /health."""
    try:
        return _plain(_loads(text), path)
    except (ValueError, RecursionError) as error:
        advice = next(line for said, line in ADVICE.items() if said in str(error))
        line = re.search(r"at line (\d+)", str(error))
        place = f", line {line[1]}" if line else ""
        raise Problem(f"{path}{place} cannot be understood. {advice}") from None


def check_version(version: object, readable: int, name: object) -> None:
    if version not in (readable, str(readable)):
        raise Problem(f"{name} has version {version!r}, but this release reads version {readable}.")
