"""Starts the web server around the work loop, and stops it."""

import asyncio

from aiohttp import web

from gallery.console import pairing, webhook
from gallery.console.guard import Guard, add_headers
from gallery.console.hub import Hub
from wiring.problem import Problem
from wiring.service import Service


async def serve(service: Service, port: int | None) -> None:
    hub, host = Hub(service), service.settings.console.host
    port = service.settings.console.port if port is None else port

    async def health(_: web.Request) -> web.Response:
        return web.json_response(hub.health(), status=200 if hub.status.well else 503)

    app = web.Application(middlewares=[Guard(host, None).middleware])
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/health", health)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError:
        raise Problem(f"Port {port} is taken. Choose another with --port.") from None
    print(f"Console: {pairing.address(host, runner.addresses[0][1])}", flush=True)
    tasks = [asyncio.create_task(job) for job in (hub.keeper.run(), webhook.run(hub))]
    while hub.turn():
        await asyncio.sleep(0.02)
    for task in tasks:
        task.cancel()
    await hub.keeper.flush()
    await runner.cleanup()
