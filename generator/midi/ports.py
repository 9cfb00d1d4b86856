"""MIDI ports as an output: a player's process for each, and the orders that they get.

In JACK 2, a process's second client can stay mute if another program leaves just as it joins.
So no process has two ports.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from generator.child import Child, Report, ask
from generator.midi.messages import Switches
from generator.notes import Note
from wiring.files import state_folder
from wiring.settings.music import Sound
from wiring.settings.watch import Watch

FROZEN_S = 2.0
CLOSING_S = 2.0
STOPPED = "The MIDI system stopped answering. Sound returns by itself when it does."

log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    """The settings that the players are started with."""

    system: str
    port: str
    virtual: bool
    clock_port: str | None


def wanted(sound: Sound) -> Wanted:
    clock_port = sound.clock_port if sound.clock == "follow" else None
    return Wanted(sound.midi_system, sound.midi_port, sound.virtual_port, clock_port)


def switches(sound: Sound) -> Switches:
    return Switches(sound.send_program, sound.send_pan, sound.send_volume)


def survey(sound: Sound, silence: bool = False) -> Report:
    """Try the named port: what is `open`, what is `offered`, and the `trouble` if any."""
    line = ["generator.midi.probe", json.dumps([sound.midi_system, sound.midi_port, silence])]
    return dict(ask(line, {"open": [], "offered": [], "trouble": STOPPED}))


def silence_port(config: Path | None, state: Path | None) -> None:
    """For whoever supervises a generator that died. A port that has gone holds no notes."""
    sound = Watch("generator", config, state_folder(state)).settings.sound
    if sound.midi_port and (trouble := survey(sound, silence=True)["trouble"]):
        log.warning("%s", trouble)


def _player(kind: str, system: str, name: str = "") -> Child:
    return Child(["generator.midi.player", kind, system, name], FROZEN_S, STOPPED)


def _line(*order: object) -> bytes:
    return json.dumps(order).encode() + b"\n"


class Ports:
    """With no port wanted, it only keeps the list of those on offer."""

    def __init__(self, sound: Sound) -> None:
        system, port, virtual, clock_port = self.wanted = wanted(sound)
        self._players = [_player("virtual", system)] if virtual else []
        if port or not virtual:
            self._players.append(_player("named", system, port))
        self._listener = None if clock_port is None else _player("clock", system, clock_port)
        self._clock: list[tuple[float, list[int]]] = []
        self.switch(switches(sound))

    @property
    def name(self) -> str:
        names = [name for player in self._players if (name := player.report.get("open"))]
        return "the MIDI port " + (" and ".join(names) or self.wanted.port or "Melody Triangle")

    @property
    def offered(self) -> list[str]:
        return list(self._players[0].report.get("offered", []))

    @property
    def trouble(self) -> str | None:
        return next(filter(None, (player.report.get("trouble") for player in self._players)), None)

    @property
    def clock_trouble(self) -> str | None:
        return self._listener.report.get("trouble") if self._listener else None

    def play(self, notes: Sequence[Note]) -> None:
        for player in self._players:
            player.tend()
        for report in self._listener.tend() if self._listener else ():
            self._clock += report.get("clock", [])
        for note in notes:
            self._order("note", *astuple(note))

    def pulse(self, pulses: Iterable[tuple[float, int]]) -> None:
        for pulse in pulses:
            self._order("pulse", *pulse)

    def stop_clock(self) -> None:
        self._order("stop clock")

    def switch(self, new: Switches) -> None:
        line = _line("switches", *new)
        for player in self._players:
            if player.greeting != line:
                player.greeting = line
                player.send(line)

    def heard_clock(self) -> list[tuple[float, list[int]]]:
        """The clock messages that have come in since the last call, with their times."""
        heard, self._clock = self._clock, []
        return heard

    def silence(self) -> None:
        self._order("silence")

    def close(self) -> None:
        for child in filter(None, [*self._players, self._listener]):
            child.close(CLOSING_S)

    def _order(self, *order: object) -> None:
        line = _line(*order)
        for player in self._players:
            player.send(line)
