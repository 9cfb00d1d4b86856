"""Who plays when there are more visitors than voices."""

import math
from collections.abc import Sequence

from mapper.parts import Part

# Someone hidden for a moment keeps their turn.
KEPT_S = 1.0


class Turns:
    def __init__(self) -> None:
        self._swapped = -math.inf

    def deal(self, parts: Sequence[Part], limit: int, turn_s: float, now: float) -> list[Part]:
        """Set who waits, and return those whose turn begins."""
        by_age = sorted(parts, key=lambda part: part.since)
        queue = [part for part in by_age if part.waiting and part.seen == now]
        playing = [part for part in by_age if not part.waiting]
        gone = [part for part in playing if now - part.seen > KEPT_S]
        playing = [part for part in playing if part not in gone]
        ending = max(len(playing) - limit, 0)
        # One at a time, so that the texture changes gradually.
        due = len(playing) == limit and now - playing[0].since >= turn_s
        if queue and due and now - self._swapped >= turn_s / limit:
            ending, self._swapped = 1, now
        starting = queue[: limit - len(playing) + ending]
        for part in (*gone, *playing[:ending], *starting):
            part.waiting, part.since = not part.waiting, now
        return starting
