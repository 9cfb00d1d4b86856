"""Notes to a standard MIDI file, with one named track a voice.

mido makes each distinct message once, and the tracks are joined here: a long day has millions of
notes, and an object for every message would take gigabytes.
"""

import struct
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

from mido import MetaMessage, bpm2tempo
from mido.midifiles.meta import encode_variable_int

from generator.midi.messages import ALL_ON, Patch, Switches, note_off, note_on
from generator.notes import ROOM, Note
from wiring.files import replace
from wiring.instruments import INSTRUMENTS

TICKS_A_BEAT = 960
LONGEST_GAP = 2**28 - 1  # ticks
# Many readers count tracks in a signed 16-bit number. Later voices follow earlier ones on a track.
MOST_VOICES = 2**15 - 2

Event = tuple[int, bytes]


def write_midi(
    notes: Iterable[Note], path: Path, tempo: float, switches: Switches = ALL_ON
) -> None:
    replace(path, midi_bytes(notes, tempo, switches))


def midi_bytes(notes: Iterable[Note], tempo: float, switches: Switches = ALL_ON) -> bytes:
    """The file starts at time 0, or at the first note if that is earlier."""
    beat_us = bpm2tempo(tempo)
    title = [_meta("track_name", name="Melody Triangle"), _meta("set_tempo", tempo=beat_us)]
    voices = _tracks(
        sorted(notes, key=lambda note: note.start), TICKS_A_BEAT * 1e6 / beat_us, switches
    )
    header = struct.pack(">4sIHHH", b"MThd", 6, 1, 1 + len(voices), TICKS_A_BEAT)
    return header + b"".join(map(_chunk, [[(0, meta) for meta in title], *voices]))


def _tracks(notes: list[Note], ticks_a_second: float, switches: Switches) -> list[list[Event]]:
    origin = min(notes[0].start, 0) if notes else 0
    places: dict[int, int] = {}
    tracks: list[list[Event]] = []
    for note in notes:
        if note.voice not in places:
            places[note.voice] = len(places) % MOST_VOICES
            if len(tracks) < MOST_VOICES:
                tracks.append([(0, _meta("track_name", name=_name(note)))])

    def tick(time: float) -> int:
        return round((time - origin) * ticks_a_second)

    # The order in which a player merges the tracks, so that shared channels are patched rightly.
    notes.sort(key=lambda note: tick(note.start) * MOST_VOICES + places[note.voice])
    patch = Patch(switches)
    # For each key, the notes that hold it down: track, place of the note-off, start.
    held: dict[tuple[int, int], list[tuple[list[Event], int, int]]] = {}
    for note in notes:
        track, start = tracks[places[note.voice]], tick(note.start)
        holders = held.get((note.channel, note.pitch), ())
        together = [holder for holder in holders if holder[2] + 1 >= start]
        for other, at, began in holders:
            # An earlier note's end would cut this one short.
            if began + 1 < start <= other[at][0]:
                other[at] = start - 1, other[at][1]
        track += [(start, message) for message in (*patch.before(note), note_on(note))]
        held[note.channel, note.pitch] = [*together, (track, len(track), start)]
        track.append((max(tick(note.end), start + 1), note_off(note)))
    return tracks


def _name(note: Note) -> str:
    if note.voice == ROOM:
        return "Room"
    return f"Voice {note.voice} ({'percussion' if note.drum else INSTRUMENTS[note.instrument]})"


def _meta(kind: str, **values: object) -> bytes:
    return bytes(MetaMessage(kind, **values).bytes())


@lru_cache(maxsize=4096)
def _gap(ticks: int) -> bytes:
    waits, rest = divmod(ticks, LONGEST_GAP)
    filler = bytes(encode_variable_int(LONGEST_GAP)) + _meta("text", text="") if waits else b""
    return filler * waits + bytes(encode_variable_int(rest))


def _chunk(events: list[Event]) -> bytes:
    data, last = bytearray(), 0
    for tick, message in sorted(events, key=itemgetter(0)):
        data += _gap(tick - last) + message
        last = tick
    data += _gap(0) + _meta("end_of_track")
    return struct.pack(">4sI", b"MTrk", len(data)) + data
