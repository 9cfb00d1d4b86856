"""Matches blobs to tracks, and keeps each id with its person. Knows nothing of pixels."""

import math
from dataclasses import dataclass, field

import lap
import numpy as np

from tracker.geometry import Spot, View
from tracker.shape import Blob
from tracker.tracks import CONFIRM_S, DOOR_M, LOST_S, SAME_HEIGHT_M, Identity, Track
from wiring.messages import MAX_VISITORS

PERSONAL_SPACE_M, REACH_M, WORST_MATCH = 0.38, 0.8, 11
# A height that has been wrong for this long is someone else's, if they are this near.
ODD_S, MIX_UP_M = 0.2, 2.0

Pairs = list[tuple[Track, Blob]]


@dataclass
class Crowd:
    tracks: list[Track] = field(default_factory=list)
    last_id: int = 0

    def expected(self, dt: float) -> list[tuple[float, float]]:
        """Where the visitors who were seen a moment ago should be in `dt` seconds."""
        fresh = [t.motion for t in self.tracks if t.id and t.unseen_s < LOST_S]
        return [(m.x + m.vx * dt, m.y + m.vy * dt) for m in fresh]

    def follow(self, blobs: list[Blob], view: View, dt: float) -> Pairs:
        """Move on by one frame. Returns the tracks that were seen, each with its blob."""
        for track in self.tracks:
            track.motion.predict(dt)
        pairs = _match(self.tracks, blobs)
        for track, blob in pairs:
            track.correct(blob, view, dt)
        seen, taken = {id(track) for track, _ in pairs}, {blob.index for _, blob in pairs}
        self.tracks = [t for t in self.tracks if id(t) in seen or t.miss(view, dt)]
        for blob in blobs:
            if blob.index not in taken and blob.personlike and len(self.tracks) < MAX_VISITORS:
                self.tracks.append(Track.of(blob))
                pairs.append((self.tracks[-1], blob))
        for track, blob in pairs:
            if track.id and track.odd_s > ODD_S:
                self._sort_out(track)
            if not track.id and track.seen_s >= CONFIRM_S and track.likeness > 0.5:
                self._admit(track, blob, view)
        return pairs

    def _admit(self, new: Track, blob: Blob, view: View) -> None:
        place = new.motion.place
        known = [track for track in self.tracks if track.id]
        if any(not t.unseen_s and _part_of(t, blob) for t in known):
            return
        lost = [
            t for t in known if t.unseen_s > min(new.seen_s / 2, LOST_S) and _may_be(t, new, view)
        ]
        if lost:
            old = min(lost, key=lambda track: math.dist(place, track.motion.place))
            new.who = old.who
            self.tracks = [track for track in self.tracks if track is not old]
        elif new.stirred or new.sureness > 0.5:
            new.who.id = self.last_id = self.last_id % (2**31 - 1) + 1

    def _sort_out(self, odd: Track) -> None:
        """Trade identities with whoever this track was mixed up with, as told by height."""

        def misfit(track: Track, who: Identity) -> float:
            return abs(track.top - who.stature)

        others = [
            other
            for other in self.tracks
            if other is not odd
            and other.id
            and math.dist(odd.last_seen, other.motion.place) < MIX_UP_M
            and (
                (
                    misfit(odd, other.who) < SAME_HEIGHT_M
                    and (other.odd_s or other.unseen_s > LOST_S)
                )
                or (misfit(other, odd.who) < SAME_HEIGHT_M and other.seen_s < odd.odd_s)
            )
        ]
        if others:
            other = min(others, key=lambda other: misfit(odd, other.who))
            odd.who, other.who = other.who, odd.who
            if other.unseen_s:
                other.top, other.last_seen = other.who.stature, odd.last_sure
                other.motion.x, other.motion.y = other.last_sure = odd.last_sure
                other.unseen_s, other.gone = odd.odd_s + LOST_S, False
            if misfit(odd, odd.who) > SAME_HEIGHT_M:
                odd.who.stature, odd.who.measured_s = odd.top, 0.0
            odd.odd_s = 0.0


def _part_of(visitor: Track, blob: Blob) -> bool:
    """A little piece that is not behind a visitor may be their hand, a whole arm's length away."""
    hand = (
        blob.fullness < 0.15 and math.hypot(blob.x, blob.y) < math.hypot(*visitor.last_seen) + 0.1
    )
    return math.dist((blob.x, blob.y), visitor.last_seen) < (REACH_M if hand else PERSONAL_SPACE_M)


def _may_be(lost: Track, new: Track, view: View) -> bool:
    away, misfit = math.dist(new.motion.place, lost.last_seen), abs(lost.who.stature - new.top)
    if lost.gone:
        # Someone else may well come in beside where they went out. One who turns up inside the
        # picture was more likely hidden at its edge.
        enters = view.look(*new.first_seen, 0.7 * new.top) is Spot.OUTSIDE
        at_the_door = math.dist(new.first_seen, lost.last_seen) < DOOR_M
        return misfit < 0.04 and (at_the_door if enters else away < 1.2)
    crouched_unseen = away < 0.4 and not new.stirred and 0.5 < new.top / lost.who.stature < 1
    return crouched_unseen or (misfit < 0.1 and away < 0.4 + min(1.3 * lost.unseen_s, 3.5))


def _match(tracks: list[Track], blobs: list[Blob]) -> Pairs:
    if not tracks or not blobs:
        return []
    # Someone known has the first claim on a blob.
    costs = np.array([[t.cost(blob) for blob in blobs] for t in tracks])
    costs += [[0 if track.id else 4] for track in tracks]
    chosen = lap.lapjv(costs, extend_cost=True, cost_limit=WORST_MATCH)[1]
    return [(track, blobs[i]) for track, i in zip(tracks, chosen.tolist(), strict=True) if i >= 0]
