"""The simulator's named scenes, as a source."""

import math
from collections.abc import Iterator

from tracker.simulator import SCENES, Film
from tracker.sources.source import Reading, Source
from wiring.problem import Problem


class Simulated(Source):
    repeats = True

    def __init__(self, scene: str) -> None:
        if not (script := SCENES.get(scene or "visit")):
            raise Problem(f"The simulator has no scene {scene!r}. Choose from {', '.join(SCENES)}.")
        self._film = Film(script())

    def read(self, start: float) -> Iterator[Reading]:
        first = math.ceil(start * self._film.scene.fps)
        return map(self._film.frame, range(first, self._film.frames))
