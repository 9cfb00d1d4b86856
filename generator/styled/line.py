"""Which note comes next for one voice while a style is on. Knows beats, but no seconds."""

import math
import random
from collections.abc import Iterator

from generator.grid import HAIR
from generator.styled.course import LEVELS, Course, Step
from generator.styled.form import aabb
from generator.styled.manner import Manner
from generator.tune import described
from wiring.messages import Melody, Voice

# As a share of the triangle's side. Someone who sways or shuffles their feet is still staying.
STAYING = 0.1
SETTLED_BEATS = 1.0
# A move too small to hear waits this long for its chain, which spares solving for every note.
SLIGHT, SLIGHT_BEATS = 0.04, 1.0
# Shares of entropy. Below, a loop is its own form; above, a repeat would spoil the noise.
FORMED = 0.05, 0.85


class Line:
    def __init__(self, seed: int) -> None:
        self._dice = random.Random(seed)
        self._setting: tuple[object, ...] = ()
        self._point: tuple[float, ...] = ()
        self._locked = 0.0
        self._course: Course | None = None
        self._last: Step | None = None
        self._stands, self._since = (math.inf, math.inf), 0.0
        self._form: Iterator[tuple[Step, str, bool]] = iter(())
        self.melody: Melody | None = None

    def next(
        self, voice: Voice, manner: Manner, beat: float, entering: bool
    ) -> tuple[int | None, float, float]:
        """A pitch or None for a rest, a factor on velocity, and the beat of the next note."""
        self._notice(voice, manner, beat, entering)
        last, formed = self._last, next(self._form, None)
        if formed is None or self._course is None:
            self._lock_on(voice, manner, beat)
        assert self._course
        assert self.melody
        if formed is None and last and self._may_form(voice, manner, last, beat):
            self._form = aabb(self._course, last, beat, self._dice)
            formed = next(self._form)
        step, section, again = formed or (self._course.after(last, beat, self._dice), "", False)
        if (section, again) != (self.melody.section, self.melody.again):
            self.melody = self.melody.model_copy(update={"section": section, "again": again})
        self._last = step
        return self._course.pitches[step.symbols[-1]], LEVELS[step.level], step.due

    def _notice(self, voice: Voice, manner: Manner, beat: float, entering: bool) -> None:
        """Lets the form go on walking, on a change of pace or settings, and after a gap."""
        setting = manner, voice.faster, voice.slower, voice.off_beat
        point = voice.entropy, voice.redundancy
        last = self._last
        if entering or (last and max(last.symbols) >= manner.music.symbols):
            self._last = last = None
        if (
            setting != self._setting
            or math.dist(point, self._stands) > STAYING
            or not FORMED[0] <= voice.entropy <= FORMED[1]
            or not (last and abs(last.due - beat) < HAIR)
        ):
            self._stands, self._since, self._form = point, beat, iter(())
        if setting != self._setting:
            self._setting, self._point = setting, ()
        elif self._course:
            self._course.move_to(voice.octave)

    def _lock_on(self, voice: Voice, manner: Manner, beat: float) -> None:
        """Once a note at most, however often the visitor moves."""
        point = voice.entropy, voice.redundancy, voice.pir
        moved = math.dist(point, self._point) if self._point else math.inf
        if moved > SLIGHT or (moved and abs(beat - self._locked) >= SLIGHT_BEATS):
            self._point, self._locked, self._course = point, beat, Course(voice, manner)
            melody = described(voice, self._course.chain, self.melody)
            if not self.melody or melody.matrix != self.melody.matrix:
                self.melody = melody

    def _may_form(self, voice: Voice, manner: Manner, last: Step, beat: float) -> bool:
        """On a change of chord, or of every few chords for a slow voice's longer phrases."""
        before, now = (manner.chord_number(at, voice.slower) for at in (last.beat, beat))
        return manner.on.form and now != before and beat - self._since >= SETTLED_BEATS
