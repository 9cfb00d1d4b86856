"""The mapper as a process: sockets and a clock around its core."""

import logging
import socket
from collections.abc import Iterator

from pydantic import ValidationError

from mapper.core import Mapper
from mapper.direct import Direct
from mapper.parts import Presence
from mapper.tuio import Tuio
from wiring.codec import unpack
from wiring.link import drain, listen
from wiring.messages import Area, Mount, Token, Visitor
from wiring.problem import Problem
from wiring.service import Service

IDLE_S = 0.05
# Enough for someone who is trying a script out; too few for junk to flood the journal.
COMPLAINTS, COMPLAINTS_S = 10, 600.0

log = logging.getLogger(__name__)


class Guests:
    """Other people's software: TUIO trackers and OSC scripts."""

    def __init__(self, service: Service) -> None:
        self._service, self._tuio, self._direct = service, Tuio(), Direct()
        self._complained: list[float] = []
        self.links: list[socket.socket] = []
        network = service.network
        # Whoever listens to our own TUIO needs that port, and we would hear each visitor twice.
        for address in {network.osc_input, network.tuio_input} - {"", network.tuio_output}:
            try:
                self.links.append(listen(address))
            except Problem as problem:
                log.warning("%s Playing on without that input.", problem)

    def presences(self) -> list[Presence]:
        now = self._service.now
        for link in self.links:
            for datagram in drain(link):
                try:
                    self._take(datagram, now)
                except ValueError as error:
                    self._refuse(error, now)
        return self._tuio.presences(now) + self._direct.presences(now)

    def _take(self, datagram: bytes, now: float) -> None:
        messages = unpack(datagram)
        if messages and messages[0][0].startswith("/tuio/"):
            self._tuio.take(messages, self._service.settings.floor.tuio_area, now)
        else:
            for message in messages:
                try:
                    self._direct.take(message, now)
                except ValueError as error:  # the rest of its bundle still counts
                    self._refuse(error, now)

    def _refuse(self, error: ValueError, now: float) -> None:
        self._service.inbox.dropped += 1
        self._complained = [then for then in self._complained if now - then < COMPLAINTS_S]
        if len(self._complained) < COMPLAINTS:
            self._complained.append(now)
            cause = str(error)
            if isinstance(error, ValidationError):
                cause = "{loc[0]}: {msg}".format_map(error.errors()[0])
            log.warning("Dropped an OSC message: %.300s. See docs/osc.md.", cause)


def _own(service: Service) -> Iterator[Presence]:
    for sender, snapshot in service.heard.items():
        for entry in snapshot.entries:
            if isinstance(entry, Visitor | Token):
                yield Presence(sender, snapshot.header.run, entry)


def serve(service: Service) -> None:
    mapper, guests = Mapper(service.settings), Guests(service)
    while service.turn(IDLE_S, *guests.links):
        # The camera that was heard first lays out the floor.
        room = next((one for one in service.heard.values() if one.one(Mount)), None)
        mount, areas = (room.one(Mount), room.all(Area)) if room else (None, [])
        mapper.configure(service.settings, mount, areas)
        voices = mapper.step([*_own(service), *guests.presences()], service.now)
        service.outbox.send(service.network.generator, voices)
        service.report([*voices, mapper.layout.entry()], mapper.layout.faults)
    service.outbox.send(service.network.generator, [])
