"""Starts the web server around the work loop, and stops it."""

import asyncio
import contextlib
import errno
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError

from gallery.console import loop, pairing, webhook
from gallery.console.browsers import Browsers
from gallery.console.guard import LARGEST_BYTES, Guard, add_headers
from gallery.console.hub import Hub
from gallery.console.routes import Routes
from gallery.console.study.routes import Study
from wiring.messages import Fault
from wiring.problem import Problem
from wiring.service import Service
from wiring.settings.layers import check
from wiring.supervision import unattended

# Whatever browsers ask of it, the processes that make notes come first.
NICENESS = 5
# A download is made on a thread, which must hand back quickly when a token moves.
SWITCH_S = 0.0005
MOST_CONNECTIONS = 128
RETRY_S = 2.0


def _secret(hub: Hub) -> str:
    path = hub.service.state / pairing.FILE
    secret = hub.keeper.resume(pairing.Secret, path)
    hub.keeper.keep(path, secret)
    return secret.secret


async def _listen(server: web.Server, browsers: Browsers, host: str, port: int) -> asyncio.Server:
    def connect() -> asyncio.Protocol:
        # Connections that say nothing must not use up the file handles, so the oldest go.
        pages = {page.transport for page in browsers.pages.values()}
        others = [one for one in server.connections if one.transport not in pages]
        for connection in others[:-MOST_CONNECTIONS]:
            connection.force_close()
        return server()

    try:
        return await asyncio.get_running_loop().create_server(connect, host, port)
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise Problem(
                f"Port {port} is taken. Stop the program that has it, or choose another: --port."
            ) from None
        raise Problem(
            f"The console cannot listen on {host!r}, port {port}. Check both under [console]."
        ) from None


async def _join_network(hub: Hub, listen: Callable[[], Awaitable[asyncio.Server]]) -> None:
    """At boot the computer may not have its address yet, and it may never get it again."""
    while True:
        try:
            listener = await listen()
        except Problem as problem:
            sentence = f"{problem!s:.400} Until then, only the gallery's computer can open it."
            hub.off_the_network = [Fault(code="network", sentence=sentence)]
            await asyncio.sleep(RETRY_S)
        else:
            hub.off_the_network = []
            with contextlib.closing(listener):
                await asyncio.Event().wait()


def _worth_logging(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for each malformed request, which could fill the journal."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


async def serve(service: Service, port: int | None) -> None:
    settings = service.settings.console
    port = settings.port if port is None else check({"console": {"port": port}}).console.port
    host, hub = settings.host, Hub(service)
    guard = Guard(host, None if host in pairing.LOOPBACK else _secret(hub))
    browsers = Browsers(hub)
    app = web.Application(middlewares=[guard.middleware], client_max_size=LARGEST_BYTES)
    app.on_response_prepare.append(add_headers)
    app.add_routes([*Routes(hub, guard, browsers).table(), *Study(hub).table()])
    logging.getLogger("aiohttp.server").addFilter(_worth_logging)
    runner = web.AppRunner(
        app, access_log=None, shutdown_timeout=1, keepalive_timeout=30, auto_decompress=False
    )
    await runner.setup()
    assert runner.server
    listen = partial(_listen, runner.server, browsers)
    # The kiosk and the doctor come by loopback, whichever address the phones use.
    twice = unattended() and host not in (pairing.LOOPBACK[0], "localhost", pairing.EVERYWHERE[0])
    listener = await listen(pairing.LOOPBACK[0] if twice else host, port)
    port = listener.sockets[0].getsockname()[1]
    await hub.keeper.flush()
    # Whoever started it by hand may pair; the journal is no place for a secret.
    key = f"#pair={guard.secret}" if guard.secret and "JOURNAL_STREAM" not in os.environ else ""
    print(f"Console: {pairing.address(host, port)}{key}", flush=True)
    os.nice(NICENESS)
    sys.setswitchinterval(SWITCH_S)
    async with asyncio.TaskGroup() as group:
        chores = [group.create_task(chore) for chore in (hub.keeper.run(), webhook.run(hub))]
        if twice:
            chores.append(group.create_task(_join_network(hub, partial(listen, host, port))))
        await loop.run(hub, browsers)
        await hub.keeper.flush()
        for chore in chores:
            chore.cancel()
    listener.close()
    browsers.drop_all()
    await runner.cleanup()
