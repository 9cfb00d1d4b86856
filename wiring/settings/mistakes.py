"""Says in one line what is wrong with a setting, and where."""

import difflib
import json
import re
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from wiring.settings import SECTIONS
from wiring.settings.typed import plain_name

KINDS: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
}
NAMES = [f"{section}.{key}" for section, kind in SECTIONS.items() for key in kind.model_fields]


def unit(field: FieldInfo) -> str:
    extra = field.json_schema_extra
    return str(extra.get("unit", "")) if isinstance(extra, dict) else ""


def bounds(field: FieldInfo) -> dict[str, float]:
    ends = ("ge", "le")
    return {
        end: getattr(rule, end) for rule in field.metadata for end in ends if hasattr(rule, end)
    }


def legal(field: FieldInfo) -> str:
    """The values that a setting takes, or nothing when only its help can say."""
    if get_origin(field.annotation) is Literal:
        return "one of " + ", ".join(map(str, get_args(field.annotation)))
    if ends := bounds(field):
        whole = "a whole number " if field.annotation is int else ""
        return f"{whole}between {ends['ge']} and {ends['le']} {unit(field)}".strip()
    return KINDS.get(field.annotation, "")


def _unknown(place: list[str]) -> str:
    name = ".".join(place)
    # A key that is spelt right is in the wrong section, or in none.
    homes = [known for known in NAMES if known.endswith(f".{place[-1]}")]
    near = homes or difflib.get_close_matches(name, [*NAMES, *SECTIONS], 1)
    if not near:
        return f"{name} is not a setting. See docs/settings.md for those that there are"
    section, _, key = near[0].partition(".")
    return f"{name} is not a setting. Use {f'{key} under ' if key else ''}[{section}]"


def describe(error: ErrorDetails) -> str:
    place = [str(part) for part in error["loc"][:2]]
    if error["type"] == "extra_forbidden":
        return _unknown(place) + "."
    own = str(error["ctx"]["error"]) if error["type"] == "value_error" else ""
    if len(place) == 1:
        return f"{place[0]} {own or f'must be a section, headed [{place[0]}]'}."
    field = SECTIONS[place[0]].model_fields[place[1]]
    value = json.dumps(error["input"], default=str, ensure_ascii=False)[:80]
    if own or (legal(field) and error["type"] != "string_too_long"):
        return f"{'.'.join(place)} is {value}, but {own or f'must be {legal(field)}'}."
    return f"{'.'.join(place)} cannot take {value}. {error['msg']}. ({field.description}.)"


def line_of(error: ErrorDetails, text: str) -> int | None:
    """TOML's parser keeps no positions, so look for the key again."""
    wanted, section = ".".join(map(str, error["loc"][:2])), ""
    for number, line in enumerate(plain_name(text).split("\n"), 1):
        if heading := re.match(r"\s*\[+\s*([\w.-]+)\s*\]", line):
            section = heading[1]
            if section == wanted:
                return number
        elif (key := re.match(r"""\s*["']?([\w. -]+?)["']?\s*=""", line)) and (
            f"{section}.{key[1]}".lstrip(".") == wanted
        ):
            return number
    return None
