"""The MIDI messages for a note, the same for ports and files. Knows nothing of time."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

from mido import Message

from generator.notes import Note
from wiring.instruments import PROGRAMS

VOLUME, PAN, ALL_SOUND_OFF, ALL_NOTES_OFF = 7, 10, 120, 123
# Loudness travels as velocity, which still works when voices share a channel. The volume message
# only undoes whatever another player left on it.
USUAL_VOLUME = 100
STANDARD_KIT = 0
VOICES_KNOWN = 128
NUMBERS = tuple(PROGRAMS.values())


class Switches(NamedTuple):
    """Which messages go out besides the notes."""

    program: bool = True
    pan: bool = True
    volume: bool = True


ALL_ON = Switches()


@lru_cache(maxsize=2**15)
def message(kind: str, **values: int) -> bytes:
    return bytes(Message(kind, **values).bytes())


def control(channel: int, number: int, value: int = 0) -> bytes:
    return message("control_change", channel=channel, control=number, value=value)


def note_on(note: Note) -> bytes:
    return message("note_on", channel=note.channel, note=note.pitch, velocity=note.velocity)


def note_off(note: Note) -> bytes:
    return message("note_off", channel=note.channel, note=note.pitch)


def all_sound_off() -> list[bytes]:
    """Some synths know only one of the two."""
    return [
        control(channel, off) for channel in range(16) for off in (ALL_SOUND_OFF, ALL_NOTES_OFF)
    ]


class Patch:
    """What each channel of a synth has been told."""

    def __init__(self, switches: Switches) -> None:
        self._switches = switches
        self._told: dict[int, tuple[int, int]] = {}
        self._voices: deque[tuple[int, int]] = deque(maxlen=VOICES_KNOWN)

    def before(self, note: Note) -> list[bytes]:
        """What must go out ahead of `note` for it to have its instrument and its place."""
        channel = note.channel
        # Each voice opens with all three, for a track played alone or a DAW that joined late.
        if (note.voice, channel) not in self._voices:
            self._voices.appendleft((note.voice, channel))
            self._told.pop(channel, None)
        wanted = STANDARD_KIT if note.drum else NUMBERS[note.instrument], round(64 + 63 * note.pan)
        if wanted == (told := self._told.get(channel, (-1, -1))):
            return []
        self._told[channel] = wanted
        needed = []
        if self._switches.program and wanted[0] != told[0]:
            needed.append(message("program_change", channel=channel, program=wanted[0]))
        if self._switches.volume and told[0] < 0:
            needed.append(control(channel, VOLUME, USUAL_VOLUME))
        if self._switches.pan and wanted[1] != told[1]:
            needed.append(control(channel, PAN, wanted[1]))
        return needed
