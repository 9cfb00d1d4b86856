"""The console's addresses. Those under /api/ need pairing once it is open to a network."""

import asyncio
from typing import Any

from aiohttp import web
from pydantic import Field

from gallery.console import arrangement, pairing
from gallery.console.answers import body, download, given, spreadsheet
from gallery.console.browsers import Browsers
from gallery.console.guard import COOKIE, Guard
from gallery.console.hub import Hub
from gallery.console.stored import Strict
from gallery.console.tape import KEPT_S, midi
from gallery.console.wording import STATIC
from mapper.geometry import inside, reachable
from wiring.messages import Area
from wiring.problem import Problem
from wiring.settings.room import Outline, Point

PAGES = ("instrument", "projection", "curator", "study", "results", "sheet", "sign")
PAIRED_S = 400 * 86400


class Pair(Strict):
    secret: str


class Change(Strict):
    values: dict[str, Any] = Field(default_factory=dict)
    reset: list[str] = Field(default_factory=list)


class Draft(Strict):
    corners: tuple[Point, Point, Point]
    masks: list[Outline] = Field(max_length=32)


class Recent(Strict):
    seconds: float = Field(KEPT_S, gt=0, le=KEPT_S)


async def _page(request: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / f"{request.path[1:] or PAGES[0]}.html")


class Routes:
    def __init__(self, hub: Hub, guard: Guard, browsers: Browsers) -> None:
        self._hub, self._guard, self._browsers = hub, guard, browsers

    def table(self) -> list[web.AbstractRouteDef]:
        return [
            *(web.get(f"/{name}", _page) for name in ("", *PAGES)),
            web.static("/static", STATIC),
            web.get("/health", self.health),
            web.get("/live", self._browsers.attend),
            web.post("/pair", self.pair),
            web.get("/api/live/{view}", self._browsers.attend),
            web.get("/api/pairing", self.pairing),
            web.get("/api/pairing.svg", self.pairing_code),
            web.post("/api/settings", self.change),
            web.delete("/api/settings", self.reset),
            web.post("/api/floor/check", self.check_floor),
            web.post("/api/actions/{action}", self.act),
            web.post("/api/arrangement", self.load_arrangement),
            web.get("/api/played.mid", self.played),
            web.get("/api/visits.csv", self.visits),
        ]

    async def health(self, _: web.Request) -> web.Response:
        return web.json_response(self._hub.health(), status=200 if self._hub.status.well else 503)

    async def pair(self, request: web.Request) -> web.Response:
        if not self._guard.knows((await given(request, Pair)).secret):
            raise web.HTTPUnauthorized(text="That code is out of date. Scan the present one.")
        answer = web.json_response({})
        if secret := self._guard.secret:
            answer.set_cookie(COOKIE, secret, max_age=PAIRED_S, httponly=True, samesite="Strict")
        return answer

    def _link(self, request: web.Request) -> str | None:
        """The address that this device used is known to work, unless it is the computer's own."""
        url, guard = request.url, self._guard
        host = url.host if url.host and url.host not in pairing.LOOPBACK else guard.host
        return guard.secret and pairing.link(host, url.port or 80, guard.secret)

    async def pairing(self, request: web.Request) -> web.Response:
        return web.json_response({"link": self._link(request), "closed": pairing.CLOSED})

    async def pairing_code(self, request: web.Request) -> web.Response:
        if not (link := self._link(request)):
            raise Problem(pairing.CLOSED)
        picture = await asyncio.to_thread(pairing.picture, link)
        return web.Response(body=picture, content_type="image/svg+xml")

    async def change(self, request: web.Request) -> web.Response:
        change = await given(request, Change)
        await self._hub.changes.apply(change.values, change.reset)
        return web.json_response({})

    async def reset(self, _: web.Request) -> web.Response:
        await self._hub.changes.reset_all()
        return web.json_response({})

    async def check_floor(self, request: web.Request) -> web.Response:
        """Whether each corner can be reached. With no camera there is nothing to warn of."""
        draft, areas = await given(request, Draft), self._hub.all(Area)
        return web.json_response(
            [
                (not areas or reachable(corner, areas))
                and not any(inside(corner, mask) for mask in draft.masks)
                for corner in draft.corners
            ]
        )

    async def act(self, request: web.Request) -> web.Response:
        await self._hub.requests.ask(request.match_info["action"])
        return web.json_response({})

    async def load_arrangement(self, request: web.Request) -> web.Response:
        loaded = arrangement.read(await body(request))
        await self._hub.changes.apply({f"music.{k}": v for k, v in loaded.music.items()}, [])
        return web.json_response(text=loaded.model_dump_json())

    async def played(self, request: web.Request) -> web.Response:
        seconds = Recent.model_validate(dict(request.query)).seconds
        if not (notes := self._hub.tape.last(seconds)):
            raise Problem("Nothing has been played in the last ten minutes.")
        data = await asyncio.to_thread(midi, notes, self._hub.service.settings.music.tempo)
        return download("melody-triangle.mid", "audio/midi", data)

    async def visits(self, _: web.Request) -> web.Response:
        days = sorted(self._hub.visits.totals.days.items())
        rows = [(str(d), t.visits, round(t.stayed_s), round(t.watched_s)) for d, t in days]
        columns = ("day", "visits", "seconds_stayed", "seconds_running")
        return download("visits.csv", "text/csv", spreadsheet(columns, rows))
