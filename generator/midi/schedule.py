"""What is due on a MIDI port, and when. Knows nothing of clocks or ports."""

import heapq
import itertools
import math
from collections.abc import Iterator
from enum import IntEnum

from generator.midi import clock
from generator.midi.messages import Patch, Switches, all_sound_off, note_off, note_on
from generator.notes import LATE_S, Note


class Kind(IntEnum):
    """In the order that they go out at the same instant."""

    PULSE = 0
    OFF = 1
    ON = 2


class Schedule:
    def __init__(self, switches: Switches) -> None:
        self._switches = switches
        self._patch = Patch(switches)
        self._queue: list[tuple[float, Kind, int, Note | int]] = []
        self._order = itertools.count()
        self._held: dict[tuple[int, int], Note] = {}
        self._last_pulse: int | None = None  # None while a follower is stopped

    @property
    def deadline(self) -> float:
        return self._queue[0][0] if self._queue else math.inf

    def add_note(self, note: Note) -> None:
        note_on(note), note_off(note)  # made and cached now, while there is time
        self._push(note.start, Kind.ON, note)

    def add_pulse(self, time: float, number: int) -> None:
        self._push(time, Kind.PULSE, number)

    def switch(self, switches: Switches) -> None:
        self._switches, self._patch = switches, Patch(switches)

    def due(self, now: float) -> Iterator[bytes]:
        while self.deadline <= now:
            time, kind, _, what = heapq.heappop(self._queue)
            late = now - time > LATE_S
            if isinstance(what, int):
                yield from () if late else self._pulse(what)
            elif kind is Kind.OFF:
                if self._held.get(key := (what.channel, what.pitch)) is what:
                    yield note_off(self._held.pop(key))
            elif not late:
                yield from self._strike(what)

    def silence(self) -> list[bytes]:
        """End every note, and forget those to come. The clock goes on."""
        self._queue = sorted(event for event in self._queue if event[1] is Kind.PULSE)
        held, self._held = self._held, {}
        return [*map(note_off, held.values()), *all_sound_off()]

    def stop_clock(self) -> list[bytes]:
        running, self._last_pulse = self._last_pulse is not None, None
        return [bytes([clock.STOP])] * running

    def start_anew(self) -> None:
        """Whoever listens now has been told nothing."""
        self._patch, self._last_pulse = Patch(self._switches), None

    def _push(self, time: float, kind: Kind, what: Note | int) -> None:
        heapq.heappush(self._queue, (time, kind, next(self._order), what))

    def _strike(self, note: Note) -> Iterator[bytes]:
        if earlier := self._held.get(key := (note.channel, note.pitch)):
            yield note_off(earlier)
        self._held[key] = note
        self._push(note.end, Kind.OFF, note)
        yield from self._patch.before(note)
        yield note_on(note)

    def _pulse(self, number: int) -> Iterator[bytes]:
        # A follower that missed a pulse would stay behind for good, so it starts again on a bar.
        if self._last_pulse != number - 1:
            yield from self.stop_clock()
        if self._last_pulse is not None:
            self._last_pulse = number
        elif number % clock.PULSES_A_BAR == 0:
            self._last_pulse = number
            yield bytes([clock.START])
        yield bytes([clock.PULSE])
