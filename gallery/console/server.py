"""Starts the web server around the work loop, and stops it."""

import asyncio
import errno
import logging
import os
import sys

from aiohttp import web
from aiohttp.http import HttpProcessingError

from gallery.console import loop, pairing, webhook
from gallery.console.browsers import Browsers
from gallery.console.guard import LARGEST_BYTES, Guard, add_headers
from gallery.console.hub import Hub
from gallery.console.routes import Routes
from gallery.console.study.routes import Study
from wiring.problem import Problem
from wiring.service import Service
from wiring.settings.layers import check

# Whatever browsers ask of it, the processes that make notes come first.
NICENESS = 5
# A download is made on a thread, which must hand back quickly when a token moves.
SWITCH_S = 0.0005
MOST_CONNECTIONS = 128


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


def _worth_logging(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for each malformed request, which could fill the journal."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


async def serve(service: Service, port: int | None) -> None:
    settings = service.settings.console
    port = settings.port if port is None else check({"console": {"port": port}}).console.port
    # An empty host would mean every address.
    host = settings.host or pairing.LOOPBACK[0]
    hub = Hub(service)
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
    listener = await _listen(runner.server, browsers, host, port)
    port = listener.sockets[0].getsockname()[1]
    await hub.keeper.flush()
    # Whoever started it by hand may pair; the journal is no place for a secret.
    key = f"#pair={guard.secret}" if guard.secret and "JOURNAL_STREAM" not in os.environ else ""
    print(f"Console: {pairing.address(host, port)}{key}", flush=True)
    os.nice(NICENESS)
    sys.setswitchinterval(SWITCH_S)
    async with asyncio.TaskGroup() as group:
        chores = [group.create_task(chore) for chore in (hub.keeper.run(), webhook.run(hub))]
        await loop.run(hub, browsers)
        await hub.keeper.flush()
        for chore in chores:
            chore.cancel()
    listener.close()
    browsers.drop_all()
    await runner.cleanup()
