"""Splits what is not the room into blobs, one for each body. Knows nothing of earlier frames."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tracker.geometry import Array, Spot, View
from tracker.spines import Place, find_spines

SHORTEST_M, TALLEST_M, SLICE_M = 0.88, 2.4, 0.02
SLICES = round(TALLEST_M / SLICE_M)
# A step in depth that parts two surfaces, and how far a loose piece may be from its body.
STEP_M, LOOSE_M, ARM_M = 0.2, 0.45, 1.1
SPECK_PX = 4
# Less surface than this above a head is hair, a hand or noise.
CROWN_M2 = 0.004
# From the skin that the camera sees to the spine, as a share of height.
HALF_THICKNESS = 0.055

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(slots=True)
class Blob:
    index: int
    x: float
    y: float
    right: tuple[float, float]  # the way across the line of sight
    top: float
    top_seen: Spot  # unless IN_VIEW, the body may go on above `top`
    fullness: float  # its surface, as a share of what a body of that height would show
    head_width: float
    chest_width: float
    headed: bool  # there is something the size of a head on something wider
    top_is_true: bool  # the top is that of the body, not of the part that shows

    @property
    def personlike(self) -> bool:
        if not SHORTEST_M < self.top < TALLEST_M - 0.15 or self.fullness < 0.15:
            return False
        if self.top_seen is Spot.OUTSIDE:
            return self.fullness > 0.3 and 0.15 < self.chest_width < 0.7
        return self.headed

    @property
    def surely_a_person(self) -> bool:
        """Enough by itself, for something that was not seen to arrive."""
        # Chairs and clutter are a child's size, so more of a child must show.
        least = 0.45 if self.top > 1.35 else 0.6
        whole = self.top_is_true and least < self.fullness < 1.6 and self.top > 0.95
        head = 0.055 * self.top < self.head_width < min(0.75 * self.chest_width, 0.25)
        return whole and head and self.personlike and 0.16 < self.chest_width / self.top < 0.42


@dataclass(frozen=True)
class Cloud:
    """The points of all blobs. `across` and `along` run from a blob's spine, as the camera looks."""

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
        mask = np.zeros(shape, bool)
        mask.put(self.cloud.pixels, chosen[self.cloud.blob] & near)
        return mask


NOTHING = Found([], Cloud(*[np.zeros(0, int)] * 6))


def find_blobs(view: View, foreground: Array, expected: list[Place]) -> Found:
    pixels, piece = _pieces(view.depth, foreground)
    points = view.points(pixels)
    low = np.flatnonzero(points[2] < TALLEST_M)
    if len(low) < SPECK_PX:
        return NOTHING
    pixels, piece, points = pixels[low], piece[low], points.take(low, axis=1)
    area = view.depth.take(pixels) ** 2 / (view.lens.fx * view.lens.fy)
    spines = find_spines(points, area, expected)
    if not len(spines):
        return NOTHING
    blob, kept = _share_out(spines, points[:2], piece, area)
    x, y, z = points.take(kept, axis=1)
    bearing = np.arctan2(spines[:, 0] - view.pose.eye[0], spines[:, 1] - view.pose.eye[1])
    sin, cos = np.sin(bearing).take(blob), np.cos(bearing).take(blob)
    x, y = x - spines[:, 0].take(blob), y - spines[:, 1].take(blob)
    cloud = Cloud(pixels[kept], blob, x * cos - y * sin, x * sin + y * cos, z, area[kept])
    return Found(_measure(view, cloud, spines, bearing), cloud)


def _pieces(depth: Array, foreground: Array) -> tuple[Array, Array]:
    """The pixels of all unbroken surfaces, and the number of each one's surface."""
    nearest = cv2.erode(depth + ~foreground * np.float32(100), _NEIGHBOURS)
    whole = foreground & (depth < nearest + STEP_M)
    labels = cv2.connectedComponents(whole.view(np.uint8))[1]
    pixels = np.flatnonzero(whole)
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


def _measure(view: View, cloud: Cloud, spines: Array, bearing: Array) -> list[Blob]:
    count = len(spines)
    aside, near = np.abs(cloud.across), np.abs(cloud.along) < 0.35
    level = ((TALLEST_M - cloud.z) * (1 / SLICE_M)).astype(np.intp).clip(0, SLICES - 1)
    core = cloud.area * (near & (aside < 0.15))
    profile = np.bincount(cloud.blob * SLICES + level, core, count * SLICES).reshape(count, -1)
    above = (profile.cumsum(axis=1) < CROWN_M2).sum(axis=1)
    tops = np.maximum(TALLEST_M - above * SLICE_M + 0.02, 0.1).astype(np.float32)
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
    rows = zip(spines.tolist(), bearing.tolist(), tops.tolist(), sums.tolist(), strict=True)
    return [_blob(view, index, *row) for index, row in enumerate(rows)]


def _extent(area: float, total: float, squares: float) -> float:
    """The length of an even strip with the same spread."""
    return math.sqrt(max(12 * (squares / area - (total / area) ** 2), 0)) if area else 0.0


def _blob(
    view: View, index: int, spine: list[float], bearing: float, top: float, bands: list[list[float]]
) -> Blob:
    head, neck, chest, rest = bands
    eye = view.pose.eye
    rise = math.atan2(eye[2] - 0.7 * top, math.hypot(spine[0] - eye[0], spine[1] - eye[1]))
    side_on, from_above = math.cos(rise), abs(math.sin(rise))
    upper = head[0] + neck[0] + chest[0]
    across = (head[1] + neck[1] + chest[1]) / (upper or 1)
    along = (head[2] + neck[2] + chest[2]) / (upper or 1) + HALF_THICKNESS * top * side_on
    fullness = (upper + rest[0]) / (max(top, 1) ** 2 * (0.17 * side_on + 0.04 * from_above))
    chest_width = max(
        _extent(chest[0], chest[1], chest[3]), from_above * _extent(chest[0], chest[2], chest[4])
    )
    head_width, head_length = _extent(head[0], head[1], head[3]), _extent(*head[::2])
    if 0 < head_width < 0.3:
        # A trunk that is partly hidden seems to stand aside; a head does so far less.
        across += (head[1] / head[0] - across) * min(1.0, max(0.5, 1.5 - fullness))
    sin, cos = math.sin(bearing), math.cos(bearing)
    x, y = spine[0] + across * cos + along * sin, spine[1] - across * sin + along * cos
    top_seen = view.look(x, y, top + 0.06, 0.45)
    narrow = 0.045 * top < head_width < 0.3 and head_length < 0.45
    # A head that shows over someone's shoulder has no chest under it.
    shoulders = head_width / 0.9 < chest_width < 0.85 or (
        fullness < 0.3 and head_width > 0.08 * top
    )
    headed = narrow and shoulders
    # An arm beside something nearer looks like a head, while the real one is hidden higher up.
    top_is_true = (
        top_seen is Spot.IN_VIEW
        and (headed or fullness > 0.6)
        and (
            (headed and fullness > 0.75)
            or all(
                view.look(x + aside * cos, y - aside * sin, top + 0.1, 0.3) is Spot.IN_VIEW
                for aside in (-0.17, 0.17)
            )
        )
    )
    return Blob(
        index,
        x,
        y,
        (cos, -sin),
        top,
        top_seen,
        fullness,
        head_width,
        chest_width,
        headed,
        top_is_true,
    )
