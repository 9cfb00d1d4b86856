"""Plays notes through the mixer into a WAV file, a block at a time."""

import wave
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from generator.notes import Note
from generator.synth.effects import LOOKAHEAD, REVERB_S
from generator.synth.mixer import Mixer
from generator.synth.samples import BLOCK, RATE, Samples
from wiring.files import drafted
from wiring.problem import Problem

LONGEST_S = 6 * 3600  # a WAV file counts its bytes in 32 bits


def blocks(notes: Sequence[Note], seconds: float) -> Iterator[Samples]:
    """The sound from time 0, for `seconds` or until the last note is over, and then its echo."""
    mixer = Mixer()
    waiting = deque(sorted(notes, key=lambda note: note.start))
    skip = LOOKAHEAD
    while waiting or mixer.sounding or mixer.position < seconds * RATE:
        while waiting and (at := round(waiting[0].start * RATE)) < mixer.position + BLOCK:
            mixer.add(waiting.popleft(), at)
        yield mixer.render()[skip:]
        skip = 0
    for _ in range(round(REVERB_S * RATE / BLOCK)):
        yield mixer.render()


def write_wav(notes: Sequence[Note], path: Path, seconds: float) -> None:
    """Write 16-bit stereo. An earlier file is replaced only by a whole new one."""
    if max(seconds, max((note.end for note in notes), default=0)) > LONGEST_S:
        raise Problem("A WAV file holds at most 6 hours. Render less, or to MIDI only.")
    with drafted(path) as draft, draft.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((2, 2, RATE, 0, "NONE", ""))
        for block in blocks(notes, seconds):
            sound.writeframesraw(np.rint(block * 32767).astype(np.int16).tobytes())
