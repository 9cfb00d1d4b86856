"""Turns the hub: thirty times a second while a page is open, and five times while none is."""

import asyncio

from gallery.console.browsers import Browsers
from gallery.console.hub import Hub
from wiring.codec import origin
from wiring.link import drain

WATCHED_S = 1 / 30
UNWATCHED_S = 0.2
MOST_HELD = 16


async def run(hub: Hub, browsers: Browsers) -> None:
    """Until the process is told to end."""
    service, loop = hub.service, asyncio.get_running_loop()
    held: dict[bytes, bytes] = {}

    def release() -> None:
        for datagram in held.values():
            service.inbox.take(datagram, loop.time())
        held.clear()

    def receive() -> None:
        # A snapshot is whole, so only each sender's newest needs decoding.
        for datagram in drain(service.link):
            held[origin(datagram)] = datagram
            if len(held) > MOST_HELD:
                release()

    loop.add_reader(service.link, receive)
    try:
        while True:
            release()
            if not hub.turn():
                return
            browsers.publish()
            await asyncio.sleep(WATCHED_S if browsers.pages else UNWATCHED_S)
    finally:
        loop.remove_reader(service.link)
