"""Settings for every socket. All of them bind loopback unless told otherwise."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator

from wiring.settings.section import Section, setting

_BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_HOST = rf"localhost|{_BYTE}(?:\.{_BYTE}){{3}}"


def endpoint(address: str) -> tuple[str, int]:
    """Numeric hosts only, since looking a name up could stall the music."""
    match = re.fullmatch(rf"({_HOST}):(\d{{1,5}})", address)
    if not match or not 0 < int(match[2]) < 2**16:
        raise ValueError('must be an IPv4 address and a port, like "127.0.0.1:7400"')
    return match[1].replace("localhost", "127.0.0.1"), int(match[2])


def _address(text: str) -> str:
    return "{}:{}".format(*endpoint(text))


def _host(text: str) -> str:
    if text.count(":") == 1 or re.search(r"[^\w.:%-]", text):
        raise ValueError('must be an address alone, like "0.0.0.0", with no http:// and no port')
    # An empty host would mean every address.
    return text or "127.0.0.1"


Host = Annotated[str, AfterValidator(_host)]
Address = Annotated[str, AfterValidator(_address)]
AddressOrOff = Annotated[str, AfterValidator(lambda text: text and _address(text))]


class Network(Section):
    """OSC over UDP. A change takes effect when the processes next start."""

    tracker: Address = setting("127.0.0.1:7401", "Where the tracker listens")
    mapper: Address = setting("127.0.0.1:7402", "Where the mapper listens")
    generator: Address = setting("127.0.0.1:7403", "Where the generator listens")
    console: Address = setting("127.0.0.1:7404", "Where the console listens to the others")
    osc_input: AddressOrOff = setting(
        "127.0.0.1:7400", "Where your own scripts place voices; empty for nowhere"
    )
    tuio_input: AddressOrOff = setting(
        "127.0.0.1:3333", "Where another tracker sends TUIO; empty for nowhere"
    )
    tuio_output: AddressOrOff = setting("", "Where to send visitors as TUIO; empty for nowhere")


class Console(Section):
    """The web pages."""

    host: Host = setting("127.0.0.1", '"0.0.0.0" opens the pages to the network, behind a secret')
    port: int = setting(8740, "The port of the pages; 0 takes any free one", 0, 65535)
    wording: str = setting("", "A file with the visitors' wording in your language")
    screen: Literal["ahead", "left", "right", "behind"] = setting(
        "ahead", "Where the projection is, for a visitor who faces the camera"
    )


class Alerts(Section):
    """Telling someone of a fault."""

    webhook: str = setting("", "A web address that is sent JSON when a fault lasts, and at its end")
    after: float = setting(120.0, "How long a fault lasts before it is sent", 1, 86400, "seconds")
