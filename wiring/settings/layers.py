"""Reads settings: defaults, then the curator's file, then the console's changes."""

import json
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wiring.files import replace
from wiring.problem import Problem
from wiring.settings import Settings
from wiring.settings.mistakes import describe, line_of

Layer = dict[str, Any]

VERSION = 1
LARGEST_BYTES = 2**20
CHANGES = "changes.json"
# How `play` hands its children its command line and the ports that it picked.
FROM_PLAY = "MELODY_TRIANGLE_PLAY"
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


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise Problem(f"{path} is over 1 MB, so it is not a settings file.")
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Problem(f"Cannot read the settings in {path}: {error.strerror}.") from None


def _versioned(layer: Layer, path: Path, text: str = "") -> Layer:
    if (version := layer.pop("version", VERSION)) != VERSION:
        raise Problem(f"{path} has version {version!r}, but this release reads version {VERSION}.")
    check(layer, str(path), text)
    return layer


def read_config(path: Path | None) -> Layer:
    if path is None:
        return {}
    text = _text(path)
    try:
        layer = _versioned(tomllib.loads(text), path, text)
    except tomllib.TOMLDecodeError as error:
        raise Problem(
            f"{path}: {error}. Save it as UTF-8, with each setting once, as name = value; "
            'text goes in straight quotes ("), and decimals take a point.'
        ) from None
    for section, key in PATHS:
        name = layer.get(section, {}).get(key, "")
        # A bare word, such as "kinect", is a name and not a path.
        if name and ((path.parent / name).exists() or {"/", "."} & set(name)):
            beside = path.parent / Path(name).expanduser()
            layer[section][key] = str(beside.absolute())
    return layer


def read_stored(path: Path) -> Layer:
    """A layer that `store` wrote, or an empty one."""
    if not path.exists():
        return {}
    try:
        return _versioned(dict(json.loads(_text(path))), path)
    except (ValueError, TypeError):
        raise Problem(
            f"{path} is damaged. Reset the changes in the console, or delete it."
        ) from None


def store(path: Path, layer: Layer) -> None:
    check(layer)
    replace(path, json.dumps({"version": VERSION} | layer, indent=1, default=str).encode(), 0o600)


def from_play() -> Layer:
    return dict(json.loads(os.environ.get(FROM_PLAY, "{}")))


def load(config: Path | None, state: Path | None = None, asked: Layer | None = None) -> Settings:
    """`asked` is the command line's layer. Without `state`, the console's changes are left out."""
    changes = read_stored(state / CHANGES) if state else {}
    return check(merge(read_config(config), changes, from_play(), asked or {}))
