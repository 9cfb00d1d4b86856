"""Places notes on a sound card's samples. Is handed the time, and knows nothing of devices."""

from collections import deque

import numpy as np

from generator.notes import Note
from generator.synth.mixer import Mixer
from generator.synth.samples import BLOCK, RATE, Samples

LATE_S = 0.04  # a note later than this is dropped
STALL_S = 0.15
WAITING = 1024
REQUESTS_KEPT = 50  # about a second of them


class Live:
    """One thread may call `play` and `silence` while the card's thread calls `render`."""

    def __init__(self) -> None:
        self._mixer = Mixer()
        self._inbox: deque[Note | None] = deque(maxlen=WAITING)
        self._waiting: list[Note] = []
        self._origins: deque[float] = deque(maxlen=REQUESTS_KEPT)
        self._spare: Samples = np.zeros((0, 2), np.float32)

    def play(self, note: Note) -> None:
        self._inbox.append(note)

    def silence(self) -> None:
        self._inbox.append(None)

    def render(self, frames: int, now: float) -> Samples:
        """The frames that the card asks for at `now`."""
        origin = self._origin(now)
        while self._inbox:
            note = self._inbox.popleft()
            if note is None:
                self._waiting.clear()
                self._mixer.silence()
            elif len(self._waiting) < WAITING:
                self._waiting.append(note)
        sound = self._spare
        while len(sound) < frames:
            self._start_notes(origin)
            sound = np.concatenate([sound, self._mixer.render()])
        self._spare = sound[frames:]
        return sound[:frames]

    def _origin(self, now: float) -> float:
        """When sample 0 was due, by the latest requests, so that the two clocks cannot drift.

        A request can come late but never early, so the earliest is the truest.
        """
        origin = now - (self._mixer.position - len(self._spare)) / RATE
        if self._origins and origin > min(self._origins) + STALL_S:
            self._origins.clear()
        self._origins.append(origin)
        return min(self._origins)

    def _start_notes(self, origin: float) -> None:
        later = []
        for note in self._waiting:
            position = round((note.start - origin) * RATE)
            if position >= self._mixer.position + BLOCK:
                later.append(note)
            elif position >= self._mixer.position - LATE_S * RATE:
                self._mixer.add(note, position)
        self._waiting = later
