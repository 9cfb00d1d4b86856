"""MIDI ports through RtMidi, found by name and found again. Knows nothing of notes.

This is native code that can hang or crash, so only the player's process runs it.
"""

import importlib.util
import math
import os
import time
from collections import deque
from contextlib import suppress
from typing import Any

from generator.midi import jack

# A process that hangs in here this long ends itself, in case nobody is left to end it.
HUNG_S = 15
CONNECTING_S = 0.5
OWN_NAME = "Melody Triangle"
CLOCK_NAME = "Melody Triangle clock"
NO_RTMIDI = (
    "MIDI ports need python-rtmidi, which is the midi extra. "
    'In Melody Triangle\'s folder and environment, run: pip install ".[midi]"'
)
NO_LIBRARY = "MIDI ports need a system library ({}). Run: sudo apt install libasound2"
NOT_BUILT = 'This python-rtmidi was built without the MIDI system "{}". Change sound.midi_system.'
NO_SYSTEM = {
    "default": "This computer offers no MIDI ports. On Linux, run: sudo modprobe snd-seq",
    "jack": "No JACK server answers, so there are no MIDI ports. Start JACK.",
}


class Unavailable(Exception):
    """Says what is wrong and what to do."""


def _client(kind: str, system: str, name: str) -> Any:
    if not importlib.util.find_spec("rtmidi"):
        raise Unavailable(NO_RTMIDI)
    try:
        import rtmidi
    except ImportError as error:
        raise Unavailable(NO_LIBRARY.format(error)) from None
    apis = [
        api
        for api in rtmidi.get_compiled_api()
        if (api == rtmidi.API_UNIX_JACK) == (system == "jack")
    ]
    if not apis:
        raise Unavailable(NOT_BUILT.format(system))
    try:
        if system == "jack":
            jack.knock(rtmidi._rtmidi.__file__)
        return getattr(rtmidi, kind)(apis[0], name)
    except (ConnectionError, rtmidi.RtMidiError):
        raise Unavailable(NO_SYSTEM[system]) from None


def choose(names: list[str], wanted: str) -> str | None:
    """The port of exactly that name, or else the first that has it in its name."""
    matches = [name for name in names if wanted.casefold() in name.casefold()]
    return min(matches, key=lambda name: len(name) != len(wanted), default=None)


class Port:
    """One port: the one with `wanted` in its name, our own if `virtual`, or else none."""

    kind, client_name = "MidiOut", OWN_NAME

    def __init__(self, system: str, wanted: str = "", virtual: bool = False) -> None:
        self._system, self._wanted, self._virtual = system, wanted, virtual
        self._client: Any = None
        self._lines: set[int] = set()
        self._check_at = math.inf
        self.name: str | None = None  # while it is open
        self.offered: list[str] = []
        self.trouble: str | None = None
        self.heard: deque[tuple[float, list[int]]] = deque(maxlen=256)  # by a ClockPort

    def look(self) -> bool:
        """Follow ports as they come and go. True when it has just opened one."""
        if jack.hung_up(self._lines):
            os._exit(1)  # the library can neither leave a dead server cleanly nor join the next
        try:
            if not self._client:
                before = jack.sockets()
                self._client = _client(self.kind, self._system, self.client_name)
                self._lines = jack.sockets() - before if self._system == "jack" else set()
            opened = self._find()
        except Unavailable as cause:
            self.trouble = str(cause) if self._wanted or self._virtual else None
            return False
        self.trouble = None
        return opened

    def _find(self) -> bool:
        try:
            names = [name or "" for name in self._client.get_ports()]
            # Our own would feed us back to ourselves.
            self.offered = [name for name in names if name and not name.startswith(OWN_NAME)]
            if self.name and (self._virtual or (self.name in self.offered and self._has_taken())):
                return False
            self.disconnect()
            if self._virtual:
                self._client.open_virtual_port(self.client_name)
                self.name = self.client_name
            elif self._wanted:
                if not (name := choose(self.offered, self._wanted)):
                    raise Unavailable(self._missing())
                self._client.open_port(names.index(name), "link")
                self.name = name
                if self._system == "jack":
                    self._check_at = time.monotonic() + CONNECTING_S
        except (OSError, RuntimeError, ValueError) as error:
            raise Unavailable(f"The MIDI port cannot be opened ({error}).") from None
        return bool(self.name)

    def _has_taken(self) -> bool:
        """Whether the connection was really made. JACK is asked once, when it has had time."""
        if time.monotonic() < self._check_at:
            return True
        import rtmidi

        self._check_at = math.inf
        return jack.connected(rtmidi._rtmidi.__file__, self.name or "")

    def _missing(self) -> str:
        others = f"There are: {', '.join(self.offered)}" if self.offered else "There are none"
        return (
            f'No MIDI port has "{self._wanted[:80]}" in its name. Switch the device on or start '
            f"the program, or choose another port. {others[:300]}."
        )

    def send(self, message: bytes) -> None:
        if self.name:
            with suppress(OSError, RuntimeError):  # the next look finds that the port has gone
                self._client.send_message(message)

    def disconnect(self) -> None:
        if self.name and not self._virtual:
            self._client.close_port()
            self.name = None

    def close(self) -> None:
        if self._client:
            self._client.close_port()  # waits for JACK to take what was sent
            self._client.delete()
        self._client = self.name = None


class ClockPort(Port):
    """Notes when each clock message arrives."""

    kind, client_name = "MidiIn", CLOCK_NAME

    def __init__(self, system: str, wanted: str) -> None:
        super().__init__(system, wanted, virtual=not wanted)

    def send(self, message: bytes) -> None:
        """An input has nothing to silence."""

    def look(self) -> bool:
        if opened := super().look():
            self._client.ignore_types(timing=False)
            self._client.set_callback(self._take)
        return opened

    def _take(self, event: tuple[list[int], float], _: object) -> None:
        if event[0] and event[0][0] >= 0xF0:
            self.heard.append((time.monotonic(), event[0]))
