"""What all sources have in common. Knows nothing of any device or file."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from wiring.problem import Problem

if TYPE_CHECKING:
    from tracker.frames import Frame

log = logging.getLogger(__name__)

# A folder of a thousand broken files needs no thousand lines.
MOST_NAMED = 20


@dataclass(frozen=True)
class BadFrame:
    """Keeps the place of a frame that could not be used."""

    t: float
    cause: str


Reading: TypeAlias = "Frame | BadFrame"


class Source:
    """A subclass gives `read`, and `close` if it holds anything."""

    #: A camera: it sets its own pace and never ends.
    live = False
    #: Goes round again in `play`, though one pass is finite.
    repeats = False
    #: What the tracker knew, and its settings, when a recording began.
    state: bytes | None = None
    settings: dict[str, Any] | None = None
    _skipped = 0

    def read(self, start: float) -> Iterator[Reading]:
        """One pass, from `start` seconds after the first frame."""
        raise NotImplementedError

    def close(self) -> None:
        pass

    def readings(self, start: float = 0.0) -> Iterator[Reading]:
        """Every frame, bad ones included, which are named on standard error."""
        for reading in self.read(start):
            if isinstance(reading, BadFrame):
                self._skipped += 1
                if self._skipped <= MOST_NAMED:
                    more = " Further bad frames are not named." * (self._skipped == MOST_NAMED)
                    log.warning("%s. Skipping that frame.%s", reading.cause, more)
            yield reading

    def frames(self, start: float = 0.0) -> Iterator["Frame"]:
        return (reading for reading in self.readings(start) if not isinstance(reading, BadFrame))

    def check_start(self, start: float) -> None:
        if start and not next(self.read(start), None):
            raise Problem(
                f"The source has no frame from {start:g} seconds on. Give an earlier start."
            )

    def __iter__(self) -> Iterator["Frame"]:
        return self.frames()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
