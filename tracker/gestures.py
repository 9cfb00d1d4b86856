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

# An arm's lift is 0 hanging down and 1 stretched sideways. Only the middle of a swing is timed.
IN_BELOW, OUT_ABOVE = 0.33, 0.66
QUICK_S = 0.36
# Nobody moves two arms at quite the same instant.
TOGETHER_S = 0.15
# An arm is in or out once it has stayed so, and can make a gesture once it has rested.
STAY_S, REST_S = 0.09, 0.2
# No arm is faster than this, in lifts a second, give or take a leap of noise.
FASTEST, LEAP = 8.0, 0.4


@dataclass(slots=True)
class Arm:
    out: bool | None = None  # None until it has been seen in or out
    lift: float = 0.0
    rested_s: float = 0.0
    # Since it was last at rest: the time in between, out of sight, and at the other end.
    swing_s: float = 0.0
    unseen_s: float = 0.0
    arrived_s: float = 0.0
    leapt: bool = False
    move: Move = Move.STILL  # a quick one, waiting for the other arm
    waited_s: float = 0.0

    @property
    def under_way(self) -> bool:
        return self.arrived_s > 0 or self.unseen_s < self.swing_s < QUICK_S

    def follow(self, lift: float | None, dt: float) -> str:
        """Returns why a movement does not count, if one has just ended that does not."""
        self.waited_s += dt
        if lift is None:
            self.swing_s, self.unseen_s = self.swing_s + dt, self.unseen_s + dt
            return ""
        self.leapt |= abs(lift - self.lift) > LEAP + FASTEST * (dt + self.unseen_s)
        self.lift, out = lift, lift > OUT_ABOVE
        if IN_BELOW <= lift <= OUT_ABOVE:
            self.swing_s += dt
            return ""
        reason = ""
        if out == self.out:
            self.rested_s = dt + self.rested_s * (self.unseen_s < QUICK_S)
        else:
            self.arrived_s += dt
            if self.arrived_s < STAY_S:
                return ""
            reason = "" if self.out is None else self._judge(Move.OUT if out else Move.IN)
            self.out, self.rested_s = out, self.arrived_s
        self.swing_s = self.unseen_s = self.arrived_s = 0.0
        self.leapt = False
        return reason

    def _judge(self, move: Move) -> str:
        objections = {
            "unseen: it was hidden, out of view or pointing elsewhere": self.unseen_s > QUICK_S / 2,
            "in one leap, so it was probably something else": self.leapt,
            f"too slowly: its middle third took {self.swing_s:.2f} s, and the limit is "
            f"{QUICK_S} s": self.swing_s > QUICK_S,
            "without resting first": self.move is not Move.STILL or self.rested_s < REST_S,
        }
        reason = next((f"{move} {why}" for why, holds in objections.items() if holds), "")
        self.move, self.waited_s = Move.STILL if reason else move, self.arrived_s
        return reason


@dataclass(slots=True)
class Arms:
    left: Arm = field(default_factory=Arm)
    right: Arm = field(default_factory=Arm)
    turn: float = 0.0  # of the shoulders, in radians from square to the camera

    def follow(
        self, lifts: tuple[float | None, float | None], dt: float
    ) -> tuple[Gesture | None, list[str]]:
        """The gesture that is now complete, if any, and what there is to explain."""
        left, right = self.left, self.right
        said = ("left", left.follow(lifts[0], dt)), ("right", right.follow(lifts[1], dt))
        reasons = [f"{side} arm {reason}" for side, reason in said if reason]
        if left.move is right.move is Move.STILL:
            return None, reasons
        for moved, other in (left, right), (right, left):
            patience = STAY_S + TOGETHER_S * (2 if other.under_way else 0.7)
            if other.move is Move.STILL and moved.waited_s < patience:
                return None, reasons
        gesture = GESTURES[left.move, right.move]
        reasons.append(f"left arm {left.move}, right arm {right.move}: {gesture}")
        left.move = right.move = Move.STILL
        return gesture, reasons
