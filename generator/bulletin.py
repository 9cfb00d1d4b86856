"""What the generator tells the console, kept within one datagram. Knows nothing of sockets."""

import itertools
from collections import deque
from collections.abc import Iterable

from generator.notes import Note
from wiring.messages import Entry, Melody, Played, Playing

WRAP = 2**31
REPEATED_S = 1.0
# A datagram holds 65 kB: up to 12 for notes, 44 for chains, 6 for port names and 3 for faults.
MOST_NOTES = 180
CHAIN_BYTES = 44_000
MOST_PORTS = 32
NAME_BYTES = 120


def _ms(time: float) -> int:
    return round(time * 1000) % WRAP


def _name(text: str) -> str:
    return text.encode(errors="replace")[:NAME_BYTES].decode(errors="ignore")


class Bulletin:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Played]] = deque(maxlen=MOST_NOTES)
        self._numbers = itertools.count()

    def add(self, notes: Iterable[Note]) -> None:
        for note in notes:
            played = Played(
                number=next(self._numbers) % WRAP,
                voice=note.voice,
                start_ms=_ms(note.start),
                length=note.length,
                pitch=note.pitch,
                velocity=note.velocity,
                instrument=note.instrument,
                drum=note.drum,
            )
            self._recent.append((note.start, played))

    def entries(
        self, now: float, melodies: list[Melody], output: str, ports: list[str]
    ) -> list[Entry]:
        while self._recent and self._recent[0][0] < now - REPEATED_S:
            self._recent.popleft()
        # Four bytes and a type tag for each number, after the address and the measures.
        sizes = itertools.accumulate(5 * len(melody.matrix) + 80 for melody in melodies)
        return [
            Playing(
                now_ms=_ms(now), output=_name(output), ports=tuple(map(_name, ports[:MOST_PORTS]))
            ),
            *(melody for melody, size in zip(melodies, sizes, strict=True) if size <= CHAIN_BYTES),
            *(played for _, played in self._recent),
        ]
