"""Settings for the camera and the floor."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from wiring.messages import Metres
from wiring.settings.section import Section, setting

Point = tuple[Metres, Metres]
Outline = Annotated[tuple[Point, ...], Field(min_length=3, max_length=64)]
Source = Annotated[str, AfterValidator(lambda name: "none" if name.lower() == "none" else name)]

SMALLEST_M2 = 0.1


class Camera(Section):
    """Where depth comes from."""

    source: Source = setting(
        "",
        "kinect, openni, realsense, simulator[:SCENE], none, or the path of a recording; "
        "empty takes the camera that is plugged in",
    )
    name: Annotated[str, Field(max_length=40)] = setting(
        "", "Tells this camera from others that feed the same mapper"
    )
    speed: float = setting(1.0, "How fast a recording is replayed", 0.05, 20, "times")
    loop: bool = setting(False, "Replay a recording again when it ends")
    start: float = setting(0.0, "Where in a recording the replay begins", 0, 86400, "seconds")


class Floor(Section):
    """The triangle on the floor. The origin is below the camera; x runs right and y away."""

    repetition: Point | None = setting(
        None,
        "The one-note corner, as [x, y]; with no corners the triangle is fitted",
        unit="metres",
    )
    periodicity: Point | None = setting(None, "The strict-loop corner, as [x, y]", unit="metres")
    noise: Point | None = setting(None, "The all-surprise corner, as [x, y]", unit="metres")
    masks: Annotated[tuple[Outline, ...], Field(max_length=32)] = setting(
        (), "Areas where nobody sounds, each a list of [x, y]", unit="metres"
    )
    tuio_area: tuple[Point, Point] = setting(
        ((-3.0, 6.0), (3.0, 0.0)),
        "Where TUIO's (0, 0) and (1, 1) lie on the floor, as [[x, y], [x, y]]",
        unit="metres",
    )
    calibration: str = setting(
        "", "The calibration that corners and masks were measured in; empty means any"
    )

    @property
    def corners(self) -> tuple[Point, Point, Point] | None:
        if self.repetition and self.periodicity and self.noise:
            return self.repetition, self.periodicity, self.noise
        return None

    @model_validator(mode="after")
    def _is_a_triangle(self) -> Self:
        (left, top), (right, bottom) = self.tuio_area
        if abs((right - left) * (bottom - top)) < 1:
            raise ValueError("needs a tuio_area of at least 1 square metre")
        if self.corners:
            (ax, ay), (bx, by), (cx, cy) = self.corners
            if abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2 < SMALLEST_M2:
                raise ValueError(f"needs corners that enclose at least {SMALLEST_M2} square metres")
        elif self.repetition or self.periodicity or self.noise:
            raise ValueError("needs all three of repetition, periodicity and noise, or none")
        return self
