"""Remembers the last minutes of notes, in memory only. Knows nothing of sockets or clocks."""

import dataclasses
from collections import deque

from gallery.console.tokens import CHANNELS
from generator.bulletin import WRAP
from generator.channels import DRUMS
from generator.notes import Note
from wiring.messages import MAX_VOICES, Played, Playing, Snapshot, Voice

KEPT_S = 600.0
MOST_NOTES = 30_000


def _ms_between(later: int, earlier: int) -> int:
    return (later - earlier + WRAP // 2) % WRAP - WRAP // 2


def _channel(played: Played, voice: Voice | None) -> int:
    if played.drum:
        return DRUMS
    # From the top, since tokens count from the bottom.
    return ((voice.channel or CHANNELS[-1 - voice.colour % len(CHANNELS)]) if voice else 16) - 1


class Tape:
    def __init__(self) -> None:
        self._notes: deque[Note] = deque(maxlen=MOST_NOTES)
        self._last: Snapshot | None = None
        self._seen: set[int] = set()
        self._voices: dict[int, Voice] = {}
        self._clock = 0, 0.0

    def hear(self, generator: Snapshot | None, mapper: Snapshot | None, now: float) -> list[Note]:
        """The notes that are new, with starts on the clock of `now`."""
        if not generator or generator is self._last or not (playing := generator.one(Playing)):
            return []
        # Following the generator's clock keeps notes exactly on its grid.
        then_ms, then = self._clock
        clock = then + _ms_between(playing.now_ms, then_ms) / 1000
        if not self._last or self._last.header.run != generator.header.run:
            self._seen, clock = set(), now
        self._last, self._clock = generator, (playing.now_ms, clock)
        # A voice's last notes come after the mapper has dropped it, so a few are remembered.
        present = {voice.id: voice for voice in mapper.all(Voice)} if mapper else {}
        gone = [(id, voice) for id, voice in self._voices.items() if id not in present]
        voices = self._voices = dict(gone[-MAX_VOICES:]) | present
        repeated = generator.all(Played)
        fresh = [
            Note(
                start=clock + _ms_between(played.start_ms, playing.now_ms) / 1000,
                length=played.length,
                pitch=played.pitch,
                velocity=played.velocity,
                voice=played.voice,
                instrument=played.instrument,
                pan=voices[played.voice].pan if played.voice in voices else 0.0,
                channel=_channel(played, voices.get(played.voice)),
                drum=played.drum,
            )
            for played in repeated
            if played.number not in self._seen
        ]
        self._seen = {played.number for played in repeated}
        self._notes.extend(fresh)
        while self._notes and self._notes[0].start < clock - KEPT_S:
            self._notes.popleft()
        return fresh

    @property
    def now(self) -> float:
        """The time of the generator's last snapshot, on the notes' clock."""
        return self._clock[1]

    def last(self, seconds: float) -> list[Note]:
        """Counted back from the last note, so that there is no hurry after stopping."""
        return [note for note in self._notes if note.start > self._notes[-1].start - seconds]


def midi(notes: list[Note], tempo: float) -> bytes:
    from generator.midi.file import midi_bytes

    first = min(note.start for note in notes)
    return midi_bytes([dataclasses.replace(n, start=n.start - first) for n in notes], tempo)
