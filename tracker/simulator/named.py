"""The scenes that `simulator:NAME` plays. Each ends much as it starts, so that it can repeat."""

import math
import random
from collections.abc import Callable

from tracker.simulator.person import Person
from tracker.simulator.scene import Scene
from tracker.simulator.script import Place

NEAR, FAR_LEFT, FAR_RIGHT, MIDDLE = (0.0, 2.1), (-2.0, 5.0), (2.0, 5.0), (0.0, 3.8)
LEFT_DOOR, RIGHT_DOOR = (-3.0, 3.0), (3.0, 3.0)
# Left and right arm after each move: all seven gestures, and a slow return that is none.
ROUTINE = (
    (True, False), (False, False), (False, True), (False, False),
    (True, True), (False, False), (True, False), (False, True),
)  # fmt: skip
SLOW_S = 2.5


def _gallery(seconds: float, seed: int) -> Scene:
    scene = Scene(seconds, seed=seed)
    scene.box((-1.0, 6.2), (1.6, 0.4, 0.45))
    scene.box((2.4, 6.1), (0.5, 0.5, 1.0))
    return scene


def _keep(person: Person, left: bool, right: bool) -> Person:
    """A quick gesture, then arms that come down too slowly to undo it."""
    return person.face().wait(0.6).arms(left, right).wait(1).arms(False, False, SLOW_S)


def visit(seed: int = 1) -> Scene:
    scene = _gallery(60, seed)
    start = (-0.9, 3.2)
    first = scene.person(start, height=1.78).walk(MIDDLE, FAR_RIGHT).face().wait(6)
    _keep(first.walk((0.9, 3.7)), True, False).walk(NEAR).face().wait(7)
    first.walk((-0.2, 4.2), FAR_LEFT).face().wait(7).walk((-1.2, 3.8)).face().wait(1)
    first.arms(True, True).wait(2).arms(False, False).at(58.5).walk(start)

    second = scene.person(RIGHT_DOOR, height=1.64, enters=2).walk(NEAR).face().wait(5)
    _keep(second.walk((-0.9, 3.4)), True, True).walk(FAR_LEFT).face().wait(7)
    second.walk((-1.6, 3.5)).face().crouch().wait(3).stand().walk((0.9, 3.2))
    _keep(second, False, True).walk(FAR_RIGHT).face().at(56).leave()

    child = scene.person(LEFT_DOOR, height=1.25, enters=20).walk((-1.0, 3.0), (0.6, 4.4), FAR_RIGHT)
    _keep(child.face().wait(6).walk((1.5, 4.2)), True, False).walk((1.7, 2.6), NEAR)
    child.face().at(52).leave()
    return scene


def empty(seed: int = 1) -> Scene:
    return _gallery(20, seed)


def gestures(seed: int = 1) -> Scene:
    scene = _gallery(30, seed)
    for door, place, height in ((LEFT_DOOR, (-0.8, 3.0), 1.8), (RIGHT_DOOR, (1.1, 3.9), 1.3)):
        person = scene.person(door, height=height).walk(place).face().wait(1)
        for left, right in ROUTINE:
            person.arms(left, right).wait(1.2)
        person.arms(False, False, SLOW_S).wait(0.5).crouch().wait(1.5).stand().clap().leave()
    return scene


def _mill(scene: Scene, heights: list[float], apart_m: float) -> Scene:
    """People who are there from the start, and stroll about without walking through each other."""
    rng = random.Random(scene.seed)

    def somewhere() -> Place:
        y = math.sqrt(rng.uniform(2.2**2, 5.6**2))
        return rng.uniform(-0.46, 0.46) * y, y

    def clear(place: Place, t: float, but: Person | None = None) -> bool:
        others = (other for other in scene.people if other is not but)
        return all(math.dist(place, other.place(t)) > apart_m for other in others)

    for height in heights:
        scene.person(next(p for p in iter(somewhere, None) if clear(p, 0)), height=height)
    # In order of time, so that each new walk is checked against all that are under way.
    while (person := min(scene.people, key=lambda person: person.t)).t < scene.seconds:
        (x, y), (far_x, far_y) = person.place(person.t), somewhere()
        share, speed = rng.uniform(0.2, 1), rng.uniform(0.6, 1.2)
        dx, dy = (far_x - x) * share, (far_y - y) * share
        seconds = math.hypot(dx, dy) / speed
        busy = max(seconds, *(other.t - person.t for other in scene.people))
        moments = (step / 8 for step in range(1, math.ceil(8 * busy) + 2))
        shares = ((moment, min(moment / seconds, 1)) for moment in moments)
        if all(clear((x + dx * s, y + dy * s), person.t + t, person) for t, s in shares):
            person.walk((x + dx, y + dy), speed=speed).wait(rng.uniform(0.3, 2.5))
        else:
            person.wait(0.15)
    return scene


def crowd(seed: int = 1) -> Scene:
    return _mill(_gallery(30, seed), [1.85, 1.6, 1.75, 1.15, 1.68, 1.8, 1.4, 1.55], 0.55)


def school_class(seed: int = 1) -> Scene:
    return _mill(_gallery(20, seed), [1.1 + 0.012 * child for child in range(30)], 0.4)


SCENES: dict[str, Callable[..., Scene]] = {
    "visit": visit,
    "empty": empty,
    "crowd": crowd,
    "class": school_class,
    "gestures": gestures,
}
