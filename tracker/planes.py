"""Finds the flat surfaces in a depth image, in camera axes. Knows nothing of which way is up."""

from dataclasses import dataclass

import cv2
import numpy as np

from tracker.frames import Lens
from tracker.geometry import Array, rays

SAMPLES, VOTERS, TRIES, MOST_PLANES = 4000, 800, 150, 8
LEAST_SHARE = 0.015
SAME_WAY = np.cos(np.radians(25))


@dataclass(frozen=True)
class Plane:
    normal: Array  # towards the camera
    distance: float
    share: float  # of the image
    scatter: Array  # the covariance of its points


def normals(depth: Array, lens: Lens) -> Array:
    """Unit normals towards the camera; zero at edges and holes."""
    # A plane is linear in inverse depth, and that is also where the sensor's noise is even.
    seen = (depth > 0).astype(np.float32)
    inverse = seen / np.maximum(depth, 0.1)
    cover = cv2.blur(seen, (3, 3))
    smooth = cv2.blur(inverse, (3, 3)) / np.maximum(cover, 0.1)
    a = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=5) * (lens.fx / 128)
    b = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, ksize=5) * (lens.fy / 128)
    ray = rays(lens)
    found = -np.dstack([a, b, smooth - a * ray[..., 0] - b * ray[..., 1]])
    found /= np.maximum(np.linalg.norm(found, axis=2, keepdims=True), 1e-9)
    flat = np.abs(cv2.blur(smooth, (5, 5)) - inverse) < 0.006 + 0.01 * inverse
    whole = cv2.erode(cover, np.ones((5, 5), np.uint8)) > 0.2
    return np.asarray(found * (flat & whole & (depth > 0))[..., None], np.float32)


def thickness(depth: Array, distance: Array | float) -> Array:
    """How far readings stray from a plane that passes `distance` from the camera."""
    return np.asarray(0.025 + 0.004 * depth * distance)


def find_planes(points: Array, facing: Array) -> list[Plane]:
    """The largest planes, given every pixel's point and normal."""
    usable = np.flatnonzero(facing.any(axis=1))
    step = len(usable) // SAMPLES + 1
    share_each = step / len(points)
    points, facing = points[usable[::step]], facing[usable[::step]]
    planes: list[Plane] = []
    while len(planes) < MOST_PLANES and len(points) * share_each > LEAST_SHARE:
        normal, distance = _suggest(points, facing)
        few = len(points) // VOTERS + 1
        best = [_members(points[::few], facing[::few], normal, distance).sum(axis=1).argmax()]
        members = _members(points, facing, normal[best], distance[best])[0]
        for _ in range(5):
            if members.sum() < 10:
                return planes
            plane = _fit(points[members], share_each)
            members = _members(points, facing, plane.normal[None], np.array([plane.distance]))[0]
        if plane.share < LEAST_SHARE:
            break
        planes.append(plane)
        apart = np.abs(points @ plane.normal + plane.distance)
        rest = apart > 2 * thickness(points[:, 2], plane.distance)
        points, facing = points[rest], facing[rest]
    return planes


def _suggest(points: Array, facing: Array) -> tuple[Array, Array]:
    """Planes through one point, which find small surfaces, and three, which span rough ones."""
    picks = np.random.default_rng(0).integers(len(points), size=(3, TRIES))
    a, b, c = points[picks]
    spanned = np.cross(b - a, c - a)
    spanned /= np.linalg.norm(spanned, axis=1, keepdims=True) + 1e-9
    normal = np.vstack([spanned, facing[picks[0]]])
    distance = -(normal * np.vstack([a, a])).sum(axis=1)
    return normal * np.sign(distance)[:, None], np.abs(distance)


def _members(points: Array, facing: Array, normal: Array, distance: Array) -> Array:
    near = np.abs(normal @ points.T + distance[:, None]) < thickness(
        points[:, 2], distance[:, None]
    )
    return np.asarray(near & (normal @ facing.T > SAME_WAY))


def _fit(points: Array, share_each: float) -> Plane:
    points = points.astype(float)
    slope = np.linalg.lstsq(points / points[:, 2:], 1 / points[:, 2])[0]
    distance = 1 / float(np.linalg.norm(slope))
    return Plane(-slope * distance, distance, len(points) * share_each, np.cov(points.T))
