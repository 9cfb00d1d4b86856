"""Notes at sample positions in, stereo blocks out. Knows nothing of clocks, files or cards."""

import heapq
import itertools
import math
from collections.abc import Iterator

import numpy as np

from generator.notes import Note
from generator.synth.drums import hit
from generator.synth.effects import Ceiling, Reverb
from generator.synth.samples import BLOCK, CHUNK, RATE, Samples, rise
from generator.synth.timbres import TIMBRES
from generator.synth.tones import tone
from wiring.instruments import INSTRUMENTS

# Beyond these a note is left out, so that a flood cannot make the sound break up.
POLYPHONY = 256
STARTS_PER_BLOCK = 96
WIDTH = 0.85  # nobody is in one loudspeaker alone, so a room with one dead still hears everyone


class Mixer:
    """What is added at one position comes out `effects.LOOKAHEAD` samples later."""

    def __init__(self) -> None:
        self.position = 0  # of the next block
        self._ahead = np.zeros((2, BLOCK + CHUNK), np.float32)
        # For each note: where its next chunk goes, a tie-break, its chunks, its two gains.
        self._notes: list[tuple[int, int, Iterator[Samples], Samples]] = []
        self._order = itertools.count()
        self._started = 0
        self._reverb = Reverb()
        self._ceiling = Ceiling()

    @property
    def sounding(self) -> int:
        return len(self._notes)

    def add(self, note: Note, position: int) -> None:
        """Start a note at a position in the next block."""
        if self.sounding >= POLYPHONY or self._started >= STARTS_PER_BLOCK:
            return
        self._started += 1
        if note.drum:
            chunks = hit(note.pitch)
        else:
            timbre = TIMBRES[INSTRUMENTS[note.instrument]]
            chunks = tone(timbre, note.pitch).play(note.length, note.velocity)
        angle = (1 + WIDTH * note.pan) * math.pi / 4
        level = (note.velocity / 80) ** 2  # General MIDI's curve
        gains = np.array([[level * math.cos(angle)], [level * math.sin(angle)]], np.float32)
        heapq.heappush(
            self._notes, (max(position, self.position), next(self._order), chunks, gains)
        )

    def silence(self) -> None:
        """Fade every note out within the next block."""
        self._fill()
        self._notes.clear()
        self._ahead[:, :BLOCK] *= rise(BLOCK / RATE)[::-1]
        self._ahead[:, BLOCK:] = 0

    def render(self) -> Samples:
        """The next block: a row for each frame, with left and right."""
        self._fill()
        block = self._ceiling(self._reverb(self._ahead[:, :BLOCK]))
        for side in self._ahead:
            side[:-BLOCK] = side[BLOCK:]
            side[-BLOCK:] = 0
        self.position += BLOCK
        self._started = 0
        return block.T

    def _fill(self) -> None:
        while self._notes and self._notes[0][0] < self.position + BLOCK:
            position, order, chunks, gains = heapq.heappop(self._notes)
            if (chunk := next(chunks, None)) is not None:
                at = position - self.position
                self._ahead[:, at : at + len(chunk)] += gains * chunk
                heapq.heappush(self._notes, (position + len(chunk), order, chunks, gains))
