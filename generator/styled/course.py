"""The chances of one voice's next note at one point of the triangle. Keeps no place in a tune.

Pitch, rhythm and dynamics each walk a chain for that point.
"""

import math
import random
from typing import NamedTuple

import numpy as np

from generator.chains.measures import Floats
from generator.grid import HAIR, Pace
from generator.mapping import mapping
from generator.styled.leaning import lean, leeway
from generator.styled.manner import Manner
from generator.styled.metre import CELLS
from generator.styled.palette import LONGEST_CONTEXT
from generator.tune import NEVER, chain_for
from repertoire.chords import Degree
from wiring.messages import Voice

# Factors on velocity, one for each of the CELLS symbols. None is above the plain triangle's.
LEVELS = (1.0, 0.7, 0.9, 0.78)
# The odds on a chord's note, on a strong beat.
FAVOUR = 20.0
# Beats a slot. A slower voice keeps even time, or its long notes would pass for leaving.
SLOWEST_RHYTHM = 1.0

Symbols = tuple[int, ...]


class Step(NamedTuple):
    """A note, and all that the next one depends on."""

    beat: float
    due: float
    """The beat of the next note."""
    symbols: Symbols
    """The last few, ending with this note's."""
    place: int
    """In the loop, where there is one."""
    cell: int
    level: int


def _draw(weights: Floats, dice: random.Random) -> int:
    return dice.choices(range(len(weights)), weights.tolist())[0]


class Course:
    def __init__(self, voice: Voice, manner: Manner) -> None:
        music = manner.music
        self.manner, self.pace = manner, Pace(voice.faster, voice.slower, voice.off_beat)
        self.chain = plain = chain_for(voice, music)
        self._rows = plain.matrix
        length = int((plain.stationary > NEVER).sum()) if plain.entropy < NEVER else 0
        self._loop = tuple(range(length))
        self._seed, self._palette = voice.seed, None
        if manner.melodic:
            self._palette = manner.palette(voice.seed)
            self._loop = self._palette.loop[:length]
            if not length:
                self.chain, self._rows = lean(plain, self._palette.habits, music.rest)
        point = voice.model_copy(update={"entropy": 0.0}) if length else voice
        few = music.model_copy(update={"symbols": CELLS, "chains": "solved"})
        self._accompanying = chain_for(point, few).matrix
        self._favour = FAVOUR ** leeway(plain) if manner.harmonic else 1.0
        self._favoured: dict[Degree, Floats] = {}
        self._octave: int | None = None
        self.pitches: list[int | None] = []
        self.move_to(voice.octave)

    def move_to(self, octave: int) -> None:
        """To another register, as on crouching. A phrase that is coming back moves along."""
        if octave == self._octave:
            return
        self._octave, self._favoured = octave, {}
        if self._palette:
            self.pitches = self.manner.pitches(self._palette, octave)
        else:
            self.pitches = mapping(self.manner.music, self._seed, octave)

    def after(self, last: Step | None, beat: float, dice: random.Random) -> Step:
        """With no `last`, the note that a voice enters on, which is never a rest."""
        on, loop = self.manner.on, self._loop
        place = (last.place + 1) % len(loop) if last and loop else 0
        cell = level = 0
        # A loop's rhythm and dynamics come round with its notes.
        if last and (place or not loop):
            cell = last.cell
            if on.rhythm and self._pulse(beat) != self._pulse(last.beat):
                cell = _draw(self._accompanying[cell], dice)
            if on.dynamics:
                level = _draw(self._accompanying[last.level], dice)
        due = self._due(beat, cell, closing=len(loop) == place + 1 > 1)
        symbols: Symbols
        if loop:
            symbols = (loop[place],)
        elif last and self.chain.stationary[last.symbols[-1]] > NEVER:
            symbols = self.onward(last.symbols, beat, due, dice)
        else:
            used = self.chain.stationary.round(6) * [pitch is not None for pitch in self.pitches]
            symbols = (int(used.argmax()),)
        return Step(beat, due, symbols, place, cell, level)

    def onward(self, symbols: Symbols, beat: float, due: float, dice: random.Random) -> Symbols:
        """Draws the symbol at `beat`: by choice a chord note, or one that leads to one."""
        order = self._rows.ndim - 1
        context = symbols[-order:]
        rows = self._rows if len(context) == order else self.chain.matrix
        context = context[-(rows.ndim - 1) :]
        weights = rows[context]
        if self._is_strong(beat):
            weights = weights * self._liking(beat)
        if self._is_strong(due):
            weights = weights * (rows[context[1:]] @ self._liking(due))
        return (*symbols[1 - LONGEST_CONTEXT :], _draw(weights, dice))

    def _slots(self, beat: float) -> float:
        return beat / self.pace.step - self.pace.off_beat / 2

    def _pulse(self, beat: float) -> int:
        return math.floor(self._slots(beat) / self.manner.rehearsed.metre.pulse + HAIR)

    def _due(self, beat: float, cell: int, closing: bool) -> float:
        pace, metre = self.pace, self.manner.rehearsed.metre
        slots = self._slots(beat)
        off_grid = abs(2 * slots - round(2 * slots)) > HAIR
        if not self.manner.on.rhythm or pace.step > SLOWEST_RHYTHM or off_grid:
            return pace.slot_from(beat + pace.step / 2)
        first = self._pulse(beat) * metre.pulse
        # A voice that is already quick would blur half slots.
        onsets = [at for at in metre.cells[cell] if at % 1 == 0 or pace.faster <= pace.slower]
        later = (at for at in onsets if first + at > slots + HAIR and not closing)
        return (first + next(later, metre.pulse) + pace.off_beat / 2) * pace.step

    def _is_strong(self, beat: float) -> bool:
        """For a voice that misses the strong beats, the note just after one."""
        since = (self._slots(beat) * self.pace.step + HAIR) % self.manner.rehearsed.metre.strong
        return self._favour > 1 and since < self.pace.step / 2

    def _liking(self, beat: float) -> Floats:
        chord, tonic = self.manner.chord(beat), self.manner.tonic
        if chord not in self._favoured:
            fits = [
                pitch is not None and (pitch - tonic) % 12 in chord.pitch_classes
                for pitch in self.pitches
            ]
            self._favoured[chord] = np.where(fits, self._favour, 1.0)
        return self._favoured[chord]
