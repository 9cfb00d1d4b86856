"""Outlines on the floor: where people are tracked, gestures are read and furniture stands."""

import cv2
import numpy as np

from tracker.frames import Lens
from tracker.geometry import Array, View
from wiring.messages import Area

CELL_M, HALF_M = 0.05, 7.0
CELLS = round(2 * HALF_M / CELL_M)
NEAREST_M, TRACKED_M, GESTURES_M = 0.8, 5.5, 4.5
# What must be in view of an adult, as (metres sideways, metres up): the trunk; the arms too.
TRUNK = [(-0.15, 0.9), (0.15, 0.9), (0.0, 1.3)]
ARMS = [(-0.7, 1.4), (0.7, 1.4), (0.0, 0.9), (0.0, 1.75)]
FURNITURE_M = (0.25, 1.9)
MOST_PIECES, MOST_CORNERS, LEAST_PIECE_M2 = 22, 64, 0.03


def find_areas(room: View) -> tuple[Area, ...]:
    """`room` is a view with nobody in it."""
    x, y, z = room.points(np.flatnonzero(room.depth))
    cells = np.floor((np.array([y, x]) + HALF_M) / CELL_M).astype(int)
    solid = (z > FURNITURE_M[0]) & (z < FURNITURE_M[1]) & ((cells >= 0) & (cells < CELLS)).all(0)
    plan = np.zeros((CELLS, CELLS), np.uint8)
    plan[tuple(cells[:, solid])] = 1
    tracked = _in_view(room, TRUNK, TRACKED_M)
    within = np.zeros_like(plan)
    # Only what stands within the tracked outline, or at its edge, is in anybody's way.
    outlines = cv2.findContours(tracked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(within, outlines, -1, 1, cv2.FILLED)
    furniture = _grown(within, 5) & _grown(_grown(plan, 5, cv2.MORPH_CLOSE), 3)
    return (
        *[Area(kind="tracked", outline=line) for line in _outlines(tracked, 1)],
        *[
            Area(kind="gestures", outline=line)
            for line in _outlines(tracked & _in_view(room, ARMS, GESTURES_M), 1)
        ],
        *[Area(kind="furniture", outline=line) for line in _outlines(furniture, MOST_PIECES)],
    )


def _grown(cells: Array, size: int, how: int = cv2.MORPH_DILATE) -> Array:
    return cv2.morphologyEx(cells, how, np.ones((size, size), np.uint8))


def _in_view(room: View, body: list[tuple[float, float]], range_m: float) -> Array:
    """The cells in which all those points of a body would be seen."""
    steps = (np.arange(CELLS, dtype=np.float32) + 0.5) * CELL_M - HALF_M
    x, y = np.meshgrid(steps, steps)
    away = np.hypot(x, y)
    good = away < range_m
    x, y, away = x[good], y[good], away[good]
    seen = np.ones(len(x), bool)
    for aside, up in body:
        points = np.array([x + aside * y / away, y - aside * x / away, np.full_like(x, up)]).T
        seen &= _unblocked(room.depth, room.lens, room.pose.to_camera(points))
    good[good] = seen
    return _grown(good.view(np.uint8), 5, cv2.MORPH_OPEN)


def _unblocked(room: Array, lens: Lens, points: Array) -> Array:
    depth = np.maximum(points[:, 2], 0.01)
    u = np.rint(lens.cx + lens.fx * points[:, 0] / depth).astype(int)
    v = np.rint(lens.cy + lens.fy * points[:, 1] / depth).astype(int)
    inside = (depth > NEAREST_M) & (u >= 0) & (u < lens.width) & (v >= 0) & (v < lens.height)
    # A hole in the readings is no window in a wall.
    nearest = cv2.erode(np.where(room > 0, room, 100).astype(np.float32), np.ones((3, 3), np.uint8))
    return np.asarray(inside & (nearest[v * inside, u * inside] > depth + 0.2))


def _outlines(cells: Array, most: int) -> list[tuple[float, ...]]:
    contours = cv2.findContours(cells, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    outlines = []
    for contour in sorted(contours, key=cv2.contourArea, reverse=True)[:most]:
        tolerance = 1.0
        while len(corners := cv2.approxPolyDP(contour, tolerance, closed=True)) > MOST_CORNERS:
            tolerance *= 1.5
        if len(corners) >= 3 and cv2.contourArea(corners) * CELL_M**2 >= LEAST_PIECE_M2:
            outlines.append(tuple(np.round((corners + 0.5) * CELL_M - HALF_M, 3).ravel().tolist()))
    return outlines
