"""The first look at a room that may have people in it already. Knows nothing of time."""

import math

from tracker.blobs import Blob, find_blobs
from tracker.geometry import Array, Spot, View
from tracker.room import reach
from tracker.tracks import SHORTEST_M, TALLEST_M, Track


def surely_a_person(blob: Blob) -> bool:
    """Stricter than for something seen to arrive, since a room is full of other shapes."""
    size = SHORTEST_M < blob.top < TALLEST_M and 0.35 < blob.fullness < 1.6
    shoulders = blob.head_width < 0.7 * blob.chest_width and blob.chest_width < 0.42 * blob.top
    return size and shoulders and blob.headed and blob.top_seen is Spot.IN_VIEW


def people_in(view: View, known: list[Track]) -> Array:
    """The pixels of everyone who can be told by shape alone, or is where a visitor was."""
    found = find_blobs(view, (view.depth > 0) & (view.depth < reach(view.lens, view.pose)))
    people = [
        blob
        for blob in found.blobs
        if surely_a_person(blob)
        or any(t.id and math.hypot(t.x - blob.x, t.y - blob.y) < 0.3 for t in known)
    ]
    return found.mask(people, view.depth.shape)
