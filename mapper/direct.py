"""Voices that a script places and controls over OSC. Knows nothing of sockets."""

from typing import Any

from mapper.parts import Presence
from wiring.codec import Message
from wiring.instruments import INSTRUMENTS
from wiring.messages import MAX_TOKENS, Token

# A script that dies must not leave a melody playing for months.
LEASE_S = 60.0
PLACE, REMOVE, CLEAR = "/voice/place", "/voice/remove", "/voice/clear"
# After the id, each message's arguments are these fields of a token.
MESSAGES = {
    PLACE: ("entropy", "redundancy"),
    "/voice/pir": ("pir",),
    "/voice/tempo": ("faster", "slower"),
    "/voice/off_beat": ("off_beat",),
    "/voice/instrument": ("instrument",),
    "/voice/register": ("octave",),
    "/voice/volume": ("volume",),
    "/voice/seed": ("seed",),
    "/voice/channel": ("channel",),
    REMOVE: (),
}
SHARES, SLACK = {"entropy", "redundancy", "volume"}, 0.01


def _instrument(name: str) -> int:
    if name.casefold() not in INSTRUMENTS:
        raise ValueError(f"the instrument {name[:40]!r} is none of {', '.join(INSTRUMENTS)}")
    return INSTRUMENTS.index(name.casefold())


class Direct:
    def __init__(self) -> None:
        self._tokens: dict[int, tuple[float, bool, Token]] = {}  # heard when, placed, token

    def take(self, message: Message, now: float) -> None:
        """A message that is malformed raises ValueError, and changes nothing."""
        address, values = message
        if address == CLEAR:
            self._tokens.clear()
            return
        if address not in MESSAGES:
            raise ValueError(f"{address[:60]!r} is none of {', '.join([*MESSAGES, CLEAR])}")
        names = ("id", *MESSAGES[address])
        if len(values) != len(names):
            raise ValueError(f"{address} takes {', '.join(names)}")
        given: dict[str, Any] = dict(zip(names, values, strict=True))
        if isinstance(given.get("instrument"), str):
            given["instrument"] = _instrument(given["instrument"])
        # A slider or a sine overshoots by a hair, and that move must not be lost.
        for name in SHARES & given.keys():
            if isinstance(given[name], float) and -SLACK < given[name] < 1 + SLACK:
                given[name] = min(max(given[name], 0.0), 1.0)
        blank = Token(id=given["id"], entropy=0, redundancy=0)
        _, placed, token = self._tokens.get(blank.id, (now, False, blank))
        if address == REMOVE:
            self._tokens.pop(blank.id, None)
        elif blank.id in self._tokens or len(self._tokens) < MAX_TOKENS:
            token = Token.model_validate(vars(token) | given)
            self._tokens[blank.id] = now, placed or address == PLACE, token
        else:
            raise ValueError(f"there are {MAX_TOKENS} voices already")

    def presences(self, now: float) -> list[Presence]:
        self._tokens = {k: held for k, held in self._tokens.items() if now - held[0] < LEASE_S}
        return [Presence("osc", "", token) for _, placed, token in self._tokens.values() if placed]
