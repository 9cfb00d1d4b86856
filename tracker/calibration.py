"""Keeps floor coordinates true: finds them, settles them, and holds them through knocks."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np

from tracker.areas import find_areas
from tracker.floor import find_floors, find_soles
from tracker.geometry import Array, Pose, View
from tracker.realign import StoredRoom, shift
from wiring.messages import Area, Mount

CHECK_S, RECHECK_S = 3.0, 0.25
# A smaller shift is noise. A real one also fits better, by this share of the view.
LEAST_SHIFT_M, LEAST_GAIN, CLEAR_GAIN = 0.06, 0.01, 0.08
MOST_BEYOND = 0.04
SAME_FLOOR_DEGREES, SOLES_EACH = 15, 60


@dataclass
class Calibration:
    id: str
    pose: Pose
    areas: tuple[Area, ...]
    # A wall seen square on looks like a floor seen from above, until someone stands in view.
    rival: Pose | None = None
    rival_lead_s: float = 0.0
    feet: Array = field(default_factory=lambda: np.zeros((0, 3)))
    stored: StoredRoom | None = None  # None until the room has settled
    check_in_s: float = CHECK_S
    in_doubt: bool = False  # the camera seemed to have moved, and a second look is due
    lost: bool = False

    @classmethod
    def begin(cls, room: View, rival: Pose | None = None) -> "Calibration":
        """`room` is a first view, without the people who could be told from it."""
        name = hashlib.sha256(repr(room.pose).encode()).hexdigest()[:12]
        return cls(name, room.pose, find_areas(room), rival)

    @property
    def mount(self) -> Mount:
        pitch, roll = round(self.pose.pitch, 2), round(self.pose.roll, 2)
        return Mount(calibration=self.id, height=round(self.pose.eye[2], 3), pitch=pitch, roll=roll)

    def gather(self, view: View) -> None:
        """Keep a few soles of each frame: a polished floor may give nothing else to go by."""
        soles = find_soles(view.depth, view.lens)
        self.feet = np.vstack([self.feet, soles[:: len(soles) // SOLES_EACH + 1]])

    def settle(self, room: View, roughness: float) -> None:
        """Fit once more, now that the room has been averaged and walkers have left it."""
        poses = find_floors(room.depth, room.lens, self.feet)
        same = (pose for pose in poses if abs(pose.pitch - self.pose.pitch) < SAME_FLOOR_DEGREES)
        self.pose, self.feet = next(same, self.pose), np.zeros((0, 3))
        self.areas = find_areas(replace(room, pose=self.pose))
        self.stored = StoredRoom(room.depth, room.lens, self.pose, roughness)

    def check(self, view: View, room: View) -> None:
        """Compare a view, and the room as it now is, with the stored room. May change the pose."""
        stored, second_look = self.stored, self.in_doubt
        assert stored
        self.check_in_s, self.in_doubt = CHECK_S, False
        if self.lost:
            self._find_again(stored, view)
            return
        now = stored.judge(view)
        fit = stored.search(view) if second_look or not stored.knows(now) else stored.nudge(view)
        moved = shift(fit.pose, self.pose) > LEAST_SHIFT_M and fit.merit > now.merit + LEAST_GAIN
        # A crowd can hide the walls from the view, but not from the room.
        walls_gone = not stored.knows(now) and not stored.knows(stored.judge(room))
        if not (moved or walls_gone or now.beyond > MOST_BEYOND):
            return
        if not second_look:
            self.check_in_s, self.in_doubt = RECHECK_S, True
        elif moved and stored.knows(fit):
            self.pose = fit.pose
        elif stored.knows(now):
            # The camera is where it was, and something large has been taken away.
            self.stored = StoredRoom(room.depth, room.lens, self.pose, stored.roughness)
        elif (
            walls_gone
            or max(now.beyond, fit.beyond) > MOST_BEYOND
            or fit.merit > now.merit + CLEAR_GAIN
        ):
            self.lost = True
            self._find_again(stored, view)

    def _find_again(self, stored: StoredRoom, view: View) -> None:
        fit = stored.search(replace(view, pose=stored.pose))
        if stored.knows(fit) and fit.beyond <= MOST_BEYOND:
            self.pose, self.lost = fit.pose, False
            return
        floors = find_floors(view.depth, view.lens)
        if floors and all(shift(floor, self.pose) > 2 * LEAST_SHIFT_M for floor in floors):
            self.pose = floors[0]
