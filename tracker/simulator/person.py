"""What a simulated person can be told to do. Knows nothing of their shape or of pixels."""

import math
from typing import Literal, Self

from tracker.simulator.script import Actor, Curve, Place

QUICK_S = 0.6
TURN_S = 0.4
GRIP_S = 0.5
BEHIND_M = 0.7
# By the change in the left and the right arm: 1 goes out, -1 comes in.
GESTURES = {
    (1, 0): "double_tempo",
    (-1, 0): "halve_tempo",
    (0, 1): "triple_tempo",
    (0, -1): "third_tempo",
    (1, -1): "off_beat",
    (-1, 1): "off_beat",
    (1, 1): "change_instrument",
    (-1, -1): "reset_tempo",
}

Grip = tuple[float, float, "Person | Literal['clap', 'push']"]


class Person(Actor):
    """A heading of 0 looks along -y. `height` is standing height, even in a wheelchair."""

    def __init__(
        self,
        id: int,
        place: Place,
        height: float = 1.72,
        enters: float = 0.0,
        wheelchair: bool = False,
        girth: float = 1.0,
        dark_hair: bool = False,
    ) -> None:
        super().__init__(place, enters)
        self.id, self.height, self.girth = id, height, girth
        self.wheelchair, self.dark_hair = wheelchair, dark_hair
        self.heading = Curve(math.atan2(-place[0], place[1]))
        self.walked, self.gait = Curve(eased=False), Curve()
        self.out, self.bend = (Curve(), Curve()), Curve()
        self.crouched, self.seated = Curve(), Curve(float(wheelchair))
        self.grips: list[Grip] = []
        self.gestures: list[tuple[float, str]] = []

    def _turn(self, heading: float, seconds: float) -> None:
        now = self.heading(self.t)
        self.heading.move(self.t, seconds, now + math.remainder(heading - now, math.tau))

    def walk(self, *places: Place, speed: float = 1.0) -> Self:
        self.gait.move(self.t, 0.2, 0.0 if self.wheelchair else min(speed, 1.3))
        for to in places:
            x, y = self.place(self.t)
            if distance := math.dist((x, y), to):
                self._turn(math.atan2(to[0] - x, y - to[1]), TURN_S)
                self.walked.move(self.t, distance / speed, self.walked(self.t) + distance)
                self.move(to, distance / speed)
        self.gait.move(self.t, 0.3, 0.0)
        return self

    def leave(self, speed: float = 1.0) -> Self:
        """Walk out of the usual camera's view, by the nearer side."""
        x, y = self.place(self.t)
        return self.walk((math.copysign(3.2, x), min(y, 3.5)), speed=speed).vanish()

    def face(self, degrees: float = 0.0) -> Self:
        """Turn to the camera, or this far from it."""
        x, y = self.place(self.t)
        self._turn(math.atan2(-x, y) + math.radians(degrees), TURN_S)
        return self.wait(TURN_S)

    def arms(
        self,
        left: bool | None = None,
        right: bool | None = None,
        seconds: float = 0.4,
        bend: float = 0.0,
        lag: float = 0.0,
    ) -> Self:
        """True is out and False is in. Elbows bend by `bend`; the right arm starts `lag` late."""
        changes = []
        self.bend.move(self.t, seconds, math.radians(bend))
        for arm, wish, start in zip(self.out, (left, right), (self.t, self.t + lag), strict=True):
            changes.append(0 if wish is None else wish - round(arm(start)))
            if wish is not None:
                arm.move(start, seconds, float(wish))
        self.wait(seconds + lag)
        if any(changes) and seconds <= QUICK_S:
            self.gestures.append((self.t, GESTURES[changes[0], changes[1]]))
        return self

    def crouch(self, seconds: float = 0.8) -> Self:
        return self._change(self.crouched, 1.0, seconds)

    def sit(self, seconds: float = 1.0) -> Self:
        """At the height of a bench, whether or not the scene has one there."""
        return self._change(self.seated, 1.0, seconds)

    def stand(self, seconds: float = 0.8) -> Self:
        self.seated.move(self.t, seconds, 0.0)
        return self._change(self.crouched, 0.0, seconds)

    def clap(self, seconds: float = 2.0) -> Self:
        self.grips.append((self.t, self.t + seconds, "clap"))
        return self.wait(seconds)

    def hold_hands(self, other: "Person", seconds: float = math.inf) -> Self:
        """Takes no time, so both can then walk. Keep them within about a metre."""
        self.grips.append((self.t, self.t + seconds, other))
        other.grips.append((self.t, self.t + seconds, self))
        return self

    def push(self, rider: "Person", *places: Place, speed: float = 0.8) -> Self:
        """Wheel `rider` through `places`, from this person's time. Start just behind them."""
        start = self.t
        for to in places:
            x, y = rider.place(self.t)
            back = BEHIND_M / math.dist((x, y), to)
            behind = (to[0] - (to[0] - x) * back, to[1] - (to[1] - y) * back)
            seconds = rider.at(self.t).walk(to, speed=speed).t - self.t
            self.walk(behind, speed=math.dist(self.place(self.t), behind) / seconds)
        self.grips.append((start - GRIP_S, self.t + GRIP_S, "push"))
        return self
