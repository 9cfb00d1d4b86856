"""The mapper's and the generator's cores, chained without a clock."""

from collections.abc import Iterable, Iterator

from generator.ensemble import Ensemble
from generator.notes import Note
from generator.styled.manner import Rehearsed
from mapper.core import Mapper
from mapper.parts import Presence
from tracker.core import Sight
from wiring.inbox import SILENCE_S
from wiring.settings import Settings

# After the last frame, for a closing cadence.
CODA_S = 10.0


def music(
    sights: Iterable[tuple[float, Sight]], settings: Settings, style: Rehearsed | None = None
) -> Iterator[Note]:
    """The notes in order, timed from the first sight."""
    mapper, ensemble = Mapper(settings), Ensemble(settings)
    ensemble.restyle(style, 0.0)
    first, last = None, 0.0
    for t, sight in sights:
        first = t if first is None else first
        now = t - first
        if now - last > SILENCE_S:  # as when a live tracker falls silent
            ensemble.hear(mapper.step([], last + SILENCE_S), last + SILENCE_S)
        mapper.configure(settings, sight.mount, sight.areas)
        presences = [Presence("tracker", "", visitor) for visitor in sight.visitors]
        ensemble.hear(mapper.step(presences, now), now)
        yield from ensemble.advance(now)
        last = now
    ensemble.hear([], last)
    yield from ensemble.advance(last + CODA_S)
