"""The pages that are open, each on a WebSocket. A slow one is skipped, and never waited for."""

import asyncio
import contextlib

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import Field

from gallery.console.hub import Hub
from gallery.console.scene import VIEWS, Scene, member
from gallery.console.stored import Strict
from wiring.messages import MAX_TOKENS, Count, Token

# Counted apart, so that strangers who watch the projection cannot lock the curator out.
MOST_OF_A_KIND = 48
LARGEST_BYTES = 2**13
PING_S = 4.0
STUCK_S = 5.0
# Pages know that the console is lost when even this stops.
BEAT_S = 0.5
# A page that floods is read no faster than this, and TCP holds the rest back.
BETWEEN_WISHES_S = 0.003


class Wishes(Strict):
    """All that a page wants, in each message, so that reconnecting needs no handling."""

    tokens: list[Token] = Field(default_factory=list, max_length=MAX_TOKENS)
    chosen: Count = 0
    watching: bool = False


class Page:
    def __init__(self, request: web.Request, view: str, trusted: bool) -> None:
        self.view, self.trusted, self.wishes = view, trusted, Wishes()
        self.key = trusted, request.query.get("page") or id(self)
        self.socket = web.WebSocketResponse(
            heartbeat=PING_S, max_msg_size=LARGEST_BYTES, compress=False, timeout=1
        )
        self.transport = request.transport
        self._shown: dict[str, str] = {}
        self._unsent: dict[str, str] = {}
        self._picture = b""
        self._ready = asyncio.Event()

    def show(self, parts: dict[str, str], picture: bytes) -> None:
        """Replaces what has not gone yet, so memory is bounded however slow the page."""
        news = {name: text for name, text in parts.items() if self._shown.get(name) != text}
        self._shown |= news
        self._unsent |= news
        if picture and self.wishes.watching:
            self._picture = picture
        if self._unsent or self._picture:
            self._ready.set()

    async def send(self) -> None:
        with contextlib.suppress(ConnectionError, TimeoutError):
            while await self._ready.wait():
                self._ready.clear()
                unsent, picture, self._unsent, self._picture = self._unsent, self._picture, {}, b""
                async with asyncio.timeout(STUCK_S):
                    await self.socket.send_str("{" + ",".join(unsent.values()) + "}")
                    if picture:
                        await self.socket.send_bytes(picture)
        self.drop()

    def drop(self) -> None:
        if self.transport:
            self.transport.abort()


class Browsers:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._scene = hub, Scene(hub)
        self.pages: dict[object, Page] = {}

    def publish(self) -> None:
        hub, pages = self._hub, self.pages.values()
        hub.watching = any(page.wishes.watching for page in pages)
        parts = self._scene.parts({page.view for page in pages})
        picture, hub.picture = hub.picture, b""
        beat = member("beat", hub.service.now // BEAT_S)
        for page in pages:
            own = {name: parts[name] for name in VIEWS[page.view] if name in parts}
            if page.view in ("instrument", "study"):
                channels = hub.tokens.channels(page.key)
                own["channels"] = member("channels", channels)
                own["refused"] = member("refused", len(channels) < len(page.wishes.tokens))
                own["matrix"] = self._scene.matrix(page.wishes.chosen)
            page.show(own | {"beat": beat}, picture)

    async def attend(self, request: web.Request) -> web.WebSocketResponse:
        """The guard lets only paired devices reach /api/. Others may watch, and say nothing."""
        trusted = request.path.startswith("/api/")
        view = request.match_info.get("view", "projection")
        if view not in VIEWS:
            raise web.HTTPNotFound
        page = Page(request, view, trusted)
        if before := self.pages.get(page.key):
            before.drop()
        elif sum(other.trusted == trusted for other in self.pages.values()) >= MOST_OF_A_KIND:
            raise web.HTTPServiceUnavailable(text="Too many pages are open. Close some.")
        await page.socket.prepare(request)
        self.pages[page.key] = page
        sending = asyncio.create_task(page.send())
        try:
            self.publish()
            await self._listen(page)
        finally:
            sending.cancel()
            if self.pages.get(page.key) is page:
                del self.pages[page.key]
                self._hub.tokens.place(page.key, ())
        return page.socket

    async def _listen(self, page: Page) -> None:
        async for message in page.socket:
            try:
                if message.type != WSMsgType.TEXT or not page.trusted:
                    raise ValueError
                page.wishes = Wishes.model_validate_json(message.data)
            except ValueError:
                await page.socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"Refused")
                return
            if self.pages.get(page.key) is page:
                self._hub.tokens.place(page.key, page.wishes.tokens)
                self._hub.speak()
            await asyncio.sleep(BETWEEN_WISHES_S)

    def drop_all(self) -> None:
        for page in self.pages.values():
            page.drop()
