"""The tracker's core: frames in, visitors and gestures out. No clock, file, socket or thread."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from tracker.arms import UNSEEN, measure_arms
from tracker.blobs import Found, find_blobs
from tracker.calibration import Calibration
from tracker.floor import find_floors
from tracker.frames import Frame, Lens
from tracker.geometry import Array, View, thin_out
from tracker.realign import shift
from tracker.room import Room
from tracker.shape import Blob
from tracker.stored import Memory, pack, unpack
from tracker.survey import lead_of, people_in
from tracker.tracks import Track
from wiring.messages import GESTURES_KEPT, Area, Fault, Gesture, Mount, Visitor

FIRST_LOOK_S, LOOK_AGAIN_S, SETTLE_S, LEARN_S = 0.1, 0.5, 3.0, 0.19
# After a longer gap between frames, or one that runs backwards, time starts anew.
LONGEST_GAP_S, USUAL_GAP_S = 10.0, 1 / 30
BLIND_SHARE, FAULT_AFTER_S = 0.005, 1.0
CONVINCING_S, CREEP_M = 1.0, 0.12

COVERED = Fault(
    code="covered",
    sentence="The camera sees nothing. Check that its lens is not covered or in direct sunlight.",
)
NO_FLOOR = Fault(
    code="no_floor",
    sentence="The camera cannot find the floor. Point it so that it sees the floor, or people's "
    "feet and a wall.",
)
MOVED = Fault(
    code="moved",
    sentence="The camera has been moved, so the triangle may be off its tape. Point the camera "
    "back where it was, or recalibrate and set the corners again.",
)


@dataclass(frozen=True)
class Sight:
    """What one frame showed. `gestures` pairs a visitor's id with a gesture new in this frame."""

    visitors: tuple[Visitor, ...] = ()
    gestures: tuple[tuple[int, Gesture], ...] = ()
    mount: Mount | None = None
    areas: tuple[Area, ...] = ()
    faults: tuple[Fault, ...] = ()
    explanations: tuple[str, ...] = ()


def _empty(room: Room, view: View) -> View:
    return replace(view, depth=room.known)


class Tracker:
    def __init__(self, state: bytes | None = None) -> None:
        """Start afresh, or go on from `state()`. A damaged state raises Problem."""
        cv2.setNumThreads(1)
        self._memory = Memory() if state is None else unpack(state)

    def state(self) -> bytes:
        """Everything needed to go on exactly from here: calibration, room and tracks."""
        return pack(self._memory)

    def state_without_pictures(self) -> bytes:
        """Enough for a restart, less the depth images that may show a passer-by."""
        memory, room = self._memory, self._memory.room
        if room:
            room = replace(room, rival=0 * room.rival, rival_age=0 * room.rival_age)
        return pack(replace(memory, room=room, farthest=None))

    def pixel(self, x: float, y: float, z: float) -> tuple[float, float] | None:
        """Column and row of a floor point; None if behind the camera, or with no floor yet."""
        lens, calibration = self._memory.lens, self._memory.calibration
        place = lens and calibration and calibration.pose.project(lens, x, y, z)
        return place[:2] if place else None

    def step(self, frame: Frame) -> Sight:
        memory = self._memory
        dt = self._tick(frame)
        depth, lens = thin_out(frame)
        if np.count_nonzero(depth > 0) < BLIND_SHARE * depth.size:
            return self._blind(dt)
        memory.blind_s = 0.0
        memory.watched_s += dt
        if not memory.room:
            self._first_look(depth, lens, dt)
        if not (memory.room and memory.calibration):
            return self._sight((NO_FLOOR,) * (memory.watched_s > FAULT_AFTER_S))
        view = View(depth, lens, memory.calibration.pose)
        if self._knocked(memory.calibration, memory.room, view, dt):
            for track in memory.crowd.tracks:
                track.motion.predict(dt)
            return self._sight(())
        foreground = memory.room.foreground(depth)
        found = find_blobs(view, foreground, memory.crowd.expected(dt))
        pairs = memory.crowd.follow(found.blobs, view, dt)
        gestures, explanations = self._read_arms(view, found, pairs, dt)
        memory.unlearnt_s += dt
        if memory.unlearnt_s >= LEARN_S:
            self._weigh_rival(memory.calibration, view, foreground)
            self._learn(view, found.mask([blob for t, blob in pairs if t.held], depth.shape))
        return self._sight((), gestures, explanations)

    def _tick(self, frame: Frame) -> float:
        memory = self._memory
        dt = USUAL_GAP_S if memory.t is None else frame.t - memory.t
        if not 0 < dt <= LONGEST_GAP_S:
            dt = USUAL_GAP_S
            for track in memory.crowd.tracks:
                track.interrupt()
            if memory.calibration:
                memory.calibration.check_in_s = 0.0
        if frame.lens != memory.lens:
            self._look_afresh()
        memory.t, memory.lens = float(frame.t), frame.lens
        return float(dt)

    def _blind(self, dt: float) -> Sight:
        memory = self._memory
        memory.blind_s += dt
        if memory.blind_s < FAULT_AFTER_S:
            return self._sight(())
        for track in memory.crowd.tracks:
            track.interrupt()
        return self._sight((COVERED,))

    def _first_look(self, depth: Array, lens: Lens, dt: float) -> None:
        memory = self._memory
        memory.farthest = depth if memory.farthest is None else np.maximum(memory.farthest, depth)
        memory.unlearnt_s += dt
        if memory.unlearnt_s < (FIRST_LOOK_S if memory.watched_s < LOOK_AGAIN_S else LOOK_AGAIN_S):
            return
        farthest, memory.farthest, memory.unlearnt_s = memory.farthest, None, 0.0
        poses = [memory.calibration.pose] if memory.calibration else find_floors(depth, lens)
        if not poses:
            return
        view = View(depth, lens, poses[0])
        people = people_in(view, memory.crowd.tracks)
        memory.room, memory.watched_s = Room.first_seen(view, farthest, people), 0.0
        if not memory.calibration:
            memory.calibration = Calibration.begin(
                View(farthest * ~people, lens, view.pose), *poses[1:]
            )

    def _read_arms(
        self, view: View, found: Found, pairs: list[tuple[Track, Blob]], dt: float
    ) -> tuple[tuple[tuple[int, Gesture], ...], tuple[str, ...]]:
        pairs = [(track, blob) for track, blob in pairs if track.id]
        measured = zip(pairs, measure_arms(view, found, pairs, dt), strict=True)
        lifts = {track.id: both for (track, _), both in measured}
        gestures, explanations = [], []
        for track in self._memory.crowd.tracks:
            gesture, reasons = track.arms.follow(lifts.get(track.id, UNSEEN), dt)
            explanations += [f"visitor {track.id}: {reason}" for reason in reasons]
            if gesture and track.reported:
                gestures.append((track.id, gesture))
                track.who.gesture_count += 1
                track.who.gestures = (*track.who.gestures, gesture)[-GESTURES_KEPT:]
        return tuple(gestures), tuple(explanations)

    def _look_afresh(self) -> None:
        memory = self._memory
        memory.room, memory.farthest, memory.watched_s, memory.unlearnt_s = None, None, 0.0, 0.0

    def _knocked(self, calibration: Calibration, room: Room, view: View, dt: float) -> bool:
        """While true, the frame cannot be trusted, and visitors carry on as they were."""
        calibration.check_in_s -= dt
        jolted = room.jolted(view.depth) and not calibration.in_doubt
        if calibration.stored and (jolted or calibration.check_in_s <= 0):
            calibration.check(view, _empty(room, view))
        # The room follows a slow creep by itself.
        crept = calibration.pose is view.pose or shift(calibration.pose, view.pose) < CREEP_M
        if crept and not (jolted and calibration.lost):
            return calibration.in_doubt
        self._look_afresh()
        for track in self._memory.crowd.tracks:
            track.unsettle()
        return True

    def _weigh_rival(self, calibration: Calibration, view: View, foreground: Array) -> None:
        if not calibration.rival:
            return
        memory = self._memory
        calibration.rival_lead_s += memory.unlearnt_s * lead_of(calibration.rival, view, foreground)
        if calibration.rival_lead_s > CONVINCING_S:
            memory.calibration = Calibration.begin(replace(view, pose=calibration.rival))
            memory.crowd.tracks = []
            self._look_afresh()
        elif calibration.rival_lead_s < -CONVINCING_S:
            calibration.rival = None

    def _learn(self, view: View, visitors: Array) -> None:
        memory = self._memory
        if memory.room and memory.calibration:
            memory.room.learn(view, visitors, memory.unlearnt_s)
            memory.unlearnt_s = 0.0
            if not memory.calibration.stored:
                memory.calibration.gather(view)
                if memory.watched_s >= SETTLE_S:
                    memory.calibration.settle(_empty(memory.room, view), memory.room.roughness)

    def _sight(
        self,
        faults: tuple[Fault, ...],
        gestures: tuple[tuple[int, Gesture], ...] = (),
        explanations: tuple[str, ...] = (),
    ) -> Sight:
        calibration = self._memory.calibration
        if not calibration:
            return Sight(faults=faults)
        visitors = tuple(
            Visitor(
                id=track.id,
                x=round(track.motion.x, 3),
                y=round(track.motion.y, 3),
                height=round(track.top, 2),
                speed=round(min(track.motion.speed, 10.0), 2),
                crouching=track.crouching,
                gesture_count=track.who.gesture_count,
                gestures=track.who.gestures,
            )
            for track in self._memory.crowd.tracks
            if track.reported
        )
        faults += (MOVED,) * calibration.lost
        return Sight(visitors, gestures, calibration.mount, calibration.areas, faults, explanations)
