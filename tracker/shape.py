"""Judges one blob from its sums: where it stands, and how like a person it is."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tracker.geometry import Spot, View

SHORTEST_M, TALLEST_M = 0.88, 2.25
# From the skin that the camera sees to the spine, as a share of height.
HALF_THICKNESS = 0.055
# The surface that a body shows from the side and from above, over its height squared.
SIDE_AREA, TOP_AREA = 0.17, 0.04


class Band(NamedTuple):
    """Sums over a level slice of a blob, each weighted by area. `along` is the line of sight."""

    area: float
    across: float
    along: float
    across_squared: float
    along_squared: float

    @property
    def width(self) -> float:
        return self._extent(self.across, self.across_squared)

    @property
    def length(self) -> float:
        return self._extent(self.along, self.along_squared)

    def _extent(self, total: float, squares: float) -> float:
        """Of an even strip with the same spread."""
        area = self.area
        return math.sqrt(max(12 * (squares / area - (total / area) ** 2), 0)) if area else 0.0


@dataclass(slots=True)
class Blob:
    index: int
    x: float
    y: float
    right: tuple[float, float]  # the way across the line of sight
    top: float
    fullness: float  # its surface, as a share of what a body of that height would show
    top_seen: Spot = Spot.IN_VIEW  # otherwise the body may go on above `top`
    headed: bool = False  # there is something the size of a head on something wider
    top_is_true: bool = False  # it is the top of the body, and not of the part that shows
    personlike: bool = False
    surely_a_person: bool = False  # enough for something that was not seen to arrive

    def beside(self, view: View, aside: float, z: float) -> tuple[float, float]:
        """How far past the blob the camera sees on either side. Out of view counts as hidden."""
        dx, dy = aside * self.right[0], aside * self.right[1]
        one, other = (
            view.beyond(self.x - dx, self.y - dy, z),
            view.beyond(self.x + dx, self.y + dy, z),
        )
        return -math.inf if one is None else one, -math.inf if other is None else other


def judge(view: View, index: int, spine: list[float], top: float, bands: list[list[float]]) -> Blob:
    """`spine` is x, y, and the sine and cosine of its bearing; `bands` go from the head down."""
    x, y, sin, cos = spine
    head, neck, chest, legs = map(Band._make, bands)
    eye = view.pose.eye
    rise = math.atan2(eye[2] - 0.7 * top, math.hypot(x - eye[0], y - eye[1]))
    side_on, from_above = math.cos(rise), abs(math.sin(rise))
    upper = head.area + neck.area + chest.area
    expected = max(top, 1) ** 2 * (SIDE_AREA * side_on + TOP_AREA * from_above)
    fullness = (upper + legs.area) / expected
    across = (head.across + neck.across + chest.across) / (upper or 1)
    along = (head.along + neck.along + chest.along) / (upper or 1) + HALF_THICKNESS * top * side_on
    head_width = head.width
    if 0 < head_width < 0.3:
        # A trunk that is partly hidden seems to stand aside; a head does so far less.
        across += (head.across / head.area - across) * min(1.0, max(0.5, 1.5 - fullness))
    x, y = x + across * cos + along * sin, y - across * sin + along * cos
    blob = Blob(index, x, y, (cos, -sin), top, fullness, view.look(x, y, top + 0.06, 0.45))

    chest_length = chest.length
    chest_width = max(chest.width, from_above * chest_length)
    narrow = 0.045 * top < head_width < 0.3 and head.length < 0.45 and head.area < 0.055
    # A head that shows over someone's shoulder has no chest under it.
    # Under a waving hand there is no chest either, but nothing that could hide one.
    screened = fullness < 0.3 and view.look(x, y, 0.5 * top, 0.2) is not Spot.IN_VIEW
    peeping = screened and head_width > 0.08 * top
    necked = head_width < 0.9 * chest_width and (head_width < 0.2 or neck.width < 0.9 * chest_width)
    # In profile, a child's head is as wide as their chest.
    child = top < 1.4 and fullness > 0.45 and 0.1 < head_width < 0.2 and head.length < 0.25
    blob.headed = (
        narrow
        and (screened or fullness > 0.12)
        and (peeping or child or (necked and chest_width < 0.85))
    )
    blob.top_is_true = _top_is_true(view, blob)
    if not SHORTEST_M < top < TALLEST_M or fullness < (0.08 if peeping and top > 1.35 else 0.15):
        return blob
    if blob.top_seen is Spot.OUTSIDE:
        # With no head to go by, a trunk differs from a wall or a door in size, and stands free.
        sized = 0.3 < fullness < 1.5 and 0.17 < chest_width < 0.7 and chest_length < 0.55
        blob.personlike = sized and not any(
            -0.3 < m < 0.3 for m in blob.beside(view, 0.42, 0.75 * top)
        )
    elif blob.headed:
        # Chairs and clutter are a child's size, so more of a child must show, and a neck.
        small = top > 0.98 and fullness > 0.6 and neck.width < 0.85 * chest_width
        whole = blob.top_is_true and 0.45 < fullness < 1.6 and (top > 1.35 or small)
        skull = 0.055 * top < head_width < min(0.75 * chest_width, 0.25) and head.length < 0.33
        # A head has air beside it. The odd corner of a cabinet that the room lacks has none.
        air = [not -0.35 < past < 0.1 for past in blob.beside(view, 0.2, 0.94 * top)]
        blob.personlike = any(air)
        blob.surely_a_person = all(air) and whole and skull and 0.16 < chest_width / top < 0.42
    return blob


def _top_is_true(view: View, blob: Blob) -> bool:
    if blob.top_seen is not Spot.IN_VIEW or not (blob.headed or blob.fullness > 0.6):
        return False
    # An arm beside something nearer looks like a head, while the real one is hidden higher up.
    whole = blob.headed and blob.fullness > 0.75
    return whole or min(blob.beside(view, 0.17, blob.top + 0.1)) > -0.3
