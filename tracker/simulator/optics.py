"""Casts a camera's rays at boxes and capsules. Knows nothing of people or noise."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracker.frames import Lens

Floats = NDArray[np.floating]
Window = tuple[slice, slice]
NEAREST_M = 0.15


@dataclass(frozen=True)
class Mount:
    """Metres above the origin; degrees down, clockwise, and to the left."""

    height: float = 2.4
    pitch: float = 22.0
    roll: float = 0.0
    yaw: float = 0.0


@dataclass(frozen=True)
class Box:
    """From `low` to `high` about `place`, turned by `heading` radians."""

    place: tuple[float, float]
    heading: float
    low: tuple[float, float, float]
    high: tuple[float, float, float]


def _turn(radians: float) -> Floats:
    cos, sin = math.cos(radians), math.sin(radians)
    return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])


class View:
    """Distances are along each pixel's ray; times `to_depth`, they are depths."""

    def __init__(self, lens: Lens, mount: Mount) -> None:
        self.lens, self._eye = lens, np.array((0, 0, mount.height))
        cos, sin = math.cos(math.radians(mount.pitch)), math.sin(math.radians(mount.pitch))
        level = np.array([(1, 0, 0), (0, -sin, cos), (0, -cos, -sin)])
        self._axes = _turn(math.radians(mount.yaw)) @ level @ _turn(math.radians(mount.roll))
        v, u = np.indices((lens.height, lens.width))
        rays = np.stack([(u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones_like(u)])
        self._rays = (rays / np.linalg.norm(rays, axis=0)).astype(np.float32)
        self.to_depth = self._rays[2]

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Points in the room, as pixels and in the camera's axes."""
        lens, seen = self.lens, (points - self._eye) @ self._axes
        flat = seen[..., :2] / np.maximum(seen[..., 2:], NEAREST_M)
        return flat * (lens.fx, lens.fy) + (lens.cx, lens.cy), seen

    def box(self, box: Box) -> tuple[Floats, Floats]:
        """Where each ray enters and leaves it; infinity for a miss."""
        back = _turn(-box.heading)
        eye = back @ (self._eye - (*box.place, 0))
        rays = np.tensordot((back @ self._axes).astype(np.float32), self._rays, 1)
        with np.errstate(all="ignore"):
            low, high = (
                (end - eye).astype(np.float32)[:, None, None] / rays for end in (box.low, box.high)
            )
        enters, leaves = np.fmin(low, high).max(axis=0), np.fmax(low, high).min(axis=0)
        return np.where((enters < leaves) & (enters > 0), enters, np.inf), leaves

    def heights(self, distance: Floats) -> Floats:
        return np.asarray(self._eye[2] + distance * np.tensordot(self._axes[2], self._rays, 1))

    def capsules(self, rows: Floats) -> tuple[Window, Floats] | None:
        """The part of the picture that they are in, and the distances there."""
        lens, radius = self.lens, rows[:, 6]
        pixels, ends = self.project(rows[:, :6].reshape(-1, 2, 3))
        nearest = ends[..., 2].min(axis=1) - radius
        # Away from the middle of the picture, a sphere looks longer than it is.
        margin = (1.25 * lens.fx * radius / np.maximum(nearest, NEAREST_M) + 1)[:, None]
        corners = np.stack([pixels.min(axis=1) - margin, pixels.max(axis=1) + margin + 1], axis=1)
        spans = corners.clip(0, (lens.width, lens.height)).astype(int)
        shown = (spans[:, 0] < spans[:, 1]).all(axis=1) & (nearest > NEAREST_M)
        if not shown.any():
            return None
        spans, ends, radius = spans[shown], ends[shown], radius[shown]
        (left, top), (right, bottom) = spans[:, 0].min(axis=0), spans[:, 1].max(axis=0)
        window = np.s_[top:bottom, left:right]
        layer = np.full((bottom - top, right - left), np.inf, np.float32)

        # A capsule's axis is `foot + s * way`, with `foot` its point nearest to the camera.
        way = ends[:, 1] - ends[:, 0]
        way /= np.linalg.norm(way, axis=1, keepdims=True)
        along = (ends * way[:, None]).sum(axis=2)
        foot = ends[:, 0] - along[:, :1] * way
        for (u0, v0, u1, v1), axis, (first, last), gap in zip(
            (spans - (left, top)).reshape(-1, 4).tolist(),
            np.stack([foot, way], axis=1).astype(np.float32),
            along.tolist(),
            ((foot**2).sum(axis=1) - radius**2).tolist(),
            strict=True,
        ):
            part = layer[v0:v1, u0:u1]
            rays = self._rays[:, top + v0 : top + v1, left + u0 : left + u1]
            to_foot, to_way = axis @ rays.reshape(3, -1)
            # Meet the endless cylinder, then the sphere at that point of the axis. A miss is NaN.
            across = 1 - to_way * to_way
            hit = (to_foot - np.sqrt(to_foot * to_foot - across * gap)) / across
            s = np.minimum(np.maximum(hit * to_way, first), last)
            middle = to_foot + s * to_way
            hit = middle - np.sqrt(middle * middle - s * s - gap)
            np.fmin(part, hit.reshape(part.shape), out=part)
        return window, layer
