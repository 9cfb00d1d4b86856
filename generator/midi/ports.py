"""MIDI ports as an output: keeps the player's process alive and passes it notes."""

import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

from generator.midi.messages import Switches
from generator.notes import Note
from wiring.files import state_folder
from wiring.settings.music import Sound
from wiring.settings.watch import Watch

STARTING_S = 15.0  # a machine that is booting can be this slow
FROZEN_S = 2.0
RESTART_S = 0.5
CLOSING_S = 2.0
STOPPED = "The MIDI system stopped answering. Sound returns by itself when it does."

log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    """The settings that the player is started with."""

    system: str
    port: str
    virtual: bool
    clock_port: str | None


def wanted(sound: Sound) -> Wanted:
    clock_port = sound.clock_port if sound.clock == "follow" else None
    return Wanted(sound.midi_system, sound.midi_port, sound.virtual_port, clock_port)


def switches(sound: Sound) -> Switches:
    return Switches(sound.send_program, sound.send_pan, sound.send_volume)


def _start(module: str, arguments: Sequence[object]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"generator.midi.{module}", json.dumps(arguments)],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA and JACK chatter at every try
        env=os.environ | {"JACK_NO_START_SERVER": "1"},
        # Linux shares the cores out by session, so without real-time priority it still wakes soon.
        start_new_session=True,
    )


def survey(sound: Sound, silence: bool = False) -> dict[str, Any]:
    """Try the named port: what is `open`, what is `offered`, and the `trouble` if any."""
    with _start("probe", [sound.midi_system, sound.midi_port, silence]) as probe:
        try:
            return dict(json.loads(probe.communicate(timeout=STARTING_S)[0].splitlines()[-1]))
        except (subprocess.TimeoutExpired, IndexError, ValueError):
            probe.kill()
            return {"open": [], "offered": [], "trouble": STOPPED}


def silence_port(config: Path | None, state: Path | None) -> None:
    """For whoever supervises a generator that died. A port that has gone holds no notes."""
    sound = Watch("generator", config, state_folder(state)).settings.sound
    if sound.midi_port and (trouble := survey(sound, silence=True)["trouble"]):
        log.warning("%s", trouble)


class Ports:
    """With no port wanted, it only keeps the list of those on offer."""

    def __init__(self, sound: Sound) -> None:
        self.wanted, self._switches = wanted(sound), switches(sound)
        self.report: dict[str, Any] = {}
        self._player: subprocess.Popen[bytes] | None = None
        self._clock: list[tuple[float, list[int]]] = []
        self._unread = b""
        self._deadline = 0.0  # for the player's next report, or with none for its restart
        self._tend()

    @property
    def name(self) -> str:
        names = self.report.get("open") or [self.wanted.port or "Melody Triangle"]
        return "the MIDI port " + " and ".join(names)

    @property
    def trouble(self) -> str | None:
        return self.report.get("trouble")

    def play(self, notes: Sequence[Note]) -> None:
        self._tend()
        for note in notes:
            self._order("note", *astuple(note))

    def pulse(self, pulses: Iterable[tuple[float, int]]) -> None:
        for pulse in pulses:
            self._order("pulse", *pulse)

    def stop_clock(self) -> None:
        self._order("stop clock")

    def switch(self, new: Switches) -> None:
        if new != self._switches:
            self._switches = new
            self._order("switches", *new)

    def heard_clock(self) -> list[tuple[float, list[int]]]:
        """The clock messages that have come in since the last call, with their times."""
        heard, self._clock = self._clock, []
        return heard

    def silence(self) -> None:
        self._order("silence")

    def close(self) -> None:
        self._end(CLOSING_S)

    def _order(self, *order: object) -> None:
        if self._player and self._player.stdin:
            # A line this short goes whole or not at all, and with a full pipe it would be late.
            with suppress(BrokenPipeError):
                self._player.stdin.write(json.dumps(order).encode() + b"\n")

    def _tend(self) -> None:
        now = time.monotonic()
        if self._player and self._player.stdout:
            if more := self._player.stdout.read(2**16):
                self._deadline = now + FROZEN_S
                self._take(more)
            elif more == b"" or now > self._deadline:
                self._end(0)
                self.report, self._deadline = {"trouble": STOPPED}, now + RESTART_S
        elif now > self._deadline:
            self._deadline = now + RESTART_S
            try:
                self._player = _start("player", self.wanted)
            except OSError as error:
                self.report = {
                    "trouble": f"MIDI cannot start: {error.strerror}. Restart the computer."
                }
                return
            for pipe in filter(None, (self._player.stdin, self._player.stdout)):
                os.set_blocking(pipe.fileno(), False)
            self._deadline, self._unread = now + STARTING_S, b""
            self._order("switches", *self._switches)

    def _take(self, more: bytes) -> None:
        *lines, self._unread = (self._unread + more).split(b"\n")
        for line in lines:
            with suppress(ValueError):  # a library may print here too
                self.report = json.loads(line)
                self._clock += self.report["clock"]

    def _end(self, patience: float) -> None:
        if self._player and self._player.stdin:
            with self._player as player:
                self._player.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    player.wait(patience)
                player.kill()
        self._player = None
