"""The paper's way to write a B: random notes on A's rhythm, then the best of many small edits."""

from dataclasses import replace

import numpy as np

from repertoire.sections.evaluation import Measure
from repertoire.sections.section import Section
from repertoire.tune import MODES

EDITS = 3
# Semitones beyond A's own range. A second section usually climbs.
BELOW, ABOVE = 0, 5


def compose_b(
    a: Section,
    metric: Measure,
    rng: np.random.Generator,
    *,
    rounds: int = 150,
    tries: int = 40,
    near_enough: float = 0.0,
) -> Section:
    """Stops early at the distance `near_enough`, since the nearest B of all is A itself."""
    reach = np.arange(max(a.pitches.min() - BELOW, 0), min(a.pitches.max() + ABOVE, 127) + 1)
    scale = reach[np.isin((reach - a.tonic) % 12, MODES[a.mode]) | np.isin(reach, a.pitches)]
    best = replace(a, pitches=rng.choice(scale, len(a.pitches)))
    for _ in range(rounds):
        edited = np.tile(best.pitches, (tries, 1))
        for pitches in edited[1:]:
            places = rng.integers(len(pitches), size=rng.integers(1, EDITS + 1))
            pitches[places] = rng.choice(scale, len(places))
        candidates = [replace(a, pitches=pitches) for pitches in edited]
        distances = metric.distances([a], candidates)[0]
        best = candidates[int(distances.argmin())]
        if distances.min() <= near_enough:
            break
    return best
