"""Values that change over time, and the things that are scripted with them."""

import bisect
import math
from typing import Self

from tracker.simulator.optics import Box

Place = tuple[float, float]


class Curve:
    """A number over time. A move replaces whatever was scripted from its start onwards."""

    def __init__(self, value: float = 0.0, eased: bool = True) -> None:
        self._times, self._values, self._eased = [0.0], [value], eased

    def __call__(self, t: float) -> float:
        after = bisect.bisect_right(self._times, t)
        if after in (0, len(self._times)):
            return self._values[max(after - 1, 0)]
        start, end = self._times[after - 1 : after + 1]
        old, new = self._values[after - 1 : after + 1]
        share = (t - start) / (end - start)
        return old + (new - old) * (share * share * (3 - 2 * share) if self._eased else share)

    def move(self, t: float, seconds: float, value: float) -> None:
        old, keep = self(t), bisect.bisect_right(self._times, t)
        self._times[keep:] = [t, t + seconds]
        self._values[keep:] = [old, value]


class Actor:
    def __init__(self, place: Place, enters: float) -> None:
        self.t, self.enters, self.leaves = enters, enters, math.inf
        self.x, self.y = (Curve(value, eased=False) for value in place)
        self.heading = Curve()

    def place(self, t: float) -> Place:
        return self.x(t), self.y(t)

    def present(self, t: float) -> bool:
        return self.enters <= t < self.leaves

    def at(self, t: float) -> Self:
        self.t = t
        return self

    def wait(self, seconds: float) -> Self:
        return self.at(self.t + seconds)

    def move(self, to: Place, seconds: float = 2.0) -> Self:
        """Slide there without turning."""
        self.x.move(self.t, seconds, to[0])
        self.y.move(self.t, seconds, to[1])
        return self.wait(seconds)

    def vanish(self) -> Self:
        self.leaves = self.t
        return self

    def _change(self, curve: Curve, value: float, seconds: float) -> Self:
        curve.move(self.t, seconds, value)
        return self.wait(seconds)


class Thing(Actor):
    """A box on the floor. Its place is its middle, or its left end if it is hinged."""

    def __init__(
        self, place: Place, size: tuple[float, float, float], enters: float, hinged: bool = False
    ) -> None:
        super().__init__(place, enters)
        self._size, self._hinged = size, hinged

    def swing(self, degrees: float, seconds: float = 1.5) -> Self:
        """Turn to this angle, anticlockwise as seen from above."""
        return self._change(self.heading, math.radians(degrees), seconds)

    def box(self, t: float) -> Box:
        width, depth, height = self._size
        left = 0.0 if self._hinged else -width / 2
        low, high = (left, -depth / 2, 0.0), (left + width, depth / 2, height)
        return Box(self.place(t), self.heading(t), low, high)
