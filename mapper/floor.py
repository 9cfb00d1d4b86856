"""Lays the triangle on the floor, and turns a position into a point in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from mapper.fit import fit
from mapper.geometry import Corners, Point, inside, weights
from wiring.messages import Area, Fault, Triangle
from wiring.settings.room import Floor

# Feet are not placed to the centimetre, so this share beside each edge counts as the edge.
EDGE = 0.05
WIDEST_PAN = 0.8

OTHER_CALIBRATION = Fault(
    code="other_calibration",
    sentence="The triangle and masks were set before the camera last found the floor, so a fitted "
    "triangle is playing instead. Set them again in the console, or reset them.",
)
NO_ROOM = Fault(
    code="no_room",
    sentence="The camera sees too little free floor for a triangle. Clear the floor, "
    "remove a mask, or point the camera at more of the room.",
)


@dataclass(frozen=True)
class Layout:
    corners: Corners
    masks: Sequence[Sequence[Point]]
    fitted: bool
    faults: tuple[Fault, ...]

    def masked(self, spot: Point) -> bool:
        return any(inside(spot, mask) for mask in self.masks)

    def point(self, spot: Point) -> tuple[float, float]:
        """Entropy rate and redundancy, as shares of log2 N."""
        kept = [max(weight - EDGE, 0.0) for weight in weights(spot, self.corners)]
        return kept[2] / sum(kept), kept[1] / sum(kept)

    def pan(self, spot: Point) -> float:
        """Someone who faces the camera has its right on their left."""
        low, _, high = sorted(x for x, _ in self.corners)
        return WIDEST_PAN * min(max((low + high - 2 * spot[0]) / (high - low), -1.0), 1.0)

    def entry(self) -> Triangle:
        flat = tuple(value for corner in self.corners for value in corner)
        return Triangle(fitted=self.fitted, corners=flat)


def _without_a_camera(floor: Floor) -> Corners:
    (left, top), (right, bottom) = floor.tuio_area

    def at(across: float, down: float) -> Point:
        return left + across * (right - left), top + down * (bottom - top)

    return at(0.5, 0.9), at(0.9, 0.1), at(0.1, 0.1)


def lay_out(floor: Floor, calibration: str, areas: Sequence[Area]) -> Layout:
    faults: tuple[Fault, ...] = ()
    if (
        calibration
        and floor.calibration not in ("", calibration)
        and (floor.corners or floor.masks)
    ):
        floor, faults = Floor(tuio_area=floor.tuio_area), (OTHER_CALIBRATION,)
    corners = floor.corners or (fit(areas, floor.masks) if areas else None)
    if areas and not corners:
        faults += (NO_ROOM,)
    return Layout(corners or _without_a_camera(floor), floor.masks, not floor.corners, faults)
