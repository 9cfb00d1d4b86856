"""MIDI clock, sent and followed. Knows nothing of ports."""

import math
from collections import deque
from statistics import linear_regression

from generator.grid import BEATS_A_BAR, Grid

PULSES_A_BEAT = 24
PULSES_A_BAR = PULSES_A_BEAT * BEATS_A_BAR
PULSES_A_SIXTEENTH = 6
POSITION, PULSE, START, STOP = 0xF2, 0xF8, 0xFA, 0xFC

TEMPOS = (20.0, 400.0)
# Pulses arrive a millisecond or so off their time. A line through two beats of them evens that out.
FITTED = 2 * PULSES_A_BEAT
FEWEST = PULSES_A_BEAT // 2
LOST_S = 0.5
# A smaller error is made up by hurrying or dragging, so that no note is skipped or doubled.
JUMP_BEATS = 0.25
CATCH_UP_S = 0.4


def pulses(grid: Grid, since: float, until: float) -> list[tuple[float, int]]:
    """The time and number of each pulse in a span."""
    first, end = (math.ceil(grid.beat_at(time) * PULSES_A_BEAT) for time in (since, until))
    return [(grid.time_at(number / PULSES_A_BEAT), number) for number in range(first, end)]


class Follower:
    """Turns another's clock into a grid."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=FITTED)
        self._next = 0  # the number of the pulse to come

    def take(self, time: float, message: list[int]) -> None:
        if message[0] == PULSE:
            if self._times and time - self._times[-1] > LOST_S:
                self._times.clear()
            self._times.append(time)
            self._next += 1
        elif message[0] == START:
            self._move(0)
        elif message[0] == POSITION and len(message) == 3:
            self._move((message[1] + 128 * message[2]) * PULSES_A_SIXTEENTH)

    def _move(self, pulse: int) -> None:
        self._next = pulse
        self._times.clear()

    def steer(self, grid: Grid, now: float) -> Grid | None:
        """The grid to go on with from `now`, or None while no clock is heard."""
        if len(self._times) < FEWEST or now - self._times[-1] > LOST_S:
            return None
        last = self._times[-1]
        gap, offset = linear_regression(
            range(1 - len(self._times), 1), [time - last for time in self._times]
        )
        if gap <= 0 or not TEMPOS[0] <= (tempo := 60 / (gap * PULSES_A_BEAT)) <= TEMPOS[1]:
            return None
        theirs = Grid(tempo, last + offset, (self._next - 1) / PULSES_A_BEAT)
        behind = theirs.beat_at(now) - grid.beat_at(now)
        if abs(behind) > JUMP_BEATS:
            return theirs
        return grid.retuned(max(tempo + 60 * behind / CATCH_UP_S, tempo / 2), now)
