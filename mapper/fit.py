"""Fits the triangle to where people can stand and be tracked. Knows nothing of visitors."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from mapper.geometry import Corners, Point, points
from wiring.messages import Area

Grid = NDArray[np.uint8]

CELL_M = 0.05
REACH_M = 10.0
# Room for a body at a corner, less of it if the floor is cramped.
CLEARANCES_M = (0.3, 0.15, 0.05)
CANDIDATES = 48
SMALLEST_M2 = 0.3
# Points spread evenly over a triangle, as weights of its corners.
PROBES = np.array([(a, b, 7 - a - b) for a in range(8) for b in range(8 - a)]) / 7


def _free(areas: Sequence[Area], masks: Sequence[Sequence[Point]]) -> Grid:
    grid = np.zeros((round(2 * REACH_M / CELL_M),) * 2, np.uint8)
    outlines = [
        (area.kind == "tracked", points(area.outline)) for area in areas if area.kind != "gestures"
    ]
    outlines += [(False, list(mask)) for mask in masks]
    for free, outline in sorted(outlines, reverse=True):  # obstacles are drawn last
        cells = np.rint((np.array(outline) + REACH_M) / CELL_M).astype(np.int32)
        cv2.fillPoly(grid, [cells], int(free))
    return grid


def _best(free: Grid, standing: Grid) -> tuple[float, NDArray[np.float64]]:
    """The area and corners, in cells, of a large, even triangle with little in its way."""
    outlines, _ = cv2.findContours(standing, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    # One piece of floor, so that a visitor can walk from corner to corner.
    rim = max(outlines, key=cv2.contourArea, default=np.zeros((0, 1, 2), np.int32))[:, 0]
    if len(rim) < 3:
        return 0.0, np.zeros((3, 2))
    hull = cv2.approxPolyDP(cv2.convexHull(rim), 2, True)[:, 0]
    spots = np.vstack([hull[:16], rim[:: len(rim) // CANDIDATES + 1]]).astype(float)
    trios = spots[np.array(list(combinations(range(len(spots)), 3)))]
    sides = trios - np.roll(trios, 1, axis=1)
    area = np.abs(sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]) / 2
    evenness = 4 * np.sqrt(3) * area / (np.square(sides).sum(axis=(1, 2)) + 1)
    probes = np.rint(PROBES @ trios).astype(int)
    clear = free[probes[..., 1], probes[..., 0]].mean(axis=1)
    best = int(np.argmax(area * evenness * clear**4))
    return float(area[best]), trios[best]


def fit(areas: Sequence[Area], masks: Sequence[Sequence[Point]] = ()) -> Corners | None:
    """Repetition lies nearest the camera; periodicity is to the left of someone who faces it."""
    free = _free(areas, masks)
    room = cv2.distanceTransform(free, cv2.DIST_L2, 5) * CELL_M
    for clearance in CLEARANCES_M:
        area, cells = _best(free, (room > clearance).astype(np.uint8))
        if area * CELL_M**2 >= SMALLEST_M2:
            spots = [(round(x, 2), round(y, 2)) for x, y in (cells * CELL_M - REACH_M).tolist()]
            near, *far = sorted(spots, key=lambda spot: spot[1])
            return near, max(far), min(far)
    return None
