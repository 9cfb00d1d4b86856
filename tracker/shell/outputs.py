"""Sends TUIO to whatever else wants to know where visitors are."""

import contextlib
import time
from collections.abc import Sequence

from tracker.shell.tuio import Cursors
from wiring.link import udp
from wiring.messages import Fault, Visitor
from wiring.settings import Settings
from wiring.settings.network import endpoint

REPEAT_S = 0.5
ECHO = Fault(
    code="tuio_echo",
    sentence="No TUIO is sent, because tuio_output is the same as tuio_input and every visitor "
    'would play twice. Under [network], set tuio_input = "".',
)


class TuioOutput:
    def __init__(self, settings: Settings) -> None:
        network, name = settings.network, settings.camera.name
        self.fault = ECHO if network.tuio_output == network.tuio_input != "" else None
        self._to = network.tuio_output if not self.fault else ""
        # Clients ignore frame numbers just below the last, so a restart must not count from 0.
        first = int(time.time() * 100)
        self._cursors = Cursors(f"melody-triangle:{name}" if name else "melody-triangle", first)
        self._link, self._sent = udp(), -REPEAT_S

    def send(self, visitors: Sequence[Visitor], settings: Settings, now: float, new: bool) -> None:
        if self._to and (new or now - self._sent > REPEAT_S):
            self._sent = now
            datagram = self._cursors.frame(visitors, settings.floor.tuio_area, now)
            with contextlib.suppress(OSError):
                self._link.sendto(datagram, endpoint(self._to))
