"""Reads settings: defaults, then the curator's file, then the console's changes."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wiring.files import replace
from wiring.problem import Problem
from wiring.settings import Settings, typed
from wiring.settings.mistakes import describe, line_of

Layer = dict[str, Any]

VERSION = 1
LARGEST_KB = 1000
CHANGES = "changes.json"
# How `play` hands its children its command line and the ports that it picked.
FROM_PLAY = "MELODY_TRIANGLE_PLAY"
# And the settings stored in the recording that it replays, which all others override.
RECORDED = "MELODY_TRIANGLE_RECORDED"
PATHS = (("camera", "source"), ("console", "wording"))


def merge(*layers: Layer) -> Layer:
    merged: Layer = {}
    for layer in layers:
        for section, values in layer.items():
            merged[section] = merged.get(section, {}) | values
    return merged


def check(layer: Layer, where: str = "", text: str = "") -> Settings:
    try:
        return Settings.model_validate(layer)
    except ValidationError as errors:
        error = errors.errors()[0]
        line = line_of(error, text)
        place = f"{where}, line {line}" if line else where
        raise Problem(f"{place}: {describe(error)}" if place else describe(error)) from None


def _versioned(layer: Layer, path: Path, text: str = "") -> Layer:
    typed.check_version(layer.pop("version", VERSION), VERSION, path)
    check(layer, str(path), text)
    return layer


def as_written(path: Path) -> Layer:
    """The curator's file, with its paths still relative."""
    text = typed.text_of(path, LARGEST_KB)
    return _versioned(typed.parse(text, path), path, text)


def read_config(path: Path | None) -> Layer:
    if path is None:
        return {}
    layer = as_written(path)
    for section, key in PATHS:
        name = layer.get(section, {}).get(key, "").strip()
        beside = path.parent / os.path.expanduser(name)  # noqa: PTH111, which never raises
        # "kinect" and "openni:1d27/0601@1/5" are names and not paths.
        if name and (os.path.lexists(beside) or re.match(r"[^:]*[/.]", name)):
            layer[section][key] = str(beside.absolute())
    return layer


def read_stored(path: Path) -> Layer:
    """A layer that `store` wrote, or an empty one."""
    if not path.exists():
        return {}
    try:
        return _versioned(dict(json.loads(typed.text_of(path, LARGEST_KB))), path)
    except (ValueError, TypeError, RecursionError):
        raise Problem(
            f"{path} is damaged. Reset the changes in the console, or delete it."
        ) from None


def store(path: Path, layer: Layer) -> None:
    check(layer)
    replace(path, json.dumps({"version": VERSION} | layer, indent=1, default=str).encode(), 0o600)


def stack(curators: Layer, consoles: Layer) -> Layer:
    """The two files' layers, between those that `play` hands down."""
    below, above = (json.loads(os.environ.get(name, "{}")) for name in (RECORDED, FROM_PLAY))
    return merge(below, curators, consoles, above)


def load(
    config: Path | None,
    state: Path | None = None,
    asked: Layer | None = None,
    recorded: Layer | None = None,
) -> Settings:
    """`asked` is the command line's layer. Without `state`, the console's changes are left out."""
    changes = read_stored(state / CHANGES) if state else {}
    return check(merge(recorded or {}, stack(read_config(config), changes), asked or {}))
