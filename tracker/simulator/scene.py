"""A room, a camera and all that happens in front of it. Knows nothing of pixels."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from tracker.frames import Lens
from tracker.simulator.optics import Box, Mount
from tracker.simulator.person import Person
from tracker.simulator.script import Place, Thing

KINECT_FOCUS = 571 / 640
BEHIND_M = 0.3


@dataclass
class Scene:
    """`room` is its width, the distance to the far wall, and its height."""

    seconds: float = 20.0
    mount: Mount = field(default_factory=Mount)
    size: tuple[int, int] = (320, 240)
    fps: float = 30.0
    seed: int = 1
    room: tuple[float, float, float] = (7.0, 6.5, 3.2)
    shiny: bool = False

    def __post_init__(self) -> None:
        self.people: list[Person] = []
        self.things: list[Thing] = []
        self._knocks: list[tuple[float, dict[str, float]]] = []
        self._covers: list[tuple[float, float]] = []

    def person(self, place: Place, **traits: Any) -> Person:
        """`traits` are those of Person. Ids count from 1."""
        self.people.append(Person(len(self.people) + 1, place, **traits))
        return self.people[-1]

    def box(self, place: Place, size: tuple[float, float, float], enters: float = 0.0) -> Thing:
        self.things.append(Thing(place, size, enters))
        return self.things[-1]

    def door(self, hinge: Place) -> Thing:
        """Shut, it runs to the right of its hinge. A negative swing opens it to the camera."""
        self.things.append(Thing(hinge, (0.9, 0.05, 2.05), 0.0, hinged=True))
        return self.things[-1]

    def knock(self, at: float, **changes: float) -> None:
        """Add to the mount's height, pitch, roll or yaw."""
        self._knocks.append((at, changes))

    def cover(self, at: float, seconds: float = math.inf) -> None:
        self._covers.append((at, at + seconds))

    @property
    def lens(self) -> Lens:
        width, height = self.size
        focus = KINECT_FOCUS * width
        return Lens(width, height, focus, focus, (width - 1) / 2, (height - 1) / 2)

    @property
    def walls(self) -> Box:
        width, depth, height = self.room
        # A camera that looks down sees behind itself too.
        behind = depth if self.mount.pitch > 60 else BEHIND_M
        ceiling = max(height, self.mount.height + 0.1)
        return Box((0, 0), 0, (-width / 2, -behind, 0), (width / 2, depth, ceiling))

    def mount_at(self, t: float) -> Mount:
        mount = self.mount
        for at, changes in self._knocks:
            if at <= t:
                mount = replace(mount, **{k: getattr(mount, k) + by for k, by in changes.items()})
        return mount

    def covered(self, t: float) -> bool:
        return any(start <= t < end for start, end in self._covers)
