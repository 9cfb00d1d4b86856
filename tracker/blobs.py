"""Splits what is not the room into blobs, one for each body. Knows nothing of earlier frames.

Seen from above, a body is a heap of surface around its spine, and arms add little. So every heap
is a blob, even where two people touch or a head is out of view.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tracker.geometry import Array, Spot, View

CELL_M, BLUR_M, APART_CELLS = 0.06, 0.09, 4
LEAST_HEAP_M2 = 0.012
MOST_BLOBS = 96
TALLEST_M, SLICE_M = 2.4, 0.02
SLICES = round(TALLEST_M / SLICE_M)
# A step in depth that parts two surfaces, and how far a loose piece may be from its body.
STEP_M, LOOSE_M, ARM_M = 0.2, 0.45, 1.1
SPECK_PX = 4
# Less surface than this above a head is hair, a hand or noise.
CROWN_M2 = 0.004
# From the skin that the camera sees to the spine, as a share of height.
HALF_THICKNESS = 0.055

_BLUR = cv2.getGaussianKernel(9, BLUR_M / CELL_M, cv2.CV_32F)
_BLUR /= _BLUR.max()
_AROUND = np.ones((2 * APART_CELLS + 1,) * 2, np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(slots=True)
class Blob:
    index: int
    x: float
    y: float
    top: float
    top_seen: Spot  # unless IN_VIEW, the body may go on above `top`
    fullness: float  # its surface, as a share of what a body of that height would show
    head_width: float
    head_length: float  # along the line of sight
    chest_width: float

    @property
    def headed(self) -> bool:
        """Is there something the size of a head on something wider?"""
        narrow = 0.07 < self.head_width < min(0.3, 0.9 * self.chest_width)
        return narrow and self.head_length < 0.45 and self.chest_width < 0.85


@dataclass(frozen=True)
class Cloud:
    """The points of all blobs. `across` and `along` run from a blob's heap, as the camera looks."""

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

    def mask(self, blobs: list[Blob], shape: tuple[int, ...]) -> Array:
        chosen = np.zeros(len(self.blobs), bool)
        chosen[[blob.index for blob in blobs]] = True
        mask = np.zeros(shape, bool)
        mask.put(self.cloud.pixels, chosen[self.cloud.blob])
        return mask


NOTHING = Found([], Cloud(*[np.zeros(0, int)] * 6))


def find_blobs(view: View, foreground: Array) -> Found:
    pixels, piece = _pieces(view.depth, foreground)
    points = view.points(pixels)
    low = np.flatnonzero(points[2] < TALLEST_M)
    if len(low) < SPECK_PX:
        return NOTHING
    pixels, piece, points = pixels[low], piece[low], points.take(low, axis=1)
    area = view.depth.take(pixels) ** 2 / (view.lens.fx * view.lens.fy)
    heaps = _heaps(points, area)
    if not len(heaps):
        return NOTHING
    blob, kept = _share_out(heaps, points[:2], piece, area)
    x, y, z = points.take(kept, axis=1)
    bearing = np.arctan2(heaps[:, 0] - view.pose.eye[0], heaps[:, 1] - view.pose.eye[1])
    sin, cos = np.sin(bearing).take(blob), np.cos(bearing).take(blob)
    x, y = x - heaps[:, 0].take(blob), y - heaps[:, 1].take(blob)
    cloud = Cloud(pixels[kept], blob, x * cos - y * sin, x * sin + y * cos, z, area[kept])
    return Found(_measure(view, cloud, heaps, bearing), cloud)


def _pieces(depth: Array, foreground: Array) -> tuple[Array, Array]:
    """The pixels of all unbroken surfaces, and the number of each one's surface."""
    nearest = cv2.erode(depth + ~foreground * np.float32(100), _NEIGHBOURS)
    whole = foreground & (depth < nearest + STEP_M)
    labels = cv2.connectedComponents(whole.view(np.uint8))[1]
    pixels = np.flatnonzero(whole)
    piece = labels.take(pixels).astype(np.intp)
    large = (np.bincount(piece) >= SPECK_PX).take(piece)
    return pixels[large], piece[large]


def _heaps(points: Array, area: Array) -> Array:
    """Rows of x and y: the peaks of surface on a plan of the floor."""
    cells = np.floor(points[:2] * (1 / CELL_M)).astype(np.intp)
    corner = cells.min(axis=1)
    columns, rows = cells.max(axis=1) - corner + 1
    cell = (cells[1] - corner[1]) * columns + (cells[0] - corner[0])
    # Legs stride and bags hang low, so they count for less.
    weight = area * np.minimum(points[2] * points[2], 0.8)
    plan = np.bincount(cell, weight, rows * columns).astype(np.float32).reshape(rows, columns)
    plan = cv2.sepFilter2D(plan, -1, _BLUR, _BLUR, borderType=cv2.BORDER_CONSTANT)
    peaks = np.flatnonzero(plan >= np.maximum(cv2.dilate(plan, _AROUND), LEAST_HEAP_M2))
    row, column = np.divmod(peaks[np.argsort(-plan.take(peaks))[:MOST_BLOBS]], columns)
    return np.asarray((np.array([column, row]).T + corner + 0.5) * CELL_M, np.float32)


def _share_out(heaps: Array, plan: Array, piece: Array, area: Array) -> tuple[Array, Array]:
    """Each point goes to the nearest heap on its own surface, so an arm stays with its body."""
    count = len(heaps)
    x, y = plan[0] - heaps[:, :1], plan[1] - heaps[:, 1:]
    gaps = x * x + y * y
    core = np.flatnonzero(gaps < 0.2**2)
    heap, point = np.divmod(core, len(piece))
    pieces = int(piece.max()) + 1
    held = np.bincount(heap * pieces + piece[point], area[point], count * pieces)
    held = held.reshape(count, pieces)
    joined = held > 0.25 * held.max(axis=1, keepdims=True)
    gaps += (~joined * np.float32(ARM_M**2 - LOOSE_M**2)).take(piece, axis=1)
    # The number of the heap rides in the lowest bits, since a minimum is quicker than an argmin.
    best = ((gaps.view(np.int32) & -128) | np.arange(count, dtype=np.int32)[:, None]).min(axis=0)
    kept = np.flatnonzero(best.view(np.float32) < ARM_M**2)
    return (best[kept] & 127).astype(np.intp), kept


def _measure(view: View, cloud: Cloud, heaps: Array, bearing: Array) -> list[Blob]:
    count = len(heaps)
    aside, near = np.abs(cloud.across), np.abs(cloud.along) < 0.35
    level = ((TALLEST_M - cloud.z) * (1 / SLICE_M)).astype(np.intp).clip(0, SLICES - 1)
    spine = cloud.area * (near & (aside < 0.15))
    profile = np.bincount(cloud.blob * SLICES + level, spine, count * SLICES).reshape(count, -1)
    above = (profile.cumsum(axis=1) < CROWN_M2).sum(axis=1)
    tops = np.maximum(TALLEST_M - above * SLICE_M + 0.02, 0.1).astype(np.float32)
    # Bands down from the top: head, neck, chest, the rest.
    drop = 1 - cloud.z / tops.take(cloud.blob)
    band = (drop > 0.09).view(np.int8) + (drop > 0.16).view(np.int8) + (drop > 0.45).view(np.int8)
    group = cloud.blob * 4 + band
    weight = (cloud.area * (near & (aside < 0.45) & (drop > -0.04))).astype(float)
    across, along = weight * cloud.across, weight * cloud.along
    terms = (weight, across, along, across * cloud.across, along * cloud.along)
    sums = np.array([np.bincount(group, term, count * 4) for term in terms]).T.reshape(count, 4, 5)
    rows = zip(heaps.tolist(), bearing.tolist(), tops.tolist(), sums.tolist(), strict=True)
    return [_blob(view, index, *row) for index, row in enumerate(rows)]


def _extent(area: float, total: float, squares: float) -> float:
    """The length of an even strip with the same spread."""
    return math.sqrt(max(12 * (squares / area - (total / area) ** 2), 0)) if area else 0.0


def _blob(
    view: View, index: int, heap: list[float], bearing: float, top: float, bands: list[list[float]]
) -> Blob:
    head, neck, chest, rest = bands
    eye = view.pose.eye
    rise = math.atan2(eye[2] - 0.7 * top, math.hypot(heap[0] - eye[0], heap[1] - eye[1]))
    side_on, from_above = math.cos(rise), abs(math.sin(rise))
    upper = head[0] + neck[0] + chest[0]
    across = (head[1] + neck[1] + chest[1]) / (upper or 1)
    along = (head[2] + neck[2] + chest[2]) / (upper or 1) + HALF_THICKNESS * top * side_on
    sin, cos = math.sin(bearing), math.cos(bearing)
    x, y = heap[0] + across * cos + along * sin, heap[1] - across * sin + along * cos
    top_seen = view.look(x, y, top + 0.06, 0.45)
    fullness = (upper + rest[0]) / (max(top, 1) ** 2 * (0.17 * side_on + 0.04 * from_above))
    chest_width = max(
        _extent(chest[0], chest[1], chest[3]), from_above * _extent(chest[0], chest[2], chest[4])
    )
    head_width, head_length = _extent(head[0], head[1], head[3]), _extent(*head[::2])
    return Blob(index, x, y, top, top_seen, fullness, head_width, head_length, chest_width)
