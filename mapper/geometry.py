"""Points, outlines and triangles on the floor, in metres. Knows nothing of music."""

import math
from collections.abc import Iterable, Sequence

from wiring.messages import Area

Point = tuple[float, float]
Corners = tuple[Point, Point, Point]  # repetition, periodicity, noise


def points(flat: Sequence[float]) -> list[Point]:
    return list(zip(flat[::2], flat[1::2], strict=False))


def _edges(outline: Sequence[Point]) -> Iterable[tuple[Point, Point]]:
    return zip(outline, [*outline[1:], outline[0]], strict=True)


def inside(point: Point, outline: Sequence[Point]) -> bool:
    x, y = point
    crossings = sum(
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in _edges(outline)
    )
    return crossings % 2 == 1


def reachable(point: Point, areas: Iterable[Area]) -> bool:
    """Whether someone can stand there and be tracked."""
    kinds = {area.kind for area in areas if inside(point, points(area.outline))}
    return "tracked" in kinds and "furniture" not in kinds


def _nearest_on(point: Point, a: Point, b: Point) -> Point:
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy)
    along = min(max(along, 0.0), 1.0)
    return a[0] + along * dx, a[1] + along * dy


def weights(point: Point, corners: Corners) -> tuple[float, float, float]:
    """How much of each corner there is in the nearest point of the triangle. They sum to 1."""
    if not inside(point, corners):
        options = [_nearest_on(point, a, b) for a, b in _edges(corners)]
        point = min(options, key=lambda option: math.dist(option, point))
    (ax, ay), (bx, by), (cx, cy) = ((x - point[0], y - point[1]) for x, y in corners)
    a, b, c = abs(bx * cy - by * cx), abs(cx * ay - cy * ax), abs(ax * by - ay * bx)
    return a / (a + b + c), b / (a + b + c), c / (a + b + c)
