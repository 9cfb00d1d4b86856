"""Follows blobs from frame to frame, and decides which are visitors. Knows nothing of pixels."""

import math
from dataclasses import dataclass, field

import lap
import numpy as np

from tracker.blobs import Blob
from tracker.geometry import Spot, View
from tracker.gestures import Arm, Arms
from wiring.messages import MAX_VISITORS

SHORTEST_M, LOWEST_CROUCH_M, TALLEST_M = 0.88, 0.5, 2.25
CONFIRM_S = 0.15
# Unseen, a visitor is still reported for the first two times, and remembered for the third.
IN_PLAIN_VIEW_S, HIDDEN_S, MEMORY_S = 0.25, 4.0, 6.0
OUTSIDE_MEMORY_S = 1.0
MOTIONLESS_S, FURNITURE_S, STIR_M = 1800.0, 8.0, 0.15
PERSONAL_SPACE_M = 0.4
POSITION_ERROR_M, AGILITY, WALK_M_S = 0.04, 1.5, 1.0
# A head down by a quarter is a crouch; the line lies between that and a stoop.
CROUCH_BELOW, UPRIGHT_ABOVE = 0.81, 0.86
NO_MATCH = 1e3


@dataclass(slots=True)
class Track:
    x: float
    y: float
    top: float
    stature: float  # their own standing height
    rest: tuple[float, float, float]  # where they last stirred, and the top then
    id: int = 0  # none until it has proved to be a visitor
    vx: float = 0.0
    vy: float = 0.0
    # A Kalman filter's variances, the same for x and y: place, place with speed, speed.
    doubt: tuple[float, float, float] = (POSITION_ERROR_M**2, 0.0, WALK_M_S**2)
    seen_s: float = 0.0
    measured_s: float = 0.0  # with the top in view
    unseen_s: float = 0.0
    missing_s: float = 0.0  # unseen, with nothing to hide behind
    still_s: float = 0.0
    likeness: float = 0.0  # to a person, from 0 to 1
    crouching: bool = False
    arms: Arms = field(default_factory=Arms)

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)

    @property
    def reported(self) -> bool:
        return (
            self.id > 0
            and self.missing_s <= IN_PLAIN_VIEW_S
            and self.unseen_s <= HIDDEN_S
            and not self.part_of_the_room
        )

    @property
    def part_of_the_room(self) -> bool:
        return self.still_s > (MOTIONLESS_S if self.likeness > 0.15 else FURNITURE_S)

    def predict(self, dt: float) -> None:
        if self.unseen_s > 0.5:
            slowing = math.exp(-dt)
            self.vx, self.vy = self.vx * slowing, self.vy * slowing
        self.x, self.y = self.x + self.vx * dt, self.y + self.vy * dt
        place, both, speed = self.doubt
        self.doubt = (
            place + 2 * both * dt + speed * dt**2 + AGILITY * dt**3 / 3,
            both + speed * dt + AGILITY * dt**2 / 2,
            speed + AGILITY * dt,
        )

    def cost(self, blob: Blob) -> float:
        """How unlikely it is that the blob is this track, as a negative log."""
        spread = min(self.doubt[0], 0.5) + 0.12**2
        surprise = ((blob.x - self.x) ** 2 + (blob.y - self.y) ** 2) / spread
        if surprise > 12 or blob.top < LOWEST_CROUCH_M:
            return NO_MATCH
        taller = blob.top - max(self.top, self.stature)
        shorter = min(self.top, self.stature) - blob.top if blob.top_seen is Spot.IN_VIEW else 0
        misfit = min((max(taller, shorter, 0) / 0.08) ** 2, 8)
        scrap = 3 * max(0.0, 1 - blob.fullness / 0.4)
        return (surprise + misfit) / 2 + math.log(spread / 0.12**2) + scrap

    def correct(self, blob: Blob, dt: float) -> None:
        place, both, speed = self.doubt
        total = place + (POSITION_ERROR_M / min(max(blob.fullness / 0.6, 0.3), 1)) ** 2
        dx, dy = (blob.x - self.x) / total, (blob.y - self.y) / total
        self.x, self.y = self.x + place * dx, self.y + place * dy
        self.vx, self.vy = self.vx + both * dx, self.vy + both * dy
        kept = 1 - place / total
        self.doubt = (place * kept, both * kept, speed - both**2 / total)
        self.seen_s, self.unseen_s, self.missing_s = self.seen_s + dt, 0.0, 0.0
        if blob.top_seen is Spot.IN_VIEW:
            self._measure(blob, dt)
        elif blob.top > self.top:
            self.top, self.stature = blob.top, max(self.stature, min(blob.top, 1.6))
        if blob.top_seen is not Spot.HIDDEN or not self.id:
            self.likeness += (_personlike(blob) - self.likeness) * dt / min(self.seen_s, 3 + dt)
        self.still_s += dt
        if math.dist(self.rest, (self.x, self.y, self.top)) > STIR_M:
            self.rest, self.still_s = (self.x, self.y, self.top), 0.0

    def _measure(self, blob: Blob, dt: float) -> None:
        self.top += (blob.top - self.top) * min(1, dt / 0.08)
        if blob.headed:
            self.measured_s += dt
            # Nobody grows, or walks while crouching: so a wheelchair has a stature of its own.
            gap = blob.top - self.stature
            if self.measured_s < 0.5:
                self.stature += gap * dt / self.measured_s
            elif gap > -0.08 or self.speed > 0.5:
                self.stature += max(-0.15, min(gap, 0.15)) * min(1, dt)
        line = UPRIGHT_ABOVE if self.crouching else CROUCH_BELOW
        self.crouching = self.top < line * self.stature

    def interrupt(self) -> None:
        """After a gap in the frames, they are known if they are found here, and silent until then."""
        self.vx = self.vy = 0.0
        self.missing_s = max(self.missing_s, 2 * IN_PLAIN_VIEW_S)
        self.arms.left, self.arms.right = Arm(), Arm()

    def miss(self, view: View, dt: float) -> bool:
        """Go on unseen. False when it is time to forget them."""
        self.unseen_s += dt
        spot = view.look(self.x, self.y, 0.7 * self.top)
        if spot is not Spot.HIDDEN:
            self.missing_s += dt
        if not self.id:
            return self.unseen_s < CONFIRM_S
        return self.unseen_s < MEMORY_S and (
            spot is not Spot.OUTSIDE or self.missing_s < OUTSIDE_MEMORY_S
        )


def _personlike(blob: Blob) -> bool:
    if not SHORTEST_M < blob.top < TALLEST_M or blob.fullness < 0.15:
        return False
    if blob.top_seen is Spot.OUTSIDE:
        return blob.fullness > 0.3 and 0.15 < blob.chest_width < 0.7
    return blob.headed


@dataclass
class Crowd:
    tracks: list[Track] = field(default_factory=list)
    last_id: int = 0

    def follow(self, blobs: list[Blob], view: View, dt: float) -> list[tuple[Track, Blob]]:
        """Move on by one frame. Returns the tracks that were seen, each with its blob."""
        for track in self.tracks:
            track.predict(dt)
        pairs = _match(self.tracks, blobs)
        for track, blob in pairs:
            track.correct(blob, dt)
        seen, taken = {id(track) for track, _ in pairs}, {blob.index for _, blob in pairs}
        self.tracks = [t for t in self.tracks if id(t) in seen or t.miss(view, dt)]
        for blob in blobs:
            if blob.index not in taken and _personlike(blob) and len(self.tracks) < MAX_VISITORS:
                track = Track(blob.x, blob.y, blob.top, blob.top, (blob.x, blob.y, blob.top))
                self.tracks.append(track)
                pairs.append((track, blob))
        for track, _ in pairs:
            if not track.id and track.seen_s >= CONFIRM_S and track.likeness > 0.5:
                self._admit(track)
        return pairs

    def _admit(self, new: Track) -> None:
        known = [track for track in self.tracks if track.id]
        gaps = [math.hypot(track.x - new.x, track.y - new.y) for track in known]
        if any(
            gap < PERSONAL_SPACE_M and not t.unseen_s for t, gap in zip(known, gaps, strict=True)
        ):
            return
        self.last_id = self.last_id % (2**31 - 1) + 1
        new.id = self.last_id


def _match(tracks: list[Track], blobs: list[Blob]) -> list[tuple[Track, Blob]]:
    if not tracks or not blobs:
        return []
    # Someone known has the first claim on a blob.
    costs = np.array([[t.cost(blob) + 3 * (not t.id) for blob in blobs] for t in tracks])
    chosen = lap.lapjv(costs, extend_cost=True, cost_limit=11)[1]
    return [(track, blobs[i]) for track, i in zip(tracks, chosen.tolist(), strict=True) if i >= 0]
