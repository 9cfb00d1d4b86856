"""The first look at a room that may have people in it already. Knows nothing of time."""

import math
from dataclasses import replace

import numpy as np

from tracker.blobs import find_blobs
from tracker.geometry import Array, Pose, View
from tracker.room import reach
from tracker.shape import Blob
from tracker.tracks import Track

FARTHEST_M = 5.5
# A person stands free: little but other people is between these distances from their spine.
ELBOW_ROOM_M, MOST_CLUTTER = (0.3, 0.55), 0.3


def people_in(view: View, known: list[Track]) -> Array:
    """The pixels of everyone who can be told by shape alone, or is where a visitor was."""
    places = [track.motion.place for track in known if track.id and track.held]
    things = (view.depth > 0) & (view.depth < reach(view.lens, view.pose))
    found = find_blobs(view, things, places)
    back = [
        min(near, key=lambda blob: math.dist(place, (blob.x, blob.y)))
        for place in places
        if (near := [b for b in found.blobs if _could_be(b, place)])
    ]
    shaped = [b for b in found.blobs if b.surely_a_person and math.hypot(b.x, b.y) < FARTHEST_M]
    company = [blob for blob in found.blobs if blob.personlike]
    everything = view.points(np.flatnonzero(things))
    others = view.points(np.flatnonzero(things & ~found.mask(company, things.shape, 0.35)))
    free = [
        blob
        for blob in shaped
        if _count(others, blob, *ELBOW_ROOM_M)
        < MOST_CLUTTER * _count(everything, blob, 0, ELBOW_ROOM_M[0])
    ]
    return found.mask(back + free, things.shape, 0.45)


def lead_of(rival: Pose, view: View, foreground: Array) -> int:
    """1 if only the rival pose shows upright people, -1 if only the view's own does."""
    return _all_people(replace(view, pose=rival), foreground) - _all_people(view, foreground)


def _all_people(view: View, foreground: Array) -> bool:
    found = find_blobs(view, foreground, [])
    people = found.mask([blob for blob in found.blobs if blob.personlike], foreground.shape, 0.4)
    return bool(people.sum() > 0.75 * foreground.sum())


def _could_be(blob: Blob, place: tuple[float, float]) -> bool:
    return math.dist(place, (blob.x, blob.y)) < (0.5 if blob.personlike else 0.15)


def _count(points: Array, blob: Blob, nearest: float, farthest: float) -> int:
    away = np.hypot(points[0] - blob.x, points[1] - blob.y)
    return int(np.count_nonzero((away >= nearest) & (away < farthest) & (points[2] > 0.5)))
