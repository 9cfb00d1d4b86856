"""Turns arm movements into gestures. Knows nothing of pixels or sockets."""

from dataclasses import dataclass, field
from enum import StrEnum

from wiring.messages import Gesture


class Move(StrEnum):
    OUT = "went out"
    IN = "came in"
    STILL = "kept still"


# By the left arm, then the right.
GESTURES = {
    (Move.OUT, Move.STILL): Gesture.DOUBLE_TEMPO,
    (Move.IN, Move.STILL): Gesture.HALVE_TEMPO,
    (Move.STILL, Move.OUT): Gesture.TRIPLE_TEMPO,
    (Move.STILL, Move.IN): Gesture.THIRD_TEMPO,
    (Move.OUT, Move.IN): Gesture.OFF_BEAT,
    (Move.IN, Move.OUT): Gesture.OFF_BEAT,
    (Move.OUT, Move.OUT): Gesture.CHANGE_INSTRUMENT,
    (Move.IN, Move.IN): Gesture.RESET_TEMPO,
}
SIDES = ("left", "right")

# An arm's lift is 0 hanging down and 1 stretched sideways. Only the middle of a swing is timed.
IN_BELOW, OUT_ABOVE = 0.33, 0.66
QUICK_S = 0.36
# Nobody moves two arms at quite the same instant.
TOGETHER_S = 0.15
# An arm that has only just been seen, or has only just arrived, is not yet at rest.
REST_S, STAY_S = 0.2, 0.09


@dataclass(slots=True)
class Arm:
    out: bool | None = None  # None until it has been seen in or out
    rested_s: float = 0.0
    swing_s: float = 0.0  # since it was last in or out
    unseen_s: float = 0.0
    move: Move = Move.STILL  # a quick one, waiting for the other arm
    waited_s: float = 0.0

    def follow(self, lift: float | None, dt: float) -> str:
        """Returns why a movement does not count, if one has just ended that does not."""
        self.waited_s += dt
        if lift is None or IN_BELOW <= lift <= OUT_ABOVE:
            self.swing_s += dt
            self.unseen_s += dt * (lift is None)
            return ""
        out, swing_s, unseen_s = lift > OUT_ABOVE, self.swing_s, self.unseen_s
        self.swing_s = self.unseen_s = 0.0
        if out == self.out:
            self.rested_s += dt
            return ""
        was, rested_s, self.out, self.rested_s = self.out, self.rested_s, out, dt
        move, waiting, self.move = Move.OUT if out else Move.IN, self.move, Move.STILL
        if was is None:
            return ""
        if unseen_s > QUICK_S / 2:
            return f"{move} unseen: it was hidden, out of view or pointing elsewhere"
        if swing_s > QUICK_S:
            return f"{move} too slowly: {swing_s:.2f} s for the middle third, limit {QUICK_S} s"
        if waiting is not Move.STILL or rested_s < REST_S:
            return f"{move} without resting first"
        self.move, self.waited_s = move, 0.0
        return ""


@dataclass(slots=True)
class Arms:
    left: Arm = field(default_factory=Arm)
    right: Arm = field(default_factory=Arm)
    turn: float = 0.0  # of the shoulders, in radians from square to the camera

    def follow(
        self, lifts: tuple[float | None, float | None], dt: float
    ) -> tuple[Gesture | None, list[str]]:
        """The gesture that is now complete, if any, and what there is to explain."""
        arms = (self.left, self.right)
        reasons = [
            f"{side} arm {reason}"
            for side, arm, lift in zip(SIDES, arms, lifts, strict=True)
            if (reason := arm.follow(lift, dt))
        ]
        waited = [arm.waited_s for arm in arms if arm.move is not Move.STILL]
        if not waited:
            return None, reasons
        under_way = any(a.move is Move.STILL and a.unseen_s < a.swing_s < QUICK_S for a in arms)
        if max(waited) < TOGETHER_S * (1 + under_way) or min(waited) < STAY_S:
            return None, reasons
        for side, arm in zip(SIDES, arms, strict=True):
            if arm.move is not Move.STILL and arm.rested_s < STAY_S:
                reasons.append(f"{side} arm {arm.move} but did not stay there")
                arm.move = Move.STILL
        if self.left.move is self.right.move is Move.STILL:
            return None, reasons
        gesture = GESTURES[self.left.move, self.right.move]
        reasons.append(f"left arm {self.left.move}, right arm {self.right.move}: {gesture}")
        self.left.move = self.right.move = Move.STILL
        return gesture, reasons
