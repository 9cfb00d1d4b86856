"""Finds the floor in a depth image, with nothing typed. Knows nothing of people or time.

Floors, ceilings and walls each suggest which way is up. The floor is the level on which things
stand and under which nothing is, so it is found from feet and the foot of a wall even when it
returns no readings itself.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tracker.frames import Lens
from tracker.geometry import Array, Pose, rays
from tracker.planes import SAME_WAY, Plane, find_planes, normals, thickness

LOWEST_M, HIGHEST_M, LEVEL_M = 0.7, 7.0, 0.02
MOST_ROLL, LEAST_PITCH, OVERHEAD_PITCH = 35, -30, 65
SQUARE, TRUE = np.sin(np.radians([5, 2]))
FARTHEST_M = 8.0
# A wall is less surely plumb than a floor is level.
WALL_TRUST = 0.05


@dataclass(frozen=True)
class Scene:
    points: Array
    facing: Array
    soles: Array
    share_each: float  # of the image, for one point
    planes: list[Plane]


@dataclass(frozen=True)
class Guess:
    up: Array
    height: float
    support: float


def find_floors(depth: Array, lens: Lens, feet: Array | None = None) -> list[Pose]:
    """The likeliest pose on a wall and the likeliest on a ceiling, if any; the likelier first.

    `feet` are soles from earlier frames.
    """
    scene = _describe(depth, lens, feet)
    rough = [guess for up in _ups(scene) if (guess := _level(scene, up))]
    refined = [_refine(scene, guess) for guess in rough]
    ranked = sorted(filter(None, refined), key=lambda guess: -_merit(scene, guess))
    wall = [guess for guess in ranked if _upright(guess.up) and not _overhead(guess.up)][:1]
    ceiling = [g for g in ranked if _overhead(g.up) and g.height > 2 and g.support > 0.2][:1]
    # From a wall, the wall opposite looks like a floor from above, but is farther and fills less.
    likely = any(guess.support > 0.25 * guess.height - 0.25 for guess in ceiling)
    return [Pose.above(g.up, g.height) for g in (ceiling + wall if likely else wall + ceiling)]


def find_soles(depth: Array, lens: Lens) -> Array:
    """Points on the lower edges of things, with no reading below them."""
    seen = (depth > 0).view(np.uint8)
    below = cv2.dilate(seen, np.array([[0], [1], [1], [1]], np.uint8), anchor=(0, 0))
    below[-lens.height // 15 :] = 1  # the image's edge is nobody's sole
    edge = (depth > 0) & (depth < FARTHEST_M) & (below == 0)
    return np.asarray(rays(lens)[edge] * depth[edge][:, None])


def _describe(depth: Array, lens: Lens, feet: Array | None) -> Scene:
    points = (rays(lens) * depth[..., None]).reshape(-1, 3)
    facing = normals(depth, lens).reshape(-1, 3)
    usable = ((depth > 0) & (depth < FARTHEST_M)).ravel()
    soles = find_soles(depth, lens) if feet is None else feet
    step = int(usable.sum()) // 4000 + 1
    sample = np.flatnonzero(usable)[::step]
    planes = find_planes(points, facing * usable[:, None])
    return Scene(points[sample], facing[sample], soles, step / depth.size, planes)


def _overhead(up: Array) -> bool:
    return bool(-up[2] > np.sin(np.radians(OVERHEAD_PITCH)))


def _upright(up: Array) -> bool:
    roll = np.degrees(np.arctan2(-up[0], -up[1]))
    return bool(abs(roll) < MOST_ROLL and -up[2] > np.sin(np.radians(LEAST_PITCH)))


def _ups(scene: Scene) -> Iterator[Array]:
    normal = [plane.normal for plane in scene.planes]
    corners = [np.cross(a, b) for a, b in itertools.combinations(normal[:4], 2)]
    corners = [line / length for line in corners if (length := np.linalg.norm(line)) > 0.5]
    for line in normal + corners:
        yield from (up for up in (line, -line) if _upright(up) or _overhead(up))
    # One wall leaves a turn about its normal open. Its foot settles that.
    for wall in normal[:2]:
        level = np.cross(wall, [0, 1, 0])
        if np.linalg.norm(level) > 0.5:
            level /= np.linalg.norm(level)
            turns = np.radians(np.arange(-30, 31, 1.5))[:, None]
            ups = np.cos(turns) * np.cross(wall, level) + np.sin(turns) * level
            guesses = [guess for up in ups if _upright(up) and (guess := _level(scene, up))]
            if guesses:
                yield max(guesses, key=lambda guess: guess.support).up


def _footing(scene: Scene, up: Array) -> Array:
    return np.vstack([scene.points[scene.facing @ up > SAME_WAY], scene.soles])


def _level(scene: Scene, up: Array) -> Guess | None:
    """The level that most things stand on, and fewest are under."""
    count = round(HIGHEST_M / LEVEL_M)

    def levels(points: Array) -> Array:
        drop = np.clip(-(points @ up) / LEVEL_M, 0, count).astype(int)
        return np.bincount(drop, minlength=count + 1)

    on = np.convolve(levels(_footing(scene, up))[:count], [0.5, 1, 1, 1, 0.5], "same")
    under = np.cumsum(levels(scene.points)[::-1])[::-1]
    support = (on - 2 * under[np.minimum(np.arange(count) + 8, count)]) * scene.share_each
    best = int(support.argmax())
    height = (best + 0.5) * LEVEL_M
    if height < LOWEST_M or on[best] < 8 or support[best] <= 0:
        return None
    return Guess(up, height, float(support[best]))


def _refine(scene: Scene, guess: Guess) -> Guess | None:
    """One least-squares fit to the footing, level planes and walls together."""
    up, height = guess.up, guess.height
    for _ in range(4):
        footing = _footing(scene, up)
        footing = footing[np.abs(footing @ up + height) < thickness(footing[:, 2], height)]
        if len(footing) < 8:
            return None
        cost = np.cov(footing.T) * len(footing) * scene.share_each
        for plane in scene.planes:
            lean = abs(plane.normal @ up)
            if lean < SQUARE:
                size = plane.share * np.linalg.eigvalsh(plane.scatter)[1]
                cost += WALL_TRUST * size * np.outer(plane.normal, plane.normal)
            elif lean**2 > 1 - SQUARE**2:
                cost += plane.share * plane.scatter
        # Where the evidence is one line, any turn about it fits: keep the guess.
        cost += 1e-4 * (np.eye(3) - np.outer(up, up))
        best = np.linalg.eigh(cost)[1][:, 0]
        up = best * np.sign(best @ up)
        height = -float(np.median(footing @ up))
    level = _level(scene, up)
    return level and Guess(up, height, level.support)


def _merit(scene: Scene, guess: Guess) -> float:
    """Rooms are square: their planes are level or plumb."""
    leans = [(abs(plane.normal @ guess.up), plane.share) for plane in scene.planes]
    askew = [(min(lean**2, 1 - lean**2), share) for lean, share in leans]
    return float(sum(share / (1 + off / TRUE**2) for off, share in askew) + 3 * guess.support)
