"""The secret that opens the console to a phone, and the addresses that carry it."""

import io
import logging
import secrets
from pathlib import Path

from pydantic import Field

from gallery.console.stored import Stored, parse
from wiring.problem import Problem
from wiring.settings.layers import load

FILE = "secret.json"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = ("0.0.0.0", "::")
VIRTUAL = ("docker", "br-", "veth", "virbr", "tun")
CLOSED = (
    'The console is open to this computer only. Set host = "0.0.0.0" under [console] '
    "in the settings file, and restart."
)


class Secret(Stored):
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(18), min_length=16)


def address(host: str, port: int) -> str:
    host = "127.0.0.1" if host in EVERYWHERE else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _own_address() -> str:
    import ifaddr

    cards = sorted(ifaddr.get_adapters(), key=lambda card: card.name.startswith(VIRTUAL))
    numbers = (str(ip.ip) for card in cards for ip in card.ips if ip.is_IPv4)
    return next((ip for ip in numbers if not ip.startswith(("127.", "169.254."))), LOOPBACK[0])


def link(host: str, port: int, secret: str) -> str:
    """For a phone. Browsers keep the part after # out of requests, and so out of logs."""
    return f"{address(_own_address() if host in EVERYWHERE else host, port)}curator#pair={secret}"


def picture(text: str) -> bytes:
    import segno

    segno.make(text).save(image := io.BytesIO(), kind="svg", light="white", omitsize=True)
    return image.getvalue()


def show(config: Path | None, state: Path, port: int | None) -> None:
    import segno

    path = state / FILE
    console = load(config).console
    if console.host in LOOPBACK:
        raise Problem(CLOSED if config else f"{CLOSED} If you have, name that file with --config.")
    if not path.exists():
        raise Problem(f"There is no {path} yet. Restart the console, or give its --state-dir.")
    secret = parse(Secret, path.read_bytes(), str(path)).secret
    text = link(console.host, port or console.port, secret)
    segno.make(text).terminal(compact=True)
    print(text)
    if text.startswith(f"http://{LOOPBACK[0]}:"):
        logging.warning("This computer is on no network, so no phone can open that. Connect it.")
