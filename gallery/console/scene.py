"""What each page is shown, as named parts in JSON. Each is written once, however many look."""

import json
from collections.abc import Callable, Iterable
from datetime import date
from itertools import islice
from typing import Any

from gallery.console import changes
from gallery.console.hub import Hub
from mapper.tempo import PLAYABLE
from wiring.instruments import INSTRUMENTS
from wiring.messages import Area, Melody, Mount, Playing, Recording, Triangle, Visitor, Voice

DAYS_SHOWN = 28
ALWAYS = ("status", "wording")
VIEWS = {
    "projection": (*ALWAYS, "screen", "triangle", "voices", "melodies", "notes", "recorded"),
    "instrument": (*ALWAYS, "controls", "choices", "voices", "melodies", "notes"),
    "study": (*ALWAYS, "voices", "notes"),
    "curator": (
        *ALWAYS, "trouble", "controls", "changes", "outputs", "recording", "visits", "room",
        "floor", "triangle", "visitors", "shelf",
    ),
}  # fmt: skip
CHOICES = {"instruments": INSTRUMENTS, "speeds": [ratio.as_integer_ratio() for ratio in PLAYABLE]}
# Where people stand on the floor is for the curator alone.
VOICE = {*Voice.model_fields} - {"x", "y", "pan", "seed"}


def _dumped(entry: Any, **which: Any) -> Any:
    if isinstance(entry, list):
        return [_dumped(one, **which) for one in entry]
    return entry and {
        key: round(value, 4) if isinstance(value, float) else value
        for key, value in entry.model_dump(**which).items()
    }


def _status(hub: Hub) -> dict[str, Any]:
    status = hub.status
    return {
        "sentence": status.sentence,
        "well": status.well,
        "open": status.open,
        "opens": status.opens and status.opens.isoformat(),
        "codes": [fault.code for fault in status.faults],
    }


def _trouble(hub: Hub) -> list[str]:
    others = [fault.sentence for fault in hub.status.faults[1:]]
    return [*others, *filter(None, [hub.webhook_trouble])]


def _visits(hub: Hub) -> dict[str, Any]:
    recent = islice(reversed(hub.visits.totals.days.items()), DAYS_SHOWN)
    days = {str(when): (day.visits, round(day.stayed_s)) for when, day in recent}
    return {"today": str(date.today()), "days": days}


def _outputs(hub: Hub) -> dict[str, Any] | None:
    playing = hub.one(Playing)
    return {"output": playing.output, "ports": playing.ports} if playing else None


def _same(value: Any) -> Any:
    return value


# For each part: what it is made of, which is cheap to compare, and how that is shown.
PARTS: dict[str, tuple[Callable[[Hub], Any], Callable[[Any], Any]]] = {
    "status": (_status, _same),
    "trouble": (_trouble, _same),
    "visits": (_visits, _same),
    "outputs": (_outputs, _same),
    "wording": (lambda hub: hub.wording.words, _same),
    "screen": (lambda hub: hub.service.settings.console.screen, _same),
    "choices": (lambda _: CHOICES, _same),
    "controls": (
        lambda hub: (hub.service.settings, hub.styles),
        lambda both: changes.controls(*both),
    ),
    "shelf": (lambda hub: str(hub.shelf.home), _same),
    "changes": (lambda hub: hub.changed, _same),
    "floor": (lambda hub: hub.service.settings.floor, _dumped),
    "triangle": (lambda hub: hub.one(Triangle), _dumped),
    "voices": (lambda hub: hub.all(Voice), lambda voices: _dumped(voices, include=VOICE)),
    "melodies": (lambda hub: hub.all(Melody), lambda all: _dumped(all, exclude={"matrix"})),
    "visitors": (lambda hub: hub.all(Visitor), lambda all: _dumped(all, include={"id", "x", "y"})),
    "recording": (lambda hub: hub.one(Recording), _dumped),
    "recorded": (lambda hub: bool(hub.one(Recording)), _same),
    "room": (
        lambda hub: (hub.one(Mount), hub.all(Area)),
        lambda room: {"mount": _dumped(room[0]), "areas": _dumped(room[1])},
    ),
}


def member(name: str, value: Any) -> str:
    return f'"{name}":{json.dumps(value, separators=(",", ":"))}'


class Scene:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._written: dict[str, tuple[Any, str]] = {}

    def _part(self, name: str) -> str:
        look, show = PARTS[name]
        source = look(self._hub)
        if name not in self._written or self._written[name][0] != source:
            self._written[name] = source, member(name, show(source))
        return self._written[name][1]

    def parts(self, views: Iterable[str]) -> dict[str, str]:
        """The parts as they are now, and the notes since the last call."""
        hub = self._hub
        parts = {name: self._part(name) for name in PARTS if any(name in VIEWS[v] for v in views)}
        if hub.fresh:
            now = hub.tape.now
            notes = [
                (note.voice, round(note.start - now, 3), round(note.length, 3), note.pitch)
                for note in hub.fresh
            ]
            # The time makes each batch differ from the last, as the notes of a loop may not.
            parts["notes"] = member("notes", {"at": now, "list": notes})
            hub.fresh.clear()
        return parts

    def matrix(self, voice: int) -> str:
        melody = next((one for one in self._hub.all(Melody) if one.voice == voice), None)
        return member("matrix", [round(p, 3) for p in melody.matrix] if melody else None)
