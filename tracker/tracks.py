"""One body followed through time, and who it is. Knows nothing of pixels or other bodies."""

import math
from dataclasses import dataclass, field

from tracker.geometry import Spot, View
from tracker.gestures import Arms
from tracker.motion import ERROR_M, Motion
from tracker.shape import Blob
from wiring.messages import Gesture

LOWEST_CROUCH_M = 0.5
CONFIRM_S, LOST_S = 0.15, 0.3
# An unseen visitor is still reported for so long, and until their place is this much of a guess.
IN_PLAIN_VIEW_S, HIDDEN_S, GUESS_M = 0.25, 3.3, 0.6
MEMORY_S, OUTSIDE_MEMORY_S = 8.0, 2.0
# Someone who left the picture comes back this near where they left it.
DOOR_M = 0.45
# How long without stirring until it falls silent: a person, perhaps a person, anything else.
MOTIONLESS_S, HEADLESS_S, FURNITURE_S = 1800.0, 25.0, 8.0
STANDING_S, SWAY_M, STIR_M = 0.7, 0.08, 0.15
# A head down by a quarter is a crouch; the line lies between that and a stoop.
CROUCH_BELOW, UPRIGHT_ABOVE = 0.81, 0.86
SAME_HEIGHT_M, WALKING_M_S = 0.07, 0.5
PLACE_M, HEIGHT_M, SLIVER_M, NO_MATCH = 0.11, 0.06, 0.2, 1e3


@dataclass(slots=True)
class Identity:
    stature: float  # their own standing height, or sitting height in a wheelchair
    id: int = 0  # none until they have proved to be a visitor
    measured_s: float = 0.0
    gesture_count: int = 0
    gestures: tuple[Gesture, ...] = ()


@dataclass(slots=True)
class Track:
    who: Identity
    motion: Motion
    top: float
    first_seen: tuple[float, float]
    last_seen: tuple[float, float]
    last_sure: tuple[float, float]  # where their height last bore out who they are
    rest: tuple[float, float, float]  # where they last stirred, and the top then
    seen_s: float = 0.0
    unseen_s: float = 0.0
    missing_s: float = 0.0  # unseen, with nothing to hide behind
    headless_s: float = 0.0
    guessed_m: float = 0.0
    pace: float = 0.0  # their speed when they last showed well
    still_s: float = 0.0
    odd_s: float = 0.0  # with a height that is not their stature, and came about unseen
    likeness: float = 0.0  # to a person, from 0 to 1
    sureness: float = 0.0  # the same by the stricter test
    travelled_m: float = 0.0  # at most, from where they were first seen
    gone: bool = False  # out of the picture
    crouching: bool = False
    arms: Arms = field(default_factory=Arms)

    @classmethod
    def of(cls, blob: Blob) -> "Track":
        place = blob.x, blob.y
        return cls(
            Identity(blob.top), Motion(*place), blob.top, place, place, place, (*place, blob.top)
        )

    @property
    def id(self) -> int:
        return self.who.id

    @property
    def shoulder(self) -> float:
        return min(self.top, self.who.stature) - 0.2 * self.who.stature

    @property
    def held(self) -> bool:
        """Must the room be kept from learning them?"""
        if not self.id:
            return self.likeness > 0.15 and self.seen_s < 2
        person = self.sureness > 0.25 or (self.likeness > 0.25 and self.travelled_m > 0.6)
        # With no head ever in view, it may as well be a door.
        patience = MOTIONLESS_S if self.who.measured_s > 0.3 else HEADLESS_S
        return self.still_s < (patience if person else FURNITURE_S)

    @property
    def stirred(self) -> bool:
        """Have they moved by more than the sensor's noise at that distance?"""
        return self.travelled_m > 0.08 + 0.006 * (self.motion.x**2 + self.motion.y**2)

    @property
    def reported(self) -> bool:
        near = self.unseen_s <= HIDDEN_S and self.guessed_m <= GUESS_M
        return self.id > 0 and near and self.missing_s <= IN_PLAIN_VIEW_S and self.held

    def _shows_head(self, blob: Blob) -> bool:
        return blob.top_is_true or (blob.headed and abs(blob.top - self.top) < SAME_HEIGHT_M)

    def _offset(self, blob: Blob) -> tuple[float, float]:
        """From here to the blob, less what a sliver of a body may be to one side of its spine."""
        dx, dy = blob.x - self.motion.x, blob.y - self.motion.y
        if blob.fullness > 0.6 or self._shows_head(blob):
            return dx, dy
        most = SLIVER_M * (1 - blob.fullness / 0.6)
        aside = max(-most, min(dx * blob.right[0] + dy * blob.right[1], most))
        return dx - aside * blob.right[0], dy - aside * blob.right[1]

    def cost(self, blob: Blob) -> float:
        """How unlikely it is that the blob is this track, as a negative log."""
        motion = self.motion
        spread = min(motion.doubt[0], 0.02 if self.gone else 0.4) + PLACE_M**2
        if (blob.x - motion.x) ** 2 + (blob.y - motion.y) ** 2 > 16 * spread:
            return NO_MATCH
        away, head = math.hypot(*self._offset(blob)), self._shows_head(blob)
        if self.gone and math.dist((blob.x, blob.y), self.last_seen) > DOOR_M:
            return NO_MATCH
        scrap = 0.0 if head else max(0.0, 1 - blob.fullness / 0.5)
        if blob.top < LOWEST_CROUCH_M or (scrap > 0.4 and away > 0.3):
            return NO_MATCH
        place = away**2 / spread / 2 + math.log(spread / PLACE_M**2)
        worst = 6.0 if blob.headed else 3.0
        if self.unseen_s > LOST_S:
            # Most likely they stayed where they were, and may have crouched there.
            stayed = (math.dist((blob.x, blob.y), self.last_seen) / PLACE_M) ** 2 / 4 + 1
            place, worst = (
                (stayed, 4.0) if stayed < place and blob.top < self.top else (place, 10.0)
            )
        misfit = min(abs(self.top - blob.top), abs(self.who.stature - blob.top))
        if not head and blob.top < max(self.top, self.who.stature):
            misfit = 0.0 if blob.top_seen is not Spot.IN_VIEW else 0.5 * misfit * blob.fullness
        height = min((misfit / HEIGHT_M) ** 2 / 2, worst)
        return place + height + 4 * scrap + min(5 * self.unseen_s, 1.5)

    def correct(self, blob: Blob, view: View, dt: float) -> None:
        head, (dx, dy) = self._shows_head(blob), self._offset(blob)
        trust = max(min(blob.fullness / 0.6, 1), 0.7 if head else 0.3)
        whole = blob.top_is_true and blob.fullness > 0.75
        if self.still_s > STANDING_S and math.hypot(dx, dy) < SWAY_M * (1 if whole else 1.6):
            # Someone standing only seems to sway, above all when a passer-by hides half of them.
            heed = 0.15 if whole else 0.03
            dx, dy = dx * heed, dy * heed
            self.motion.slow(math.exp(-dt / 0.1))
        self.motion.correct(dx, dy, ERROR_M / trust)
        if blob.top_is_true or blob.fullness > 0.6 or blob.top_seen is Spot.OUTSIDE:
            self.motion.remember(dt)
            self.pace = math.hypot(*self.motion.steady)
        elif not head:
            # As something passes in front, the part that shows seems to run from it.
            self.motion.coast(dt, 1.0)
        self.seen_s += dt
        self.headless_s += self.unseen_s + dt
        self.unseen_s = self.missing_s = self.guessed_m = 0.0
        self.gone, self.last_seen = False, self.motion.place
        if head:
            self._measure(blob, dt)
        elif blob.top > self.top and self.who.measured_s < 0.2:
            self.top = self.who.stature = blob.top
        elif blob.top > self.top or self._sank(blob, view):
            self.top += (min(blob.top, self.who.stature) - self.top) * min(1, dt / 0.15)
        line = UPRIGHT_ABOVE if self.crouching else CROUCH_BELOW
        self.crouching = self.top < line * self.who.stature
        if blob.top_seen is Spot.IN_VIEW or not self.id:
            share = dt / min(self.seen_s, dt + (3 if self.id else 0.5))
            self.likeness += (blob.personlike - self.likeness) * share
            self.sureness += (blob.surely_a_person - self.sureness) * share
        if not self.id and self.likeness < 0.3:
            self.first_seen, self.travelled_m = self.last_seen, 0.0
        self.travelled_m = max(self.travelled_m, math.dist(self.first_seen, self.last_seen))
        self.still_s += dt
        if math.dist(self.rest, now := (*self.last_seen, self.top)) > STIR_M:
            self.rest, self.still_s = now, 0.0

    def _measure(self, blob: Blob, dt: float) -> None:
        who, gap = self.who, blob.top - self.who.stature
        sudden = self.headless_s > dt + 0.1 or abs(blob.top - self.top) > 0.1 + dt
        was_upright = abs(self.top - who.stature) < 2 * SAME_HEIGHT_M
        crouched_there = gap < 0 and math.dist(self.last_seen, self.last_sure) < 0.25
        if abs(gap) < SAME_HEIGHT_M or who.measured_s < 0.5 or crouched_there:
            self.odd_s, self.last_sure = 0.0, self.last_seen
        elif self.odd_s or (sudden and was_upright):
            self.odd_s += dt
        else:
            self.last_sure = self.last_seen
        self.top += (blob.top - self.top) * min(1, dt / 0.08)
        self.headless_s = 0.0
        if blob.headed and blob.top_is_true:
            who.measured_s += dt
            # Nobody walks while crouching, so a wheelchair has a stature of its own.
            if who.measured_s < 0.5 or abs(gap) < SAME_HEIGHT_M:
                who.stature += gap * dt / min(who.measured_s, 2 + dt)
            elif not 0 < self.odd_s < 2 and (gap > 0 or self.motion.speed > WALKING_M_S):
                who.stature += math.copysign(
                    min(abs(gap), dt * (0.15 if who.measured_s < 3 else 0.06)), gap
                )

    def _sank(self, blob: Blob, view: View) -> bool:
        """With the head hidden, a crouch still shows as air where the shoulders were."""
        level = self.top - 0.15 * self.who.stature
        past = view.beyond(*self.motion.place, level)
        return blob.top < level and blob.fullness > 0.3 and past is not None and past > 0.3

    def miss(self, view: View, dt: float) -> bool:
        """Go on unseen. False when it is time to forget them."""
        motion = self.motion
        self.unseen_s += dt
        if self.still_s > STANDING_S:
            motion.slow(0.0)
            self.pace = 0.0
        self.guessed_m += max(motion.speed, self.pace) * dt
        spot = view.look(motion.x, motion.y, 0.7 * self.top)
        self.gone |= spot is Spot.OUTSIDE and self.unseen_s < 2 * LOST_S + dt
        if spot is Spot.IN_VIEW and self.id and self._hide(view):
            spot = Spot.HIDDEN
        if spot is not Spot.HIDDEN:
            self.missing_s += dt
        elif any(self._hidden_at(view, aside) for aside in (-0.65, 0.65)):
            self.guessed_m += WALKING_M_S * dt  # there is room to wander off unseen
        motion.coast(dt, 1.5 if spot is Spot.HIDDEN or self.unseen_s < LOST_S else 0.2)
        return self.unseen_s < (
            CONFIRM_S if not self.id else OUTSIDE_MEMORY_S if self.gone else MEMORY_S
        )

    def _hidden_at(self, view: View, aside: float) -> tuple[float, float] | None:
        """The place so far across the line of sight, if they would be hidden there."""
        motion, eye = self.motion, view.pose.eye
        bearing = math.atan2(motion.x - eye[0], motion.y - eye[1])
        x, y = motion.x + aside * math.cos(bearing), motion.y - aside * math.sin(bearing)
        return (x, y) if view.look(x, y, 0.7 * self.top) is Spot.HIDDEN else None

    def _hide(self, view: View) -> bool:
        """They are not where they should be, so move them behind whatever is just beside."""
        for aside in (0.08, -0.08, 0.16, -0.16, 0.24, -0.24):
            if place := self._hidden_at(view, aside):
                if self.still_s <= STANDING_S or abs(aside) > 0.1:
                    self.motion.x, self.motion.y = place
                    self.motion.slow(0.7)
                    self.guessed_m += abs(aside) / 2
                return True
        return False

    def unsettle(self) -> None:
        """The camera has moved, so they may be some way from here, and their arms mean nothing."""
        self.motion, self.arms = Motion(*self.motion.place, doubt=(0.05, 0.0, 1.0)), Arms()

    def interrupt(self) -> None:
        """After a gap in the frames they are silent, until they are found where they were."""
        self.unsettle()
        self.missing_s = 2 * IN_PLAIN_VIEW_S
