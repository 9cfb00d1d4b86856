"""Decides who is answered: not other web pages, and on a network, little without the secret."""

import ipaddress
import secrets
import socket

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from gallery.console.pairing import LOOPBACK
from gallery.console.stored import mistake
from wiring.problem import Problem

COOKIE = "melody_triangle"
LARGEST_BYTES = 2**16
UNPAIRED = "This device is not paired. Scan the QR code in the console of one that is."
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, host: str, secret: str | None) -> None:
        """Without a secret, only this computer can connect, and it may do anything."""
        self.host, self.secret = host, secret
        name = socket.gethostname().lower()
        self._names = {*LOOPBACK, *([host.lower(), name, f"{name}.local"] if secret else [])}

    def knows(self, offered: str) -> bool:
        return not self.secret or (
            offered.isascii() and secrets.compare_digest(offered, self.secret)
        )

    def trusts(self, request: web.Request) -> bool:
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return self.knows(bearer or request.cookies.get(COOKIE, ""))

    def _is_ours(self, request: web.Request) -> bool:
        """Another site can point its own name at this computer, but it cannot be a number."""
        try:
            name = request.url.host or ""
            return name in self._names or bool(self.secret and ipaddress.ip_address(name))
        except ValueError:
            return False

    def check(self, request: web.Request) -> None:
        if not self._is_ours(request):
            raise web.HTTPForbidden(text="Open the console by the address that it printed.")
        private = request.path.startswith("/api/")
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        own = f"http://{request.host}"
        if request.headers.get("Origin", own) != own or (private and foreign):
            raise web.HTTPForbidden(text="Other web pages may not use the console.")
        if (size := request.content_length or 0) > LARGEST_BYTES:
            raise web.HTTPRequestEntityTooLarge(
                LARGEST_BYTES, size, text="That is over 64 kB, the most that the console takes."
            )
        if private and not self.trusts(request):
            raise web.HTTPUnauthorized(text=UNPAIRED)

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Every refusal is one line of plain text, which the pages show as it is."""
        self.check(request)
        try:
            return await handler(request)
        except ValidationError as errors:
            raise web.HTTPBadRequest(text=mistake(errors)) from None
        except (web.RequestPayloadError, ConnectionError):
            raise web.HTTPBadRequest(text="The request was cut short.") from None
        except OSError as error:
            raise web.HTTPInsufficientStorage(
                text=f"Nothing was changed: {error.strerror}. Check the computer's disk."
            ) from None
        except Problem as problem:
            line = str(problem).encode(errors="replace").decode()
            raise web.HTTPBadRequest(text=line) from None


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
