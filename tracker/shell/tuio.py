"""Visitors as TUIO 1.1 cursors. Knows nothing of sockets or clocks."""

import math
from collections.abc import Sequence

from wiring.codec import bundle, pack
from wiring.messages import Visitor
from wiring.settings.room import Point

PROFILE = "/tuio/2Dcur"
# A speed from one frame to the next is mostly noise.
SMOOTHING_S = 0.15


class Cursors:
    def __init__(self, name: str, first_frame: int) -> None:
        self._name, self._frame = name, first_frame
        self._last: dict[int, tuple[float, complex, complex]] = {}

    def _motion(self, id: int, place: complex, t: float) -> tuple[complex, float]:
        then, before, velocity = self._last.get(id, (t, place, 0j))
        if t <= then:
            return velocity, 0.0
        share = 1 - math.exp((then - t) / SMOOTHING_S)
        new = velocity + share * ((place - before) / (t - then) - velocity)
        return new, (abs(new) - abs(velocity)) / (t - then)

    def frame(self, visitors: Sequence[Visitor], area: tuple[Point, Point], t: float) -> bytes:
        """One bundle. `area` has the floor points of (0, 0) and (1, 1); cursors stay inside it."""
        (left, top), (right, bottom) = area
        sets, known = [], {}
        for visitor in visitors:
            shares = (visitor.x - left) / (right - left), (visitor.y - top) / (bottom - top)
            place = complex(*(min(max(share, 0.0), 1.0) for share in shares))
            velocity, change = self._motion(visitor.id, place, t)
            known[visitor.id] = t, place, velocity
            sets.append(
                ("set", visitor.id, place.real, place.imag, velocity.real, velocity.imag, change)
            )
        self._last, self._frame = known, (self._frame + 1) % 2**31
        said = [("source", self._name), ("alive", *known), *sets, ("fseq", self._frame)]
        return bundle(pack(PROFILE, values) for values in said)
