"""A saved arrangement of tokens: the file that the instrument downloads and loads."""

from typing import Any, Self

from pydantic import Field, model_validator

from gallery.console.stored import Stored, Strict, parse
from wiring.messages import Token
from wiring.settings.layers import check

TOKENS = 8
MUSIC = ("tempo", "scale", "key", "symbols", "rest", "pir")


class Placed(Strict):
    token: Token
    inside: bool
    on: bool


class Arrangement(Stored):
    music: dict[str, Any]
    tokens: list[Placed] = Field(max_length=TOKENS)

    @model_validator(mode="after")
    def _fits_the_instrument(self) -> Self:
        numbers = [placed.token.id for placed in self.tokens]
        if len(set(numbers)) < len(numbers) or set(numbers) - set(range(1, TOKENS + 1)):
            raise ValueError(f"tokens are numbered 1 to {TOKENS}, each once")
        if self.music.keys() - set(MUSIC):
            raise ValueError(f"music holds only {', '.join(MUSIC)}")
        return self


def read(data: bytes) -> Arrangement:
    arrangement = parse(Arrangement, data, "That arrangement")
    check({"music": arrangement.music}, "That arrangement")
    return arrangement
