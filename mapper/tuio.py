"""Visitors from any tracker that speaks TUIO 1.1. Knows nothing of sockets."""

from collections.abc import Sequence
from dataclasses import dataclass

from mapper.geometry import Point
from mapper.parts import Presence
from wiring.codec import Message
from wiring.messages import MAX_VISITORS, Visitor

# Where each profile's `set` has its x; y follows. Objects carry a class id first.
PROFILES = {"/tuio/2Dcur": 2, "/tuio/2Dblb": 2, "/tuio/2Dobj": 3}
# Trackers repeat `alive` once a second when nothing moves.
SILENCE_S = 1.8
# A frame this little behind is a straggler, unless nothing newer has come: then it is a restart.
LATE_FRAMES, RESTART_S = 100, 0.3
MOST_SOURCES = 8


@dataclass
class _Source:
    heard: float
    frame: int
    visitors: dict[int, Visitor]


class Tuio:
    def __init__(self) -> None:
        self._sources: dict[tuple[str, str], _Source] = {}

    def take(self, messages: Sequence[Message], area: tuple[Point, Point], now: float) -> None:
        """One bundle. One that is malformed raises ValueError, and changes nothing."""
        profile = messages[0][0]
        said = [values for address, values in messages if address == profile and values]
        by_word = {values[0]: values[1:] for values in said}
        if profile not in PROFILES or "alive" not in by_word:
            raise ValueError("not a TUIO frame")
        (name,), (frame,) = by_word.get("source", [""]), by_word.get("fseq", [-1])
        key = str(name)[:100], profile
        last = self._sources.get(key)
        crowded = len(by_word["alive"]) > MAX_VISITORS
        if (
            crowded
            or not isinstance(frame, int)
            or (not last and len(self._sources) >= MOST_SOURCES)
        ):
            raise ValueError("too many visitors or sources, or no frame number")
        if (
            last
            and frame > 0
            and 0 < last.frame - frame <= LATE_FRAMES
            and now - last.heard < RESTART_S
        ):
            raise ValueError("a late frame")
        known = dict(last.visitors) if last else {}
        for values in said:
            if values[0] == "set":
                x, y = map(float, values[PROFILES[profile] :][:2])
                (left, top), (right, bottom) = area
                spot = left + x * (right - left), top + y * (bottom - top)
                known[values[1]] = Visitor(id=values[1], x=spot[0], y=spot[1])
        alive = {number: known[number] for number in by_word["alive"] if number in known}
        self._sources[key] = _Source(now, last.frame if last and frame < 0 else frame, alive)

    def presences(self, now: float) -> list[Presence]:
        self._sources = {k: one for k, one in self._sources.items() if now - one.heard < SILENCE_S}
        # A tracker may tell of the same people in several profiles; the first one stands.
        by_id = {
            (name, visitor.id): Presence(f"tuio:{name}", "", visitor)
            for (name, _), source in reversed(self._sources.items())
            for visitor in source.visitors.values()
        }
        return list(by_id.values())
