"""What the generator's core hands to an output."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

ROOM = 2**31 - 1  # the voice of the invitation and the test sound
# A note that is later than this is dropped, so that a stall never ends in a burst.
LATE_S = 0.04


@dataclass(frozen=True, slots=True)
class Note:
    start: float  # seconds: on the monotonic clock when live, from 0 when rendered
    length: float
    pitch: int  # a MIDI note; for a drum, a General MIDI percussion key
    velocity: int  # 1 to 127
    voice: int
    instrument: int  # into wiring.instruments.INSTRUMENTS
    pan: float = 0.0  # -1 to 1
    channel: int = 0  # 0 to 15
    drum: bool = False

    @property
    def end(self) -> float:
        return self.start + self.length


class Output(Protocol):
    """Somewhere that notes sound. No method blocks, and a lost device is found again."""

    def play(self, notes: Sequence[Note]) -> None:
        """Take notes that start shortly. Called on every turn of the loop, with or without any."""

    def silence(self) -> None: ...

    def close(self) -> None: ...

    @property
    def name(self) -> str: ...

    @property
    def trouble(self) -> str | None:
        """What is wrong and what to do, while nothing can sound."""
