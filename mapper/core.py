"""Visitors and tokens in; voices out. Is handed the time, and knows nothing of sockets."""

import math
import random
from collections.abc import Iterable, Sequence

from mapper.floor import Layout, lay_out
from mapper.geometry import reachable
from mapper.parts import GLIDE_M, Key, Part, Presence, rarest
from mapper.turns import Turns
from wiring.instruments import INSTRUMENTS
from wiring.messages import MAX_TOKENS, MAX_VISITORS, MAX_VOICES, Area, Mount, Token, Visitor, Voice
from wiring.settings import Settings

REGISTERS = (0, -1, 1)
# A lost visitor's voice waits, silent, for them to be found again.
REMEMBER_S = 5.0
# A new id this soon and this near is taken to be the same person.
SAME_S, SAME_M = 2.0, 0.6


class Mapper:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._room: tuple[str, Sequence[Area]] = "", ()
        self.layout: Layout = lay_out(settings.floor, *self._room)
        self._parts: dict[Key, Part] = {}
        self._turns = Turns()
        self._made = 0

    def configure(self, settings: Settings, mount: Mount | None, areas: Sequence[Area]) -> None:
        """Without a `mount` the last room stands, so a tracker's restart moves nothing."""
        room = (mount.calibration, tuple(areas)) if mount else self._room
        set_anew = settings.floor != self._settings.floor
        if set_anew or room != self._room:
            before, self.layout = self.layout, lay_out(settings.floor, *room)
            for part in self._parts.values():
                if set_anew:
                    part.place, part.glide_m = None, 0.0
                elif self.layout.corners != before.corners:
                    part.glide_m = GLIDE_M
        self._settings, self._room = settings, room

    def step(self, presences: Iterable[Presence], now: float) -> list[Voice]:
        here = {presence.key: presence for presence in self._admit(list(presences))}
        self._forget(here, now)
        for key, presence in here.items():
            if key not in self._parts:
                self._parts[key] = self._found_again(presence, here, now) or self._new(
                    presence, now
                )
        parts, music = list(self._parts.values()), self._settings.music
        for key, presence in here.items():
            self._parts[key].follow(presence, now, parts)
        visitors = [part for part in parts if isinstance(part.presence.what, Visitor)]
        for part in self._turns.deal(visitors, music.voices, music.turn, now):
            part.stand_apart(parts)
        return [part.voice(self.layout, music.pir, now) for part in parts]

    def _admit(self, presences: list[Presence]) -> list[Presence]:
        # Those who have a voice come first, so that a flood of newcomers cannot take it.
        presences.sort(key=lambda presence: presence.key not in self._parts)
        tokens = [one for one in presences if isinstance(one.what, Token)]
        visitors = [
            one
            for one in presences
            if isinstance(one.what, Visitor) and not self.layout.masked((one.what.x, one.what.y))
        ]
        return tokens[:MAX_TOKENS] + visitors[:MAX_VISITORS]

    def _forget(self, here: dict[Key, Presence], now: float) -> None:
        spare = MAX_VOICES - len(here)
        lost = [item for item in self._parts.items() if item[0] not in here]
        for rank, (key, part) in enumerate(sorted(lost, key=lambda item: -item[1].seen)):
            if (
                isinstance(part.presence.what, Token)
                or now - part.seen > REMEMBER_S
                or rank >= spare
            ):
                del self._parts[key]

    def _found_again(self, new: Presence, here: dict[Key, Presence], now: float) -> Part | None:
        if not isinstance(new.what, Visitor):
            return None
        gaps = {
            key: math.dist(part.spot, (new.what.x, new.what.y))
            for key, part in self._parts.items()
            if key not in here and now - part.seen <= SAME_S and not self._walked_out(part)
        }
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return self._parts.pop(nearest) if nearest and gaps[nearest] <= SAME_M else None

    def _walked_out(self, part: Part) -> bool:
        """Then whoever comes in by the same door is a stranger."""
        _, areas = self._room
        return bool(areas) and not reachable(part.spot, areas)

    def _new(self, presence: Presence, now: float) -> Part:
        self._made = self._made % (2**31 - 1) + 1
        others = self._parts.values()
        return Part(
            id=self._made,
            seed=random.Random(f"{self._settings.music.seed} {self._made}").randrange(1, 2**31),
            colour=rarest(range(MAX_VOICES), (part.colour for part in others)),
            instrument=rarest(range(len(INSTRUMENTS)), (part.instrument for part in others)),
            octave=rarest(REGISTERS, (part.octave for part in others)),
            presence=presence,
            seen=now,
            since=now,
            waiting=isinstance(presence.what, Visitor),
        )
