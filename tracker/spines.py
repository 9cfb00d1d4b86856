"""Finds where bodies stand in a cloud of points. Knows nothing of pixels or earlier frames.

Two signs back each other up. A head is a small summit, and tells apart people who touch. A heap
of surface on a plan of the floor is a body even when its head is hidden or out of view.
"""

import math

import cv2
import numpy as np

from tracker.geometry import Array

CELL_M, BLUR_M = 0.06, 0.09
LEAST_HEAP_M2, LEAST_SUMMIT_M2 = 0.012, 0.005
LOWEST_HEAD_M, CHILD_M = 0.6, 1.25
# A head lies within the first radius of its crown, and little else is as high within the second.
HEAD_RADIUS, CLEAR_RADIUS = 0.1, 0.15
# As shares of the crown's height, or of its square.
BROW_DROP, HEAD_DROP, CHEST_DROP, LEAST_HEAD_AREA = 0.07, 0.13, 0.35, 0.0045
HEADS_APART_M, HEAP_APART_M = 0.28, 0.36
MOST_SPINES = 96

_BLUR = np.exp(-0.5 * (np.arange(-4, 5) * CELL_M / BLUR_M) ** 2).astype(np.float32)
_AROUND_HEAP = np.ones((9, 9), np.uint8)
_AROUND_CHILD = np.ones((3, 3), np.uint8)
_AROUND_HEAD = np.ones((5, 5), np.uint8)

Place = tuple[float, float]


def find_spines(points: Array, area: Array, expected: list[Place]) -> Array:
    """Rows of x and y. Where a body is `expected`, any surface is enough."""
    cells = np.floor(points[:2] * (1 / CELL_M)).astype(np.intp)
    corner = cells.min(axis=1)
    columns, rows = (cells.max(axis=1) - corner + 1).tolist()
    cell = (cells[1] - corner[1]) * columns + (cells[0] - corner[0])
    # Legs stride and bags hang low, so they count for less.
    weight = area * np.minimum(points[2] * points[2], 0.8)
    plan = np.bincount(cell, weight, rows * columns).astype(np.float32).reshape(rows, columns)
    heap = cv2.sepFilter2D(plan, -1, _BLUR, _BLUR, borderType=cv2.BORDER_CONSTANT)
    height = np.zeros((rows, columns), np.float32)
    np.maximum.at(height.reshape(-1), cell, points[2])

    def places(chosen: Array) -> tuple[Array, Array]:
        best = chosen[np.argsort(-heap.take(chosen), kind="stable")[: 2 * MOST_SPINES]]
        row, column = np.divmod(best, columns)
        return best, ((np.array([column, row]).T + corner + 0.5) * CELL_M).astype(np.float32)

    # A child's head may be very near to a grown-up's arm, and below it.
    highest = np.maximum(cv2.dilate(height, _AROUND_CHILD), LOWEST_HEAD_M)
    np.copyto(highest, cv2.dilate(height, _AROUND_HEAD), where=height > CHILD_M)
    summits, crowns = places(np.flatnonzero((height >= highest) & (heap > LEAST_SUMMIT_M2)))
    peaks = np.flatnonzero(heap >= np.maximum(cv2.dilate(heap, _AROUND_HEAP), LEAST_HEAP_M2))
    spines: list[Place] = []
    _add(spines, _heads(points, area, crowns, height.take(summits)), HEADS_APART_M)
    left, near = corner.tolist()
    for x, y in expected:
        column, row = math.floor(x / CELL_M) - left, math.floor(y / CELL_M) - near
        if 0 <= column < columns and 0 <= row < rows and heap[row, column] > LEAST_HEAP_M2:
            _add(spines, [(x, y)], HEAP_APART_M)
    # Last, because two people who touch and show no heads make one heap between them.
    _add(spines, places(peaks)[1].tolist(), HEAP_APART_M)
    return np.array(spines[:MOST_SPINES], np.float32)


def _add(spines: list[Place], places: list[Place], apart: float) -> None:
    for place in places:
        if all(math.dist(place, other) > apart for other in spines):
            spines.append(place)


def _heads(points: Array, area: Array, crowns: Array, tops: Array) -> list[Place]:
    """The centres of those summits that are heads, and not hands, shoulders or edges."""
    count = len(crowns)
    clear = CLEAR_RADIUS * np.maximum(tops, 1.1)[:, None]
    close = np.abs(points[0] - crowns[:, :1]) < clear
    close &= np.abs(points[1] - crowns[:, 1:]) < clear
    close &= points[2] > (tops * (1 - CHEST_DROP))[:, None]
    summit, point = np.divmod(np.flatnonzero(close), len(area))
    x, y, z = points.take(point, axis=1)
    weight = area.take(point)
    inner = np.hypot(x - crowns[:, 0].take(summit), y - crowns[:, 1].take(summit)) < (
        HEAD_RADIUS / CLEAR_RADIUS * clear
    ).take(summit)
    drop = 1 - z / tops.take(summit)
    head, high = weight * (inner & (drop < HEAD_DROP)), drop < BROW_DROP
    terms = (head, head * x, head * y, weight * (high & ~inner), weight * (inner & ~high))
    sums = np.array([np.bincount(summit, term, count) for term in terms]).T.tolist()
    heads = [
        (size + below, (across / size, away / size))
        for (size, across, away, around, below), top in zip(sums, tops.tolist(), strict=True)
        if size > LEAST_HEAD_AREA * max(top, 1.1) ** 2 and around < 0.3 * size < 0.7 * below
    ]
    return [place for _, place in sorted(heads, reverse=True)]
