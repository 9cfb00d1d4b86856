"""What the room looks like with nobody in it, pixel by pixel. Knows nothing of people's shapes.

Each pixel has a depth and a rival. The rival takes over once it has been steady for long enough,
unless a visitor is standing there.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tracker.frames import Lens
from tracker.geometry import Array, Pose, View, floor_rays, slack

RANGE_M, ANKLE_M = 7.5, 0.12
# How long a rival must last. Seeing farther proves that the old depth was not the room.
FARTHER_S, FIRST_S, NEARER_S = 0.3, 1.0, 15.0
GUESS_S = 0.1
# Noise rarely reaches this many times its median.
MEDIANS_APART, ROUGHEST = 4.5, 3.5
# Dark and shiny things answer only now and then, so a missing reading counts for little.
FORGETTING = 0.25
BEHIND_M, JOLT_SHARE = 0.3, 0.1
NEIGHBOURS = np.ones((3, 3), np.uint8)


@lru_cache(maxsize=4)
def reach(lens: Lens, pose: Pose) -> Array:
    """For each pixel, the depth at which its ray is out of range or down at the floor."""
    x, y, z = floor_rays(lens, pose)
    floor = (pose.eye[2] - ANKLE_M) / np.maximum(-z, 1e-6)
    limit = np.minimum(floor, RANGE_M / np.maximum(np.hypot(x, y), 1e-6))
    return np.asarray(limit.reshape(lens.height, lens.width))


@dataclass
class Room:
    depth: Array  # 0 where nothing answers
    trust: Array  # seconds for which that depth has been seen
    rival: Array
    rival_age: Array
    limit: Array  # anything nearer is not the room
    matching: float = 0.0  # the share of the last frame that matched
    roughness: float = 1.0  # how much noisier than a Kinect this camera is

    @classmethod
    def first_seen(cls, view: View, farthest: Array, visitors: Array) -> "Room":
        """Behind the `visitors` pixels, the room is taken to go on as it does beside them."""
        beside = cv2.morphologyEx(farthest, cv2.MORPH_CLOSE, np.ones((1, view.lens.width // 2 | 1)))
        behind = view.depth + slack(view.depth) + BEHIND_M
        fringe = (cv2.dilate(visitors.view(np.uint8), NEIGHBOURS) > 0) & (beside > behind)
        depth = np.where(visitors | fringe, np.maximum(beside, behind), farthest)
        zeros = np.zeros_like(depth)
        room = cls(depth, zeros + GUESS_S, zeros.copy(), zeros, zeros)
        room._set_limit(view)
        return room

    @property
    def known(self) -> Array:
        """The depth where it has been seen, and not merely guessed."""
        return np.asarray(self.depth * (self.trust > 2 * GUESS_S))

    def foreground(self, depth: Array) -> Array:
        return np.asarray((depth > 0) & (depth < self.limit))

    def jolted(self, depth: Array) -> bool:
        """Does far less of this frame match the room than of the one before?"""
        sample, room = depth[::4, ::4], self.depth[::4, ::4]
        seen = sample > 0
        matches = seen & (np.abs(sample - room) < slack(room) / 2)
        before = self.matching
        self.matching = int(np.count_nonzero(matches)) / (int(np.count_nonzero(seen)) + 1)
        return self.matching < before - JOLT_SHARE

    def learn(self, view: View, visitors: Array, seconds: float) -> None:
        depth, margin = view.depth, slack(view.depth)
        seen, change = depth > 0, depth - self.depth
        self._gauge_noise(change[::3, ::3], margin[::3, ::3], seconds)
        margin *= self.roughness
        free = seen & (cv2.dilate(visitors.view(np.uint8), NEIGHBOURS) == 0)
        agrees = free & (np.abs(change) < margin)
        differs = free & ~agrees
        alike = np.abs(depth - self.rival) < margin
        steady = differs & alike
        step = np.float32(seconds)
        # A passer-by only pauses the count. A rival that proves to be a visitor starts again.
        self.rival_age = (self.rival_age + steady * step) * (steady | ~(free | alike))
        np.copyto(self.rival, depth, where=differs & ~steady)
        self.trust = np.minimum(self.trust + agrees * step - ~seen * (FORGETTING * step), NEARER_S)
        revealed = (change > 0) & (self.depth > 0) & (self.rival_age >= FARTHER_S)
        wins = steady & (revealed | (self.rival_age >= np.maximum(self.trust, FIRST_S)))
        self.depth = (self.depth + change * (agrees * np.float32(0.1) + wins)) * (
            wins | (self.trust > 0)
        )
        self.trust = np.maximum(self.trust * ~wins, self.rival_age * wins)
        self._set_limit(view)

    def _gauge_noise(self, change: Array, margin: Array, seconds: float) -> None:
        # Readings that are too far show the noise alone, since people make only nearer ones.
        errors = (change / margin)[(change > 0) & (self.depth[::3, ::3] > 0)]
        if len(errors) > 100:
            wanted = min(max(1.0, MEDIANS_APART * float(np.median(errors))), ROUGHEST)
            self.roughness += (wanted - self.roughness) * min(1.0, seconds / 0.5)

    def _set_limit(self, view: View) -> None:
        limit = (
            self.depth - self.roughness * slack(self.depth) + (self.depth == 0) * np.float32(100)
        )
        # Outlines waver by a pixel.
        self.limit = np.minimum(cv2.erode(limit, NEIGHBOURS), reach(view.lens, view.pose))
