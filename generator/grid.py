"""The beat that all voices share. Knows nothing of notes.

A time is always worked out from a whole slot number and one anchor, never by adding up lengths,
so nothing drifts.
"""

import math
from dataclasses import dataclass

NOTES_A_BEAT = 2
BEATS_A_BAR = 4
# Rounding must not push a slot that is exactly on time over to the next.
HAIR = 1e-6


@dataclass(frozen=True, slots=True)
class Grid:
    tempo: float  # beats a minute
    time: float = 0.0  # the anchor: `beat` falls at `time`
    beat: float = 0.0

    def beat_at(self, time: float) -> float:
        return self.beat + (time - self.time) * self.tempo / 60

    def time_at(self, beat: float) -> float:
        return self.time + (beat - self.beat) * 60 / self.tempo

    def retuned(self, tempo: float, time: float) -> "Grid":
        """Goes on from the same beat at another tempo."""
        return Grid(tempo, time, self.beat_at(time))


@dataclass(frozen=True, slots=True)
class Pace:
    """The slots of the grid that one voice plays on."""

    faster: int
    slower: int
    off_beat: bool

    @property
    def step(self) -> float:
        """In beats."""
        return self.slower / (NOTES_A_BEAT * self.faster)

    def slot_from(self, beat: float) -> float:
        """The first slot at or after `beat`."""
        slot = math.ceil(beat / self.step - self.off_beat / 2 - HAIR)
        return (2 * slot + self.off_beat) * self.slower / (2 * NOTES_A_BEAT * self.faster)
