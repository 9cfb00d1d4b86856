"""Shares the tokens' ids and MIDI channels among pages. Knows nothing of sockets."""

from collections.abc import Hashable, Sequence

from wiring.messages import Token

# A token's id is its MIDI channel. General MIDI keeps 10 for drums.
CHANNELS = tuple(channel for channel in range(1, 17) if channel != 10)


class Tokens:
    def __init__(self) -> None:
        self._placed: dict[Hashable, dict[int, Token]] = {}

    def place(self, page: Hashable, tokens: Sequence[Token]) -> None:
        """All that sound on one page. Each gets its own number as channel if that is free."""
        wanted = {token.id: token for token in tokens}
        given = {own: held.id for own, held in self._placed.pop(page, {}).items() if own in wanted}
        taken = {token.id for token in self.all()}
        for own in sorted(wanted.keys() - given.keys(), key=lambda own: own in taken):
            if free := [c for c in CHANNELS if c not in taken and c not in given.values()]:
                given[own] = own if own in free else free[-1]
        if given:
            self._placed[page] = {
                own: wanted[own].model_copy(update={"id": channel, "channel": channel})
                for own, channel in given.items()
            }

    def channels(self, page: Hashable) -> dict[int, int]:
        return {own: token.id for own, token in self._placed.get(page, {}).items()}

    def all(self) -> list[Token]:
        return [token for tokens in self._placed.values() for token in tokens.values()]
