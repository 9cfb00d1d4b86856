"""Measures how far each visitor's arms are lifted sideways. Knows nothing of gestures.

Lengths here are shares of the visitor's own stature.
"""

import math

import numpy as np

from tracker.blobs import Found
from tracker.geometry import Spot, View
from tracker.gestures import IN_BELOW, OUT_ABOVE
from tracker.shape import Blob
from tracker.tracks import Track

SHOULDER_OUT = 0.1
# An arm is judged by the part of it that is this far from the shoulder, and clear of the trunk.
ELBOW, FINGERTIPS, TRUNK = 0.2, 0.52, 0.2
# Surfaces: the least that is not noise, the least and most of a lifted arm.
TRACE, LEAST_ARM, MOST_ARM = 0.0005, 0.003, 0.025
STRETCHED, OVERHEAD, FARTHEST_M = 0.2, 1.4, 5.2
MOST_TURN = math.radians(60)

Lifts = tuple[float | None, float | None]
UNSEEN: Lifts = (None, None)


def measure_arms(
    view: View, found: Found, pairs: list[tuple[Track, Blob]], dt: float
) -> list[Lifts]:
    """For each pair, the left and right lift: 0 down, 1 level, None when it cannot be told."""
    if not pairs:
        return []
    cloud, count = found.cloud, len(found.blobs)
    table = np.zeros((4, count), np.float32)
    for track, blob in pairs:
        table[:, blob.index] = (
            1 / track.who.stature,
            track.shoulder / track.who.stature,
            math.cos(track.arms.turn),
            math.sin(track.arms.turn),
        )
    scale, shoulder, cos, sin = table.take(cloud.blob, axis=1)
    across, along, up = cloud.across * scale, cloud.along * scale, cloud.z * scale - shoulder
    sideways, forward = across * cos + along * sin, across * sin - along * cos

    trunk = np.flatnonzero(
        (up > -0.25) & (up < 0) & (np.abs(across) < 0.16) & (np.abs(along) < 0.14)
    )
    a, b, blobs = across[trunk], along[trunk], cloud.blob[trunk]
    moments = np.array([np.bincount(blobs, term, count) for term in (None, a, b, a * a, a * b)])

    aside = np.abs(sideways)
    part = np.flatnonzero(aside > TRUNK)
    out, up, forward = aside[part] - SHOULDER_OUT, up[part], forward[part]
    length = np.sqrt(out * out + up * up + forward * forward)
    weight = (cloud.area[part] * scale[part] ** 2) * ((length > ELBOW) & (length < FINGERTIPS))
    # Facing the camera, a visitor's own left is the camera's right.
    group = cloud.blob[part] * 2 + (sideways[part] < 0)
    # The hand says most about the arm, and a bag or a wheel by the hip says least.
    tip = weight * out * out
    terms = (weight, weight * (up > -0.15), tip, tip * out, tip * up, tip * forward)
    sums = np.array([np.bincount(group, term, 2 * count) for term in terms]).T.tolist()
    lifts = []
    for track, blob in pairs:
        _follow_turn(track, moments[:, blob.index].tolist(), dt)
        left, right = sums[2 * blob.index : 2 * blob.index + 2]
        headed = not track.headless_s or blob.top_seen is Spot.OUTSIDE
        whole = headed and blob.fullness > 0.35 and math.hypot(blob.x, blob.y) < FARTHEST_M
        lifts.append(
            (_lift(view, track, 1, left), _lift(view, track, -1, right)) if whole else UNSEEN
        )
    return lifts


def _follow_turn(track: Track, moments: list[float], dt: float) -> None:
    count, a, b, aa, ab = moments
    spread = count * aa - a * a
    if count > 12 and spread > 1e-6:
        turn = math.atan((count * ab - a * b) / spread)
        track.arms.turn += (turn - track.arms.turn) * min(1, dt / 0.2)


def _lift(view: View, track: Track, side: int, sums: list[float]) -> float | None:
    area, raised, weight, *tip = sums
    if abs(track.arms.turn) > MOST_TURN:
        return None
    if area > TRACE:
        out, up, forward = (total / weight for total in tip)
        lift = math.atan2(out, -up) / (math.pi / 2)
        if lift >= IN_BELOW and (raised > MOST_ARM or abs(forward) > 1.1 * math.hypot(out, up)):
            return None
        if lift > OUT_ABOVE:
            # An arm has air under it, and the shoulder of someone half hidden has not.
            (under,) = _beyond(view, track, [side * 0.36], drop=0.27)
            airy = under is None or abs(under) > 0.15
            return (
                lift if airy and lift < OVERHEAD and area > LEAST_ARM and out > STRETCHED else None
            )
        if lift >= IN_BELOW or area > LEAST_ARM:
            return lift
    # No arm shows. It is down only if the camera sees through the place where it would be.
    places = _beyond(view, track, [side * 0.24, side * 0.32, side * 0.4], drop=0)
    return 0.0 if all(past is not None and past > 0.15 for past in places) else None


def _beyond(view: View, track: Track, reaches: list[float], drop: float) -> list[float | None]:
    """How far the camera sees past points to the visitor's left, and below their shoulder."""
    (x, y), eye, stature = track.motion.place, view.pose.eye, track.who.stature
    way = math.atan2(x - eye[0], y - eye[1]) - track.arms.turn
    dx, dy, z = stature * math.cos(way), -stature * math.sin(way), track.shoulder - drop * stature
    return [view.beyond(x + reach * dx, y + reach * dy, z) for reach in reaches]
