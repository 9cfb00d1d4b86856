"""The settings that a browser may change, as controls, and the file that keeps its changes."""

import asyncio
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from generator.styled.shelf import Shelf
from wiring.problem import Problem
from wiring.settings import SECTIONS, Settings, layers
from wiring.settings.hours import DAYS, spelt
from wiring.settings.mistakes import bounds, unit

# Never a path, a host or the webhook: a browser must not choose what is read or who is told.
LABELS = {
    "sound.volume": "Volume",
    "sound.mute": "Mute",
    "sound.midi_port": "Sound goes to",
    "music.tempo": "Tempo",
    "music.style": "Style",
    "music.scale": "Scale",
    "music.key": "Key",
    "music.symbols": "Notes in a melody",
    "music.pir": "Predictive information",
    "music.rest": "Rests",
    "music.voices": "Voices at once",
    "music.cues": "Gesture sounds",
    "style.melody": "Melody from the style",
    "style.rhythm": "Rhythm",
    "style.dynamics": "Loud and soft notes",
    "style.harmony": "Chords and a closing cadence",
    "style.form": "Phrases that come back",
    "console.screen": "Facing the camera, the projection is",
    **{f"hours.{day}": day.title() for day in DAYS},
    "hours.closed": "Closed dates",
}
FLOOR = [f"floor.{key}" for key in ("repetition", "periodicity", "noise", "masks", "calibration")]
LONGEST_TEXT, LONGEST_DATES = 120, 600


def _control(name: str, settings: Settings) -> dict[str, Any]:
    section, key = name.split(".")
    field = SECTIONS[section].model_fields[key]
    chosen = get_origin(field.annotation) is Literal
    return {
        "label": LABELS[name],
        "help": field.description,
        "unit": unit(field),
        "kind": "choice" if chosen else getattr(field.annotation, "__name__", ""),
        "choices": get_args(field.annotation) if chosen else [],
        "value": getattr(getattr(settings, section), key),
        **bounds(field),
    }


def controls(settings: Settings, styles: list[str]) -> dict[str, Any]:
    shown = {name: _control(name, settings) for name in LABELS}
    # The settings file may name a style that is not listed.
    names = filter(None, dict.fromkeys([*styles, settings.music.style]))
    shown["music.style"] |= {
        "kind": "choice",
        "choices": [["", "none: the plain triangle"], *names],
        "help": "The tunes that the room plays in the manner of",
    }
    shown["hours.closed"] |= {"kind": "str", "value": spelt(settings.hours.closed)}
    return shown


class Changes:
    def __init__(self, state: Path, shelf: Shelf) -> None:
        self._path, self._shelf = state / layers.CHANGES, shelf
        self._writing = asyncio.Lock()

    def made(self) -> dict[str, Any]:
        layer = layers.read_stored(self._path)
        return {f"{section}.{key}": v for section in layer for key, v in layer[section].items()}

    def shown(self) -> dict[str, Any]:
        """A damaged file is already a fault, and must not hide the button that resets it."""
        try:
            return {name: v for name, v in self.made().items() if name in LABELS or name in FLOOR}
        except Problem:
            return {}

    async def apply(self, values: dict[str, Any], reset: list[str]) -> None:
        for name, value in values.items():
            if name not in LABELS and name not in FLOOR:
                raise Problem(f"{name[:60]!r} can be changed only in the settings file.")
            longest = LONGEST_DATES if name == "hours.closed" else LONGEST_TEXT
            if isinstance(value, str) and len(value) > longest:
                raise Problem(f"{name} takes at most {longest} characters.")
            if name == "music.style" and value not in ["", *self._shelf.listed()]:
                raise Problem(
                    "Only a listed style can be chosen here. "
                    "To go back to the one in the settings file, reset Style under Changed here."
                )
        async with self._writing:
            kept = {name: value for name, value in self.made().items() if name not in reset}
            layer: layers.Layer = {}
            for name, value in (kept | values).items():
                section, key = name.split(".")
                layer.setdefault(section, {})[key] = value
            await asyncio.to_thread(layers.store, self._path, layer)

    async def reset_all(self) -> None:
        async with self._writing:
            await asyncio.to_thread(layers.store, self._path, {})
