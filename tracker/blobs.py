"""Splits what is not the room into blobs, one for each body. Knows nothing of earlier frames."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tracker.frames import Lens
from tracker.geometry import Array, View
from tracker.shape import Blob, judge
from tracker.spines import Place, find_spines

HIGHEST_M, SLICE_M = 2.4, 0.02
SLICES = round(HIGHEST_M / SLICE_M)
# A step in depth that parts two surfaces.
STEP_M = 0.2
# How far from a spine a point may be: on the same surface, and on another.
ARM_M, LOOSE_M = 1.1, 0.45
SPECK_PX, DENSE_M = 4, 0.022
# Less surface than this above a head is hair, a hand or noise.
CROWN_M2 = 0.004

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Cloud:
    """The points of all blobs. `across` and `along` run from a blob's spine, as seen."""

    pixels: Array
    blob: Array
    across: Array
    along: Array
    z: Array
    area: Array


@dataclass(frozen=True)
class Found:
    blobs: list[Blob]
    cloud: Cloud

    def mask(self, blobs: list[Blob], shape: tuple[int, ...], radius: float = ARM_M) -> Array:
        """The pixels of those blobs, up to `radius` from their spines."""
        chosen = np.zeros(len(self.blobs), bool)
        chosen[[blob.index for blob in blobs]] = True
        near = np.hypot(self.cloud.across, self.cloud.along) < radius
        mask = np.zeros(shape, np.uint8)
        mask.put(self.cloud.pixels, chosen[self.cloud.blob] & near)
        return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _NEIGHBOURS) > 0)


NOTHING = Found([], Cloud(*[np.zeros(0, int)] * 6))


def find_blobs(view: View, foreground: Array, expected: list[Place]) -> Found:
    pixels, piece = _pieces(view, foreground)
    points = view.points(pixels)
    if points.size and points[2].max() >= HIGHEST_M:
        low = np.flatnonzero(points[2] < HIGHEST_M)
        pixels, piece, points = pixels[low], piece[low], points.take(low, axis=1)
    if len(pixels) < SPECK_PX:
        return NOTHING
    depth = view.depth.take(pixels)
    area = depth * depth * (1 / (view.lens.fx * view.lens.fy))
    area += area * (depth < _dense(view.lens))
    spines = find_spines(points, area, expected)
    if not len(spines):
        return NOTHING
    blob, kept = _share_out(spines, points[:2], piece, area)
    x, y, z = points.take(kept, axis=1)
    bearing = np.arctan2(spines[:, 0] - view.pose.eye[0], spines[:, 1] - view.pose.eye[1])
    spines = np.array([*spines.T, np.sin(bearing), np.cos(bearing)])
    spine_x, spine_y, sin, cos = spines.take(blob, axis=1)
    x, y = x - spine_x, y - spine_y
    cloud = Cloud(pixels[kept], blob, x * cos - y * sin, x * sin + y * cos, z, area[kept])
    return Found(_measure(view, cloud, spines.T), cloud)


def _dense(lens: Lens) -> float:
    """Nearer than this, pixels lie so close that every other one will do."""
    return DENSE_M * lens.fx


@lru_cache(maxsize=4)
def _skipped_within(lens: Lens) -> Array:
    odd = np.indices((lens.height, lens.width)).sum(axis=0) % 2
    return np.asarray(odd * _dense(lens), np.float32)


def _pieces(view: View, foreground: Array) -> tuple[Array, Array]:
    """The pixels of all unbroken surfaces, and the number of each one's surface."""
    depth = view.depth
    nearest = cv2.erode(depth + ~foreground * np.float32(100), _NEIGHBOURS)
    whole = foreground & (depth < nearest + STEP_M)
    labels = cv2.connectedComponents(whole.view(np.uint8))[1]
    pixels = np.flatnonzero(whole & (depth >= _skipped_within(view.lens)))
    piece = labels.take(pixels).astype(np.intp)
    large = (np.bincount(piece) >= SPECK_PX).take(piece)
    return pixels[large], piece[large]


def _share_out(spines: Array, plan: Array, piece: Array, area: Array) -> tuple[Array, Array]:
    """Each point goes to the nearest spine on its own surface, so an arm stays with its body."""
    count = len(spines)
    x, y = plan[0] - spines[:, :1], plan[1] - spines[:, 1:]
    gaps = x * x + y * y
    core = np.flatnonzero(gaps < 0.2**2)
    spine, point = np.divmod(core, len(piece))
    pieces = int(piece.max()) + 1
    held = np.bincount(spine * pieces + piece[point], area[point], count * pieces)
    held = held.reshape(count, pieces)
    joined = held > 0.25 * held.max(axis=1, keepdims=True)
    gaps += (~joined * np.float32(ARM_M**2 - LOOSE_M**2)).take(piece, axis=1)
    # The number of the spine rides in the lowest bits, since a minimum is quicker than an argmin.
    best = ((gaps.view(np.int32) & -128) | np.arange(count, dtype=np.int32)[:, None]).min(axis=0)
    kept = np.flatnonzero(best.view(np.float32) < ARM_M**2)
    return (best[kept] & 127).astype(np.intp), kept


def _measure(view: View, cloud: Cloud, spines: Array) -> list[Blob]:
    count = len(spines)
    aside, near = np.abs(cloud.across), np.abs(cloud.along) < 0.35
    level = ((HIGHEST_M - cloud.z) * (1 / SLICE_M)).astype(np.intp).clip(0, SLICES - 1)
    core = cloud.area * (near & (aside < 0.15))
    profile = np.bincount(cloud.blob * SLICES + level, core, count * SLICES).reshape(count, -1)
    above = (profile.cumsum(axis=1) < CROWN_M2).sum(axis=1)
    tops = np.maximum(HIGHEST_M - above * SLICE_M + 0.02, 0.1).astype(np.float32)
    # Bands down from the top: head, neck, chest, the rest.
    top = tops.take(cloud.blob)
    drop = 1 - cloud.z / top
    band = (drop > 0.09).view(np.int8) + (drop > 0.16).view(np.int8) + (drop > 0.45).view(np.int8)
    group = cloud.blob * 4 + band
    weight = (
        cloud.area
        * (near & (aside < np.where(band, 0.45, 0.15 * np.maximum(top, 1.1))) & (drop > -0.04))
    ).astype(float)
    across, along = weight * cloud.across, weight * cloud.along
    terms = (weight, across, along, across * cloud.across, along * cloud.along)
    sums = np.array([np.bincount(group, term, count * 4) for term in terms]).T.reshape(count, 4, 5)
    rows = zip(spines.tolist(), tops.tolist(), sums.tolist(), strict=True)
    return [judge(view, index, *row) for index, row in enumerate(rows)]
