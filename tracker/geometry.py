"""Pixels, camera axes and floor coordinates. Knows nothing of people or time.

Camera axes are right, down and forward. Floor axes are right, away and up. All in metres.
"""

import base64
import io
import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Annotated, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

from tracker.frames import Frame, Lens

# At this focal length a pixel covers 3 cm at 4.5 m: enough for a child's arm, and quick.
FOCAL_PX = 140
# Drivers leave a blank margin of up to this many of those pixels.
MARGIN_PX = 6
# Steeper than this, "away" is towards the top of the image.
STRAIGHT_DOWN = 0.985


def _to_text(array: NDArray[Any]) -> str:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()


def _from_text(text: str) -> Any:
    return np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False)


Array = Annotated[NDArray[Any], PlainValidator(_from_text), PlainSerializer(_to_text)]
Point = tuple[float, float, float]


def thin_out(frame: Frame) -> tuple[Array, Lens]:
    """Every few pixels of a frame, in metres, and the lens that would have taken them."""
    lens = frame.lens
    step = max(1, min(round(lens.fx / FOCAL_PX), lens.height // 60))
    first = step // 2
    depth = frame.depth[first::step, first::step] * np.float32(lens.unit_m)
    centre = (lens.cx - first) / step, (lens.cy - first) / step
    return depth, Lens(depth.shape[1], depth.shape[0], lens.fx / step, lens.fy / step, *centre, 1.0)


@lru_cache(maxsize=4)
def rays(lens: Lens) -> Array:
    """For each pixel, the point in camera axes at a depth of one metre."""
    u, v = np.meshgrid(np.arange(lens.width), np.arange(lens.height))
    across, down = (u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy
    return np.dstack([across, down, np.ones(u.shape)]).astype(np.float32)


def slack(depth: Array) -> Array:
    """How far two readings of one surface may differ. The error grows with the square of depth."""
    return 0.04 + 0.005 * depth * depth


@dataclass(frozen=True)
class Pose:
    """`axes` has the floor's axes as rows, in camera axes; `eye` is the camera, in floor axes."""

    axes: tuple[Point, Point, Point]
    eye: Point

    @classmethod
    def of(cls, axes: Array, eye: Array) -> "Pose":
        right, away, up = map(tuple, axes.tolist())
        return cls((right, away, up), tuple(eye.tolist()))

    @classmethod
    def above(cls, up: Array, height: float) -> "Pose":
        ahead = [0, 0, 1] if abs(up[2]) < STRAIGHT_DOWN else [0, -1, 0]
        across = np.cross(ahead, up)
        right = across / np.linalg.norm(across)
        return cls.of(np.array([right, np.cross(up, right), up]), np.array([0, 0, height]))

    @property
    def pitch(self) -> float:
        return math.degrees(math.asin(max(-1.0, min(1.0, -self.axes[2][2]))))

    @property
    def roll(self) -> float:
        x, y, z = self.axes[2]
        return math.degrees(math.atan2(-x, -y)) if abs(z) < STRAIGHT_DOWN else 0.0

    def to_floor(self, points: Array) -> Array:
        return np.asarray(points @ np.array(self.axes).T + self.eye)

    def to_camera(self, points: Array) -> Array:
        return np.asarray((points - self.eye) @ np.array(self.axes))

    def project(self, lens: Lens, x: float, y: float, z: float) -> Point | None:
        """Column, row and depth of a floor point; None if it is behind the camera."""
        (a, b, c), (d, e, f), (g, h, i) = self.axes
        x, y, z = x - self.eye[0], y - self.eye[1], z - self.eye[2]
        depth = c * x + f * y + i * z
        if depth < 0.05:
            return None
        across, down = a * x + d * y + g * z, b * x + e * y + h * z
        return lens.cx + lens.fx * across / depth, lens.cy + lens.fy * down / depth, depth


@lru_cache(maxsize=4)
def floor_rays(lens: Lens, pose: Pose) -> Array:
    """The same rays in floor axes: rows of x, y and z, with a column for each pixel."""
    return np.ascontiguousarray(np.array(pose.axes) @ rays(lens).reshape(-1, 3).T, np.float32)


class Spot(Enum):
    OUTSIDE = auto()
    HIDDEN = auto()
    IN_VIEW = auto()


@dataclass(frozen=True)
class View:
    """One thinned frame, and where it was taken from."""

    depth: Array
    lens: Lens
    pose: Pose

    @cached_property
    def _window(self) -> tuple[int, int, int, int]:
        left, top, width, height = cv2.boundingRect((self.depth > 0).view(np.uint8))
        right = max(left + width, self.lens.width - MARGIN_PX)
        bottom = max(top + height, self.lens.height - MARGIN_PX)
        return min(left, MARGIN_PX), min(top, MARGIN_PX), right - 1, bottom - 1

    def beyond(self, x: float, y: float, z: float) -> float | None:
        """How far past this point the camera sees: infinite with no reading, None out of view."""
        left, top, right, bottom = self._window
        pixel = self.pose.project(self.lens, x, y, z)
        if pixel is None or not (left <= pixel[0] <= right and top <= pixel[1] <= bottom):
            return None
        reading: float = self.depth.item(int(pixel[1] + 0.5), int(pixel[0] + 0.5))
        return reading - pixel[2] if reading else math.inf

    def look(self, x: float, y: float, z: float, clearance: float = 0.35) -> Spot:
        """Would something at this point be seen? What hides it is `clearance` nearer, or more."""
        beyond = self.beyond(x, y, z)
        return (
            Spot.OUTSIDE if beyond is None else Spot.HIDDEN if beyond < -clearance else Spot.IN_VIEW
        )

    def points(self, pixels: Array) -> Array:
        """Rows of floor x, y and z for pixels, which are counted row by row."""
        points = floor_rays(self.lens, self.pose).take(pixels, axis=1) * self.depth.take(pixels)
        return np.asarray(points + np.array(self.pose.eye, np.float32)[:, None])
