"""The generator's process: the clock, sockets and outputs around the ensemble."""

import time
from datetime import datetime
from pathlib import Path

from generator.bulletin import Bulletin
from generator.ensemble import Ensemble
from generator.midi.clock import Follower, pulses
from generator.midi.log import Log
from generator.midi.ports import switches
from generator.notes import LATE_S, Note
from generator.outputs import Outputs
from generator.styled.shelf import Loader, Shelf
from wiring.messages import MAX_VOICES, Fault, Voice
from wiring.service import Service

AHEAD_S = 0.08
TURN_S = 0.025
# With nobody in the room there is nothing to be ahead of, and a newcomer's datagram ends the wait.
EMPTY_TURN_S = 0.05
REPORT_S = 0.1
HOURS_S = 0.5


class Shell:
    def __init__(self, service: Service, midi_log: Path | None) -> None:
        self._service, self._settings = service, service.settings
        self._log = Log(midi_log, service.state, self._settings.music.tempo) if midi_log else None
        self._ensemble = Ensemble(self._settings)
        self._styles = Loader(Shelf(service.config, service.state))
        self._outputs = Outputs(self._settings.sound)
        self._follower, self._following = Follower(), False
        self._bulletin = Bulletin()
        self._voices: list[Voice] = []
        self._run = ""
        self._closed = False
        self._hours_at = self._report_at = 0.0

    def run(self) -> None:
        try:
            while self._service.turn(TURN_S if self._voices else EMPTY_TURN_S):
                self._turn(self._service.now)
        finally:
            if self._log:
                self._log.silence()
            self._outputs.close()
            if self._log:
                self._log.save(switches(self._settings.sound))

    def _turn(self, now: float) -> None:
        ensemble = self._ensemble
        if now - ensemble.reached > LATE_S:
            ensemble.skip(now)
        since = ensemble.reached
        self._configure(now)
        self._styles.want(self._settings.music.style, now)
        ensemble.restyle(self._styles.style, now)
        self._hear(now)
        if any(request.action == "test_sound" for request in self._service.requests()):
            ensemble.test_sound(now)
        self._follow_clock()
        notes = ensemble.advance(now + AHEAD_S)
        overdue = time.monotonic() - LATE_S
        notes = [note for note in notes if note.start >= overdue]
        self._outputs.play(notes)
        if self._settings.sound.clock == "send":
            self._outputs.ports.pulse(pulses(ensemble.grid, since, ensemble.reached))
        if self._log:
            self._log.play(notes)
        self._report(notes, now)

    def _configure(self, now: float) -> None:
        settings, before = self._service.settings, self._settings
        if settings is before and now < self._hours_at:
            return
        self._hours_at = now + HOURS_S
        closed = not settings.hours.open_at(datetime.now())
        if settings is before and closed == self._closed:
            return
        if closed > self._closed or settings.sound.mute > before.sound.mute:
            self._outputs.chosen.silence()
            if self._log:
                self._log.silence()
        if settings.sound.clock != "send":
            self._outputs.ports.stop_clock()
        self._settings, self._closed = settings, closed
        self._outputs.configure(settings.sound)
        self._ensemble.configure(settings, now, closed)

    def _hear(self, now: float) -> None:
        mapper = self._service.heard.get("mapper")
        if mapper and mapper.header.run != self._run:
            # A new mapper gives the old ids to other voices.
            self._run, self._voices = mapper.header.run, []
            self._ensemble.hear([], now)
        voices = mapper.all(Voice)[:MAX_VOICES] if mapper else []
        if voices != self._voices:
            self._voices = voices
            self._ensemble.hear(voices, now)

    def _follow_clock(self) -> None:
        for heard in self._outputs.ports.heard_clock():
            self._follower.take(*heard)
        ensemble = self._ensemble
        if grid := self._follower.steer(ensemble.grid, ensemble.reached):
            ensemble.follow(grid)
        elif self._following and self._settings.sound.clock != "follow":
            ensemble.follow(ensemble.grid.retuned(self._settings.music.tempo, ensemble.reached))
        # Having lost the clock, it keeps the last tempo for as long as it is meant to follow.
        self._following = bool(grid) or (self._following and self._settings.sound.clock == "follow")

    def _report(self, notes: list[Note], now: float) -> None:
        self._bulletin.add(notes)
        if not notes and now < self._report_at:
            return
        self._report_at = now + REPORT_S - TURN_S
        output, faults = self._outputs.chosen.name, self._outputs.faults()
        faults += self._styles.faults
        if self._log and self._log.trouble:
            faults.append(Fault(code="midi_log", sentence=self._log.trouble))
        offered = self._outputs.ports.offered
        entries = self._bulletin.entries(now, self._ensemble.melodies(), output, offered)
        self._service.report(entries, faults)
