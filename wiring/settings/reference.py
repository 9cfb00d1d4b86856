"""The settings, described for people: the reference page and the installer's file."""

import json
import textwrap

from pydantic.fields import FieldInfo

from wiring.settings import SECTIONS
from wiring.settings.layers import VERSION
from wiring.settings.mistakes import legal, unit


def _default(field: FieldInfo) -> str:
    return "" if field.default is None else json.dumps(field.default)


def _takes(field: FieldInfo) -> str:
    return legal(field) or unit(field)


def tables() -> str:
    lines = []
    for name, section in SECTIONS.items():
        lines += [f"## [{name}]", "", str(section.__doc__), ""]
        lines += ["| Setting | Default | Takes | Meaning |", "|---|---|---|---|"]
        for key, field in section.model_fields.items():
            default = _default(field) and f"`{_default(field)}`"
            lines.append(f"| `{key}` | {default} | {_takes(field)} | {field.description} |")
        lines.append("")
    return "\n".join(lines)


def commented_file() -> str:
    """Every setting at its default and commented out, so that upgrades can improve defaults."""
    lines = [
        "# Melody Triangle. To change a setting, remove the # before its name, and save.",
        "# Changes made in the console lie over this file until they are reset there.",
        "",
        f"version = {VERSION}",
    ]
    for name, section in SECTIONS.items():
        lines += ["", "", f"[{name}]", f"## {section.__doc__}"]
        for key, field in section.model_fields.items():
            takes = "" if field.annotation in (str, bool) else _takes(field)
            about = f"{field.description} ({takes})." if takes else f"{field.description}."
            lines += ["", *(f"## {line}" for line in textwrap.wrap(about, 85))]
            lines.append(f"# {key} = {_default(field) or '[0.0, 0.0]'}")
    return "\n".join(lines) + "\n"
