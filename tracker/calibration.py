"""Keeps floor coordinates true: finds them, settles them, and holds them through knocks."""

import hashlib
from dataclasses import dataclass

from tracker.areas import find_areas
from tracker.floor import find_floors
from tracker.geometry import Pose, View
from tracker.realign import StoredRoom, shift
from wiring.messages import Area, Mount

CHECK_S, RECHECK_S, SEARCH_AGAIN_S = 3.0, 0.2, 10.0
# A smaller shift is noise. A real one also fits better by this share of the view.
LEAST_SHIFT_M, LEAST_GAIN = 0.05, 0.02
MOST_BEYOND, LEAST_AGREEING = 0.06, 0.15
SAME_FLOOR_M = 0.4


@dataclass
class Calibration:
    id: str
    pose: Pose
    areas: tuple[Area, ...]
    stored: StoredRoom | None = None  # None until the room has settled
    check_in_s: float = CHECK_S
    doubts: int = 0  # checks in a row at which the camera seemed to have moved
    lost: bool = False

    @classmethod
    def begin(cls, room: View) -> "Calibration":
        """`room` is a first view, without the people who could be told from it."""
        name = hashlib.sha256(repr(room.pose).encode()).hexdigest()[:12]
        return cls(name, room.pose, find_areas(room))

    @property
    def mount(self) -> Mount:
        pitch, roll = round(self.pose.pitch, 2), round(self.pose.roll, 2)
        return Mount(calibration=self.id, height=round(self.pose.eye[2], 3), pitch=pitch, roll=roll)

    def settle(self, room: View) -> None:
        """Fit once more, now that the room has been averaged and walkers have left it."""
        poses = find_floors(room.depth, room.lens)
        self.pose = next((p for p in poses if shift(p, self.pose) < SAME_FLOOR_M), self.pose)
        self.areas = find_areas(View(room.depth, room.lens, self.pose))
        self.stored = StoredRoom(room.depth, room.lens, self.pose)

    def check(self, view: View, room: View) -> bool:
        """Compare a view with the stored room. True if the pose has changed."""
        assert self.stored
        now, fit = self.stored.judge(view), self.stored.nudge(view)
        if fit.beyond > MOST_BEYOND and self.doubts:
            fit = self.stored.search(view)
        moved = shift(fit.pose, self.pose) > LEAST_SHIFT_M and fit.merit > now.merit + LEAST_GAIN
        self.check_in_s = CHECK_S
        if not moved and now.beyond <= MOST_BEYOND:
            self.doubts, self.lost = 0, self.lost and now.agrees < 0.5
            return False
        self.doubts += 1
        if self.doubts < 2:
            self.check_in_s = RECHECK_S
            return False
        if moved and fit.beyond <= MOST_BEYOND and fit.agrees > LEAST_AGREEING:
            self.pose, self.doubts, self.lost = fit.pose, 0, False
            return True
        self.check_in_s, self.lost = SEARCH_AGAIN_S, True
        return False
