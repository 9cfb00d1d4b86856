"""Shows a simulated scene to the tracker, and compares what it saw with the truth."""

import math
from collections import defaultdict
from dataclasses import dataclass

from tracker.core import Tracker
from tracker.simulator import Scene, film

NEAR_M = 0.3


def scene(seconds, fps=15, size=(160, 120), **rest):
    return Scene(seconds=seconds, fps=fps, size=size, **rest)


@dataclass
class Watched:
    moments: list

    def between(self, start, end=math.inf):
        chosen = [(truth, sight) for truth, sight in self.moments if start <= truth["t"] < end]
        assert chosen
        return Watched(chosen)

    @property
    def sights(self):
        return [sight for _, sight in self.moments]

    @property
    def ids(self):
        return {visitor.id for sight in self.sights for visitor in sight.visitors}

    @property
    def faults(self):
        return {fault.code for sight in self.sights for fault in sight.faults}

    @property
    def gestures(self):
        return [gesture for sight in self.sights for _, gesture in sight.gestures]

    @property
    def true_gestures(self):
        return [gesture["name"] for truth, _ in self.moments for gesture in truth["gestures"]]

    def sightings(self):
        """Each person in clear view, with the visitor reported there or None."""
        for truth, sight in self.moments:
            for person in truth["visitors"]:
                if not person["optional"]:
                    near = [v for v in sight.visitors if gap(person, v) < NEAR_M]
                    yield person, min(near, key=lambda v: gap(person, v), default=None)

    @property
    def recall(self):
        found = [visitor is not None for _, visitor in self.sightings()]
        return sum(found) / len(found)

    @property
    def ghosts(self):
        """Reports a frame with nobody near them."""
        return sum(
            all(gap(person, visitor) > 0.5 for person in truth["visitors"])
            for truth, sight in self.moments
            for visitor in sight.visitors
        ) / len(self.moments)

    @property
    def worst_gap(self):
        return max(gap(person, visitor) if visitor else 9 for person, visitor in self.sightings())

    def reports_of(self, actor):
        return [v for person, v in self.sightings() if v and person["id"] == actor.id]

    def everyone_keeps_an_id(self):
        ids = defaultdict(set)
        for person, visitor in self.sightings():
            ids[person["id"]] |= {visitor.id} if visitor else set()
        distinct = set().union(*ids.values())
        return len(distinct) == len(ids) and all(len(own) == 1 for own in ids.values())


def gap(person, visitor):
    return math.hypot(person["x"] - visitor.x, person["y"] - visitor.y)


def watch(scene, tracker=None):
    tracker = tracker or Tracker()
    return Watched([(truth, tracker.step(frame)) for frame, truth in film(scene)])
