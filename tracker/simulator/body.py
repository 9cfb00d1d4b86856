"""A person at one moment, as capsules. Proportions are shares of height (Drillis and Contini)."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tracker.simulator.optics import Floats
from tracker.simulator.person import GRIP_S, Person

# Points are (to the person's left, ahead, up).
Point = tuple[float, float, float]
Capsule = tuple[Point, Point, float]

HIP, TRUNK, SHOULDER_OUT, HIP_OUT = 0.53, 0.27, 0.105, 0.048
UPPER_ARM, FOREARM, THIGH, ANKLE = 0.175, 0.225, 0.25, 0.035
STRIDE = 0.75
SEAT_M = 0.55
CLAPS_A_SECOND = 2.5


@dataclass(frozen=True)
class Body:
    """Each row of `capsules` is two ends in the room and a radius. The first is the head."""

    capsules: Floats
    top: float


def _mix(a: Point, b: Point, share: float) -> Point:
    return _step(a, (b[0] - a[0], b[1] - a[1], b[2] - a[2]), share)


def _step(start: Point, way: Point, length: float) -> Point:
    return start[0] + way[0] * length, start[1] + way[1] * length, start[2] + way[2] * length


def _joint(root: Point, end: Point, bone: float, way: Point) -> Point:
    """The knee or elbow between two bones, which gives `way` when the limb is not straight."""
    slack = max(bone**2 - math.dist(root, end) ** 2 / 4, 0.0)
    return _step(_mix(root, end, 0.5), way, math.sqrt(slack))


def _grip(person: Person, t: float, side: int) -> tuple[Point, float] | None:
    """Where this hand is wanted, and how far it has got."""
    for start, end, kind in person.grips:
        if not start < t < end:
            continue
        share = min((t - start) / GRIP_S, (end - t) / GRIP_S, 1.0)
        if kind == "push":
            return (side * 0.2, 0.42, 0.95), share
        if kind == "clap":
            apart = 0.07 + 0.055 * math.cos(math.tau * CLAPS_A_SECOND * t)
            return _step((0, 0, 0), (side * apart, 0.2, 0.7), person.height), share
        half = complex(*kind.place(t)) / 2 - complex(*person.place(t)) / 2
        half *= complex(math.cos(person.heading(t)), -math.sin(person.heading(t)))
        if half.real * side > 0:
            return (half.real, -half.imag, 0.25 * (person.height + kind.height)), share
    return None


def _arm(person: Person, t: float, side: int, shoulder: Point, swing: float) -> list[Capsule]:
    size, out = person.height, person.out[side < 0](t)
    lift, swing = math.radians(6 + 82 * out), swing * (1 - out)

    def pointing(ahead: float) -> Point:
        flat = math.cos(ahead)
        return side * math.sin(lift) * flat, math.sin(ahead), -math.cos(lift) * flat

    # Seated or crouching, the forearms rest on the knees.
    rest = 0.2 + max(person.seated(t), person.crouched(t))
    elbow = _step(shoulder, pointing(swing), UPPER_ARM * size)
    hand = _step(elbow, pointing(swing + rest * (1 - out) + person.bend(t) * out), FOREARM * size)
    if grip := _grip(person, t, side):
        wanted, share = grip
        bent = _joint(shoulder, wanted, (UPPER_ARM + FOREARM) / 2 * size, (side * 0.3, -0.5, -0.8))
        elbow, hand = _mix(elbow, bent, share), _mix(hand, wanted, share)
    thick = size * person.girth
    return [(shoulder, elbow, 0.028 * thick), (elbow, hand, 0.022 * thick)]


def _wheelchair() -> list[Capsule]:
    parts: list[Capsule] = [((-0.15, -0.16, z), (0.15, -0.16, z), 0.09) for z in (0.55, 0.7, 0.85)]
    for x in (-0.3, 0.3):
        turns = (math.tau * k / 8 for k in range(9))
        rim = [(x, 0.3 * math.cos(turn), 0.3 + 0.3 * math.sin(turn)) for turn in turns]
        parts += [(a, b, 0.025) for a, b in pairwise(rim)]
        parts.append(((x * 0.85, -0.15, 0.7), (x * 0.85, 0.25, 0.7), 0.03))
        parts.append(((x * 0.67, -0.15, 0.93), (x * 0.67, -0.3, 0.93), 0.02))
    return parts


WHEELCHAIR = _wheelchair()


def body(person: Person, t: float) -> Body:
    size, thick = person.height, person.height * person.girth
    crouched, seated, gait = person.crouched(t), person.seated(t), person.gait(t)
    pace = gait * math.sin(math.tau * person.walked(t) / (STRIDE * size))
    hip = (HIP - 0.012 * pace**2 - 0.33 * crouched) * size
    hip += (min(SEAT_M, hip) - hip) * seated
    lean = 0.1 * size * crouched
    neck = hip + (TRUNK - 0.03 * crouched) * size
    # Children's heads are large for their height.
    skull = 0.06 + 0.018 * size
    top = neck + (1 - HIP - TRUNK) * size
    parts: list[Capsule] = [
        ((0, lean / 2, top - skull), (0, lean / 2 + 0.01, top - 1.5 * skull), skull),
        ((0, lean / 2, neck), (0, lean / 2, top - 1.5 * skull), 0.032 * size),
    ]
    shoulders = [(side * SHOULDER_OUT * thick, lean / 2, neck) for side in (1, -1)]
    parts.append((shoulders[0], shoulders[1], 0.036 * thick))
    for side, shoulder in zip((1, -1), shoulders, strict=True):
        socket = (side * HIP_OUT * thick, -lean, hip)
        chest = (side * 0.04 * thick, lean / 2, neck - 0.04 * size)
        foot = (socket[0], (0.16 * side * pace + 0.24 * seated) * size, ANKLE * size)
        knee = _joint(socket, foot, THIGH * size, (0, 1 - 0.3 * seated, 0.3 + 0.4 * seated))
        parts += [
            ((side * 0.035 * thick, -lean, hip), chest, 0.064 * thick),
            (socket, knee, 0.044 * thick),
            (knee, foot, 0.033 * thick),
            *_arm(person, t, side, shoulder, -0.4 * side * pace),
        ]
    parts += WHEELCHAIR if person.wheelchair else []
    rows = np.array([(*a, *b, radius) for a, b, radius in parts])
    cos, sin = math.cos(person.heading(t)), math.sin(person.heading(t))
    axes = np.array([(cos, sin, 0), (sin, -cos, 0), (0, 0, 1)])
    rows[:, :6] = (rows[:, :6].reshape(-1, 3) @ axes + (*person.place(t), 0)).reshape(-1, 6)
    return Body(rows, top)
