"""The process that holds the sound card: notes on standard input, reports on standard output.

It ends when its input closes, or when its card is lost, without closing that, which can hang.
The speaker then starts another.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Generator
from typing import Any

from generator.synth import cards, link
from generator.synth.drums import KIT, drum
from generator.synth.live import Live
from generator.synth.samples import RATE

RETRY_S = 1.0
TRIES = 300  # then a fresh process takes over, so nothing that failed tries leak can pile up
REPORT_S = 0.25
STALLED_S = 1.0
LOST_S = 2.5
FADE_S = 0.1
FASTEST_RATE = RATE * 1.002
BURST_S = 0.25


class Player:
    def __init__(self) -> None:
        self._live = Live()
        self._requests = 0
        self._device: Any = None

    def listen(self) -> None:
        while record := os.read(sys.stdin.fileno(), link.RECORD.size):
            if record == link.SILENCE:
                self._live.silence()
            else:
                self._live.play(link.unpack(record))
        if self._requests:
            self._live.silence()
            time.sleep(FADE_S)
            self._device.close()
        os._exit(0)

    def play(self, wanted: str) -> None:
        for key in KIT:
            drum(key)  # a cymbal takes too long to make while the card waits
        print(flush=True)  # loaded: from here on, a long wait for a report means a hang
        for _ in range(TRIES):
            if opened := cards.open_card(wanted):
                break
            _report(None, _why_not(wanted))
            time.sleep(RETRY_S)
        else:
            os._exit(0)
        name, self._device = opened
        stream = self._stream()
        next(stream)
        self._device.start(stream)
        # Counting turns, not seconds, forgives a pause of the whole machine.
        seen = idle = 0
        while self._device.running and idle * REPORT_S < LOST_S:
            if self._requests > seen:
                seen, idle = self._requests, 0
                _report(name, None)
            elif idle * REPORT_S >= STALLED_S:
                _report(None, link.STOPPED)
            idle += 1
            time.sleep(REPORT_S)
        os._exit(1)

    def _stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        due = 0.0
        while True:
            # An ALSA file or null device has no clock, and would take a whole core's worth.
            now = time.monotonic()
            due = max(due + frames / FASTEST_RATE, now - BURST_S)
            if due > now:
                time.sleep(due - now)
            self._requests += 1
            frames = yield self._live.render(frames, time.monotonic()).tobytes()


def _why_not(wanted: str) -> str:
    if wanted and (found := cards.names(wanted)):
        return f"The sound card {found[0]} will not open. Close any other program that uses it."
    if not (found := cards.names()):
        return "No sound card found, so nothing can be heard. Plug in a sound card or USB speakers."
    choice = "; ".join(found)[:300]
    if wanted:
        return f'No sound card is named "{wanted[:100]}". Plug it in, or choose one of: {choice}.'
    return f"The default sound card will not open. Close what uses it, or choose one of: {choice}."


def _report(card: str | None, trouble: str | None) -> None:
    print(json.dumps({"card": card, "trouble": trouble}), flush=True)


if __name__ == "__main__":
    sys.setswitchinterval(0.0005)
    player = Player()
    threading.Thread(target=player.listen, daemon=True).start()
    player.play(sys.argv[1])
