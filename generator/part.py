"""When one voice plays. Knows nothing of other voices, and leaves the pitches to its tune."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from generator.grid import HAIR, Grid, Pace
from generator.styled.line import Line
from generator.styled.manner import Manner
from generator.tune import Tune
from wiring.messages import Melody, Voice
from wiring.settings.music import Music

LEGATO = 0.9
# Someone who leaves is silent this soon, however slow their tempo.
LONGEST_S = 1.5
# After a shorter gap, a voice takes up its tune where it left off, on the grid.
AWAY_S = 2.0
BETWEEN_BEATS = 0.93


class Stroke(NamedTuple):
    """A note before the ensemble has given it a loudness, an instrument and a channel."""

    start: float
    length: float
    pitch: int
    stress: float  # a factor on velocity


def audible(voice: Voice) -> bool:
    return voice.volume > 0 and not voice.waiting


class Part:
    def __init__(self, voice: Voice, grid: Grid, now: float) -> None:
        self.voice = voice
        self._tune, self._line = Tune(voice.seed), Line(voice.seed)
        self.melody: Melody | None = None
        self._last = -math.inf  # when the last note or rest began
        self._heard = -math.inf  # when it was last audible
        self._due = 0.0  # in beats
        self._entering = False
        if audible(voice):
            self._enter(grid, now)

    @property
    def _pace(self) -> Pace:
        return Pace(self.voice.faster, self.voice.slower, self.voice.off_beat)

    def hear(self, voice: Voice, grid: Grid, now: float) -> None:
        before, pace, self.voice = self.voice, self._pace, voice
        if voice.seed != before.seed:
            self._tune, self._line = Tune(voice.seed), Line(voice.seed)
        returns = audible(voice) and not audible(before)
        if audible(before):
            self._heard = now
        if returns and now - self._heard > AWAY_S:
            self._enter(grid, now)
        elif returns or pace != self._pace:
            self.fall_in(grid, now)

    def _enter(self, grid: Grid, now: float) -> None:
        """At once, off the grid: a visitor must hear that the first note is theirs."""
        self._entering, self._due = True, grid.beat_at(now)

    def fall_in(self, grid: Grid, now: float) -> None:
        """Take the next slot that does not stumble over the last note."""
        if self._entering:
            self._enter(grid, now)
        else:
            clear = grid.beat_at(self._last) + self._pace.step / 2
            self._due = self._pace.slot_from(max(grid.beat_at(now), clear))

    def play(
        self, grid: Grid, music: Music, manner: Manner | None, since: float, until: float
    ) -> Iterator[Stroke]:
        while audible(self.voice) and (start := max(grid.time_at(self._due), since)) < until:
            pitch, stress, due = self._next(music, manner)
            on_beat = self._entering or abs(self._due - round(self._due)) < HAIR
            self._last, self._entering, self._due = start, False, due
            if pitch is not None:
                length = min(LEGATO * (grid.time_at(self._due) - start), LONGEST_S)
                yield Stroke(start, length, pitch, stress * (1.0 if on_beat else BETWEEN_BEATS))

    def _next(self, music: Music, manner: Manner | None) -> tuple[int | None, float, float]:
        """A pitch or None for a rest, a factor on velocity, and the beat of the note after."""
        if manner:
            note = self._line.next(self.voice, manner, self._due, self._entering)
            self.melody = self._line.melody
            return note
        pitch, pace = self._tune.next(self.voice, music, self._entering), self._pace
        self.melody = self._tune.melody
        return pitch, 1.0, pace.slot_from(self._due + pace.step / 2)
