"""The tracker without a clock: a source in, and a sight for each of its frames out."""

import logging
import math
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from tracker.core import Sight, Tracker
from tracker.sources import Source, open_source
from tracker.sources.source import BadFrame, Reading
from wiring.problem import Problem

AHEAD = 4

log = logging.getLogger(__name__)


class Seen(NamedTuple):
    """`ms` is the tracker's time for this frame, without decoding."""

    number: int
    t: float
    sight: Sight
    ms: float


def resume(state: bytes | None) -> Tracker:
    """A tracker that goes on from `state`, or starts afresh if that cannot be read."""
    try:
        return Tracker(state)
    except Problem as problem:
        log.warning("%s For now, the tracker starts afresh.", problem)
        return Tracker()


def _ahead(readings: Iterator[Reading]) -> Generator[Reading, None, None]:
    with ThreadPoolExecutor(1) as decoder:
        coming = deque(decoder.submit(next, readings, None) for _ in range(AHEAD))
        while reading := coming.popleft().result():
            coming.append(decoder.submit(next, readings, None))
            yield reading


def follow(
    source: Source, tracker: Tracker, duration: float = math.inf
) -> Generator[tuple[Seen, Reading], None, None]:
    """A bad frame repeats the visitors before it. Each kind of fault is logged once."""
    sight, first, told = Sight(), None, set()
    with closing(_ahead(source.readings())) as readings:
        for number, reading in enumerate(readings):
            first = reading.t if first is None else first
            if reading.t - first >= duration:
                return
            began = time.perf_counter()
            if isinstance(reading, BadFrame):
                sight = replace(sight, gestures=(), explanations=())
            else:
                sight = tracker.step(reading)
            ms = 1000 * (time.perf_counter() - began)
            for fault in sight.faults:
                if fault.code not in told:
                    told.add(fault.code)
                    log.warning("At %.1f s: %s", reading.t - first, fault.sentence)
            yield Seen(number, reading.t, sight, ms), reading


def sights(name: str, duration: float = math.inf) -> Generator[Seen, None, None]:
    """One pass over a source. `t` is the source's own time, which need not start at 0."""
    with (
        open_source(name) as source,
        closing(follow(source, resume(source.state), duration)) as followed,
    ):
        yield from (seen for seen, _ in followed)
