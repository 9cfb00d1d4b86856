"""Snapshots to OSC bytes and back. Knows nothing of sockets."""

import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, get_origin

from pythonosc.osc_message import OscMessage, ParseError
from pythonosc.osc_message_builder import OscMessageBuilder

from wiring import messages
from wiring.messages import Entry, Header, Snapshot

BUNDLE = b"#bundle\0"
AT_ONCE = struct.pack(">Q", 1)
MOST_MESSAGES, MOST_NESTED = 1024, 3
MOST: dict[type[Entry], int] = {
    messages.Visitor: messages.MAX_VISITORS,
    messages.Token: messages.MAX_TOKENS,
    messages.Voice: messages.MAX_VOICES,
    messages.Area: 64,
    messages.Fault: 16,
}
KINDS = {kind.address: kind for kind in Entry.__subclasses__()}

Message = tuple[str, tuple[Any, ...]]


def pack(address: str, values: Iterable[Any]) -> bytes:
    builder = OscMessageBuilder(address)
    for value in values:
        builder.add_arg(value)
    return builder.build().dgram


def bundle(parts: Iterable[bytes]) -> bytes:
    return BUNDLE + AT_ONCE + b"".join(struct.pack(">i", len(one)) + one for one in parts)


def _split(datagram: bytes) -> list[bytes]:
    """Time tags are ignored. python-osc's bundles parse eagerly, which would defeat the caches."""
    if not datagram.startswith(BUNDLE):
        return [datagram]
    parts: list[bytes] = []
    at = len(BUNDLE + AT_ONCE)
    while at < len(datagram):
        end = at + 4 + int.from_bytes(datagram[at : at + 4], "big")
        if end > len(datagram) or len(parts) == MOST_MESSAGES:
            raise ValueError("a bundle that is cut short or too long")
        parts.append(datagram[at + 4 : end])
        at = end
    return parts


def _parse(part: bytes) -> Message:
    # python-osc logs each type tag that it does not know, so junk would flood the journal.
    tags = part.partition(b"\0")[2].lstrip(b"\0").partition(b"\0")[0]
    if not part.startswith(b"/") or tags.translate(None, b",ihfdsbTF"):
        raise ValueError("not an OSC message of plain types")
    try:
        message = OscMessage(part)
    except ParseError as error:
        raise ValueError(error) from None
    return message.address, tuple(message)


def unpack(datagram: bytes) -> list[Message]:
    """The messages of any OSC datagram. Junk raises ValueError."""
    parts = _split(datagram)
    for _ in range(MOST_NESTED):
        parts = [inner for part in parts for inner in _split(part)]
    if len(parts) > MOST_MESSAGES:
        raise ValueError("a bundle that is too long")
    return [_parse(part) for part in parts]


def origin(datagram: bytes) -> bytes:
    """The same for all snapshots of one run, without decoding: the header less its sequence."""
    at = len(BUNDLE + AT_ONCE)
    return datagram[at : at + int.from_bytes(datagram[at : at + 4], "big")]


def _values(entry: Entry) -> Iterator[Any]:
    for value in vars(entry).values():
        yield from value if isinstance(value, tuple) else [value]


# Most entries are the same from one snapshot to the next.
@lru_cache(maxsize=256)
def _to_bytes(entry: Entry) -> bytes:
    return pack(entry.address, _values(entry))


@lru_cache(maxsize=256)
def _to_entry(part: bytes) -> Entry:
    address, values = _parse(part)
    if not (kind := KINDS.get(address)):
        raise ValueError("an unknown address")
    fields = kind.model_fields
    if fields and get_origin([*fields.values()][-1].annotation) is tuple:
        values = (*values[: len(fields) - 1], values[len(fields) - 1 :])
    return kind.model_validate(dict(zip(fields, values, strict=True)))


def encode(snapshot: Snapshot) -> bytes:
    return bundle(map(_to_bytes, (snapshot.header, *snapshot.entries)))


def decode(datagram: bytes) -> Snapshot:
    """Anything but a whole, well-formed snapshot raises ValueError."""
    entries = map(_to_entry, _split(datagram))
    header = next(entries, None)
    if not isinstance(header, Header):
        raise ValueError("no header")
    snapshot = Snapshot(header, tuple(entries))
    if any(len(snapshot.all(kind)) > most for kind, most in MOST.items()):
        raise ValueError("more than a room can hold")
    return snapshot
