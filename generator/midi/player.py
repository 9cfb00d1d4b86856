"""The process that holds one MIDI port: orders come on standard input, reports go to its output.

Its one thread sleeps until each deadline, at real-time priority if that is granted. In a process
of its own it never waits for the generator's interpreter lock, and it ends the notes of a
generator that is killed or frozen.
"""

import json
import os
import select
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from generator.midi.devices import HUNG_S, ClockPort, Port
from generator.midi.messages import ALL_ON, Switches, all_sound_off
from generator.midi.schedule import Schedule
from generator.notes import Note

PRIORITY = 20  # above all ordinary work, below sound cards' interrupts
# No synth restarts between two looks. One that did would be deaf under the same name.
LOOK_S = 0.05
SEARCH_S = 0.5
BLIND_S = 1.0
LOOK_TAKES_S = 0.002
REPORT_S = 0.5


def ask_for_real_time() -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(PRIORITY))


class Player:
    def __init__(self, port: Port) -> None:
        self._port = port
        self._schedule = Schedule(ALL_ON)
        self._looked = self._look_at = self._report_at = 0.0
        self._reported: dict[str, Any] = {}

    def run(self) -> None:
        ask_for_real_time()
        self._look(time.monotonic())
        unread = b""
        while True:
            self._send(self._schedule.due(time.monotonic()))
            now = time.monotonic()
            if now >= self._look_at and self._schedule.deadline - now > LOOK_TAKES_S:
                self._look(now)
            self._report(now)
            wake = min(self._schedule.deadline, max(self._look_at, now + LOOK_TAKES_S))
            if select.select([0], [], [], max(wake - time.monotonic(), 0))[0]:
                if not (more := os.read(0, 2**16)):
                    return
                *lines, unread = (unread + more).split(b"\n")
                for line in lines:
                    self._obey(*json.loads(line))
                    self._send(self._schedule.due(time.monotonic()))

    def close(self) -> None:
        self._send([*self._schedule.silence(), *self._schedule.stop_clock()])
        self._port.close()

    def _obey(self, order: str, *values: Any) -> None:
        match order:
            case "note":
                self._schedule.add_note(Note(*values))
            case "pulse":
                self._schedule.add_pulse(*values)
            case "switches":
                self._schedule.switch(Switches(*values))
            case "silence":
                self._send(self._schedule.silence())
            case "stop clock":
                self._send(self._schedule.stop_clock())

    def _send(self, messages: Iterable[bytes]) -> None:
        for message in messages:
            self._port.send(message)

    def _look(self, now: float) -> None:
        signal.alarm(HUNG_S)
        if now - self._looked > BLIND_S:
            self._port.disconnect()
        if self._port.look():
            self._schedule.start_anew()
            self._send(all_sound_off())
        self._looked = time.monotonic()
        self._look_at = self._looked + (LOOK_S if self._port.name else SEARCH_S)

    def _report(self, now: float) -> None:
        port = self._port
        report = {
            "open": port.name,
            "offered": port.offered,
            "trouble": port.trouble,
            "clock": [port.heard.popleft() for _ in range(len(port.heard))],
        }
        if report != self._reported or now >= self._report_at:
            self._reported, self._report_at = report | {"clock": []}, now + REPORT_S
            with suppress(BlockingIOError):  # nobody reads while the generator is frozen
                os.write(1, json.dumps(report).encode() + b"\n")


def main(kind: str, system: str, name: str) -> None:
    port = ClockPort(system, name) if kind == "clock" else Port(system, name, kind == "virtual")
    player = Player(port)
    # A signal to a whole service must leave time for the note-offs: the end of input stops this.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    os.set_blocking(1, False)
    try:
        with suppress(BrokenPipeError):
            player.run()
    finally:
        player.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
