"""UDP sockets that never make their process wait."""

import contextlib
import secrets
import socket
import time
from collections.abc import Iterable, Iterator

from wiring.codec import encode
from wiring.inbox import SEQUENCES
from wiring.messages import Entry, Header, Snapshot
from wiring.problem import Problem
from wiring.settings.network import endpoint

REPEAT_S = 0.1
# A flood gets this much of each turn of the loop; the kernel drops the rest.
DRAIN_S = 0.004
BUFFER_BYTES = 2**18


def udp() -> socket.socket:
    link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    link.setblocking(False)
    # macOS allows only 9 kB datagrams until the buffers grow.
    for option in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        link.setsockopt(socket.SOL_SOCKET, option, BUFFER_BYTES)
    return link


def listen(address: str) -> socket.socket:
    link = udp()
    try:
        link.bind(endpoint(address))
    except OSError as error:
        link.close()
        raise Problem(
            f"Cannot listen on {address}: {error.strerror}. "
            "Stop any other copy that is running, or change the address under [network]."
        ) from None
    return link


def free_addresses(count: int) -> list[str]:
    with contextlib.ExitStack() as held:
        links = [held.enter_context(udp()) for _ in range(count)]
        for link in links:
            link.bind(("127.0.0.1", 0))
        return ["{}:{}".format(*link.getsockname()) for link in links]


def drain(link: socket.socket) -> Iterator[bytes]:
    # Counted in CPU time, so that being descheduled does not leave a backlog.
    until = time.thread_time() + DRAIN_S
    with contextlib.suppress(BlockingIOError):
        while time.thread_time() < until:
            yield link.recv(2**16)


class Outbox:
    """Sends snapshots, on change and every 100 ms."""

    def __init__(self, sender: str) -> None:
        self.sender, self.run = sender, secrets.token_hex(4)
        self._link = udp()
        self._sequence = 0
        self._sent: dict[str, tuple[float, tuple[Entry, ...]]] = {}

    def send(self, address: str, entries: Iterable[Entry]) -> None:
        now, told = time.monotonic(), tuple(entries)
        then, before = self._sent.get(address, (-REPEAT_S, ()))
        if told == before and now - then < REPEAT_S:
            return
        self._sent[address] = now, told
        self._sequence = (self._sequence + 1) % SEQUENCES
        header = Header(sender=self.sender, run=self.run, sequence=self._sequence)
        # A network that is down is only loss, which the next snapshot mends.
        with contextlib.suppress(OSError):
            self._link.sendto(encode(Snapshot(header, told)), endpoint(address))

    def close(self) -> None:
        self._link.close()
