"""Finds where a knocked camera now points, by fitting its view to the stored room.

Knows nothing of time. People only ever hide the room, so a point nearer than the stored room
counts for nothing, and a point beyond it counts against the fit.
"""

import itertools
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tracker.frames import Lens
from tracker.geometry import Array, Pose, View, rays, slack
from tracker.planes import normals

SAMPLES, STIFFNESS = 1200, 3000.0
SEARCH_YAW, SEARCH_PITCH = range(-30, 31, 5), range(-15, 16, 5)
# The distance within which points are paired, in steps of the sensor's noise, round by round.
FINE, COARSE = (4, 3, 2), (8, 6, 4, 3, 3, 2, 2, 2)


@dataclass(frozen=True)
class Fit:
    pose: Pose
    agrees: float  # the share of the view that lies on the stored room
    beyond: float  # the share that lies behind it
    upright: float  # the share that lies on its walls and furniture, which alone show a turn

    @property
    def merit(self) -> float:
        return self.agrees - 2 * self.beyond


@dataclass(frozen=True)
class StoredRoom:
    depth: Array
    lens: Lens
    pose: Pose
    roughness: float

    @cached_property
    def _surface(self) -> Array:
        """For each pixel: its point and normal in floor axes, and its depth."""
        points = self.pose.to_floor(rays(self.lens) * self.depth[..., None])
        facing = normals(self.depth, self.lens) @ np.array(self.pose.axes).T
        # The farthest depth nearby, so that a wavering outline is not taken for a view through.
        farthest = cv2.dilate(self.depth, np.ones((3, 3), np.uint8))
        return np.dstack([points, facing, farthest]).reshape(-1, 7)

    @cached_property
    def _own(self) -> Fit:
        return self.judge(View(self.depth, self.lens, self.pose))

    def knows(self, fit: Fit) -> bool:
        """Does enough agree to be sure that this is the same room, seen the right way round?"""
        own = self._own
        walls = own.upright < 0.05 or fit.upright > max(0.2 * own.upright, 0.5 * fit.beyond)
        return walls and fit.agrees > max(0.2 * own.agrees, fit.beyond)

    def judge(self, view: View) -> Fit:
        return self._fit(_sample(view), view.pose, ())

    def nudge(self, view: View) -> Fit:
        """The best fit near the view's own pose."""
        return self._fit(_sample(view), view.pose, FINE)

    def search(self, view: View) -> Fit:
        """The best fit of all that a knock could cause."""
        points = _sample(view)
        axes, eye = np.array(view.pose.axes), np.array(view.pose.eye)
        starts = [
            Pose.of(_turn([0, 0, np.radians(yaw)]) @ axes @ _turn([np.radians(pitch), 0, 0]), eye)
            for yaw, pitch in itertools.product(SEARCH_YAW, SEARCH_PITCH)
        ]
        starts.sort(key=lambda pose: -self._fit(points[::4], pose, (), 3).merit)
        fits = [self._fit(points, pose, COARSE) for pose in [view.pose, *starts[:5]]]
        return max(fits, key=lambda fit: fit.merit)

    def _fit(self, points: Array, pose: Pose, rounds: tuple[int, ...], leeway: int = 1) -> Fit:
        noise = slack(points[:, 2]) * (self.roughness / 2)
        for width in rounds:
            placed, facing, gap, _ = self._compare(points, pose)
            weight = np.maximum(1 - (gap / (width * noise)) ** 2, 0) ** 2 / noise**2
            slopes = np.hstack([np.cross(placed - pose.eye, facing), facing])
            system = slopes.T @ (slopes * weight[:, None])
            # A bracket turns far more readily than it slides, and what is not seen stays put.
            pull = -slopes.T @ (weight * gap)
            pull[3:] += STIFFNESS * np.subtract(self.pose.eye, pose.eye)
            step = np.linalg.solve(system + np.diag([STIFFNESS] * 6), pull)
            pose = Pose.of(_turn(step[:3]) @ np.array(pose.axes), pose.eye + step[3:])
        _, facing, gap, past = self._compare(points, pose)
        agrees = np.maximum(1 - (gap / (leeway * noise)) ** 2, 0)
        beyond, upright = past > 2 * leeway * noise, agrees * (np.abs(facing[:, 2]) < 0.5)
        shares = (float(np.sum(part)) / max(len(points), 1) for part in (agrees, beyond, upright))
        return Fit(pose, *shares)

    def _compare(self, points: Array, pose: Pose) -> tuple[Array, Array, Array, Array]:
        """Each point in floor axes, the room's normal there, its gap, and how far past it is."""
        placed = pose.to_floor(points)
        x, y, z = self.pose.to_camera(placed).T
        lens, z = self.lens, np.maximum(z, 0.01)
        u, v = np.rint(lens.cx + lens.fx * x / z), np.rint(lens.cy + lens.fy * y / z)
        inside = (u >= 0) & (u < lens.width) & (v >= 0) & (v < lens.height)
        there = self._surface.take(((v * lens.width + u) * inside).astype(int), axis=0)
        facing = there[:, 3:6]
        gap = np.einsum("ij,ij->i", placed - there[:, :3], facing)
        flat = inside & (np.einsum("ij,ij->i", facing, facing) > 0.5)
        past = (z - there[:, 6]) * (inside & (there[:, 6] > 0))
        return placed, facing, np.where(flat, gap, 100), past


def shift(before: Pose, after: Pose) -> float:
    """How far apart two poses put what is seen at the far side of the floor."""
    corners = np.array([[-2, 0, 4.5], [2, 0, 4.5], [0, 1.5, 4.5]])
    return float(np.linalg.norm(before.to_floor(corners) - after.to_floor(corners), axis=1).max())


def _sample(view: View) -> Array:
    pixels = np.flatnonzero(view.depth > 0)
    pixels = pixels[:: len(pixels) // SAMPLES | 1]
    return np.asarray(rays(view.lens).reshape(-1, 3)[pixels] * view.depth.take(pixels)[:, None])


def _turn(vector: Array | list[float]) -> Array:
    return cv2.Rodrigues(np.array(vector, float))[0]
