"""A visitor's tempo ratio. Knows nothing of the beat."""

import math
from fractions import Fraction
from functools import lru_cache

from wiring.messages import Gesture

# Simple ratios only, so that every voice meets the shared beat again soon.
PLAYABLE = [Fraction(twelfths, 12) for twelfths in (2, 3, 4, 6, 8, 9, 12, 16, 18, 24, 36, 48)]
CHANGES = {
    Gesture.DOUBLE_TEMPO: ("left", Fraction(2)),
    Gesture.HALVE_TEMPO: ("left", Fraction(1, 2)),
    Gesture.TRIPLE_TEMPO: ("right", Fraction(3)),
    Gesture.THIRD_TEMPO: ("right", Fraction(1, 3)),
}


@lru_cache(maxsize=256)
def playable(ratio: Fraction) -> Fraction:
    return min(PLAYABLE, key=lambda option: abs(math.log(option / ratio)))


class Tempo:
    """Remembers what was asked for past a limit, so that out and in again restores the tempo."""

    def __init__(self) -> None:
        self._asked = self.ratio = Fraction(1)
        self._last: dict[str, Gesture] = {}

    def change(self, gesture: Gesture) -> None:
        arm, factor = CHANGES[gesture]
        # The same move twice means that the arm went back slowly: what was heard is what was kept.
        if self._last.get(arm) == gesture:
            self._asked = self.ratio
        self._last[arm] = gesture
        self._asked *= factor
        self.ratio = playable(self._asked)
