"""Films a scene: each frame, and the truth about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from tracker.frames import Frame
from tracker.simulator.body import Body, body
from tracker.simulator.optics import Box, Floats, Mount, View, Window
from tracker.simulator.person import Person
from tracker.simulator.scene import Scene
from tracker.simulator.sensor import Sensor

Truth = dict[str, Any]

# A tracker may miss someone who has just arrived, or of whom less than this shows.
ARRIVING_S, LEAST_SHOWN = 0.5, 0.5
UPRIGHT, CROUCHING = 0.08, 0.25
SHINY, DARK_HAIR, HAIR_M = 0.6, 0.4, 0.1


@dataclass(frozen=True)
class Figure:
    person: Person
    body: Body
    window: Window
    distance: Floats


class Film:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.frames = scene, round(scene.seconds * scene.fps)
        self._sensor = Sensor(scene.lens, scene.seed)
        # Most of a room stays put from one frame to the next.
        self._view = lru_cache(1)(lambda mount: View(scene.lens, mount))
        self._box = lru_cache(len(scene.things) + 2)(lambda mount, box: self._view(mount).box(box))
        self._room = lru_cache(1)(self._draw_room)

    def _draw_room(self, mount: Mount, boxes: tuple[Box, ...]) -> tuple[Floats, Floats]:
        walls = self._box(mount, self.scene.walls)[1]
        distance = reduce(np.minimum, (self._box(mount, box)[0] for box in boxes), walls)
        floor = self._view(mount).heights(distance) < 0.001
        return distance, (floor * SHINY * self.scene.shiny).astype(np.float32)

    def _shoot(self, number: int) -> tuple[Frame, Floats, list[Figure]]:
        scene, t = self.scene, number / self.scene.fps
        mount = scene.mount_at(t)
        view = self._view(mount)
        boxes = tuple(thing.box(t) for thing in scene.things if thing.present(t))
        distance, dark = (image.copy() for image in self._room(mount, boxes))
        figures = []
        for person in scene.people:
            with np.errstate(all="ignore"):
                drawn = person.present(t) and view.capsules((shape := body(person, t)).capsules)
            if drawn:
                figures.append(Figure(person, shape, *drawn))
                window, layer = drawn
                front = layer < distance[window]
                np.copyto(distance[window], layer, where=front)
                np.copyto(dark[window], 0, where=front)
                if person.dark_hair:
                    hair = view.heights(distance)[window] > shape.top - HAIR_M
                    dark[window][front & hair] = DARK_HAIR
        depth = self._sensor.sense(distance * view.to_depth, dark, number)
        if scene.covered(t):
            depth[:] = 0
        return Frame(t, depth, view.lens), distance, figures

    def frame(self, number: int) -> Frame:
        return self._shoot(number)[0]

    def shot(self, number: int) -> tuple[Frame, Truth]:
        frame, distance, figures = self._shoot(number)
        t, before = frame.t, (number - 1) / self.scene.fps
        visitors = [self._visitor(figure, distance, t) for figure in figures]
        gestures = [
            {"id": person.id, "name": name}
            for person in self.scene.people
            for stop, name in person.gestures
            if before < stop <= t
        ]
        return frame, {"frame": number, "t": t, "visitors": visitors, "gestures": gestures}

    def _visitor(self, figure: Figure, distance: Floats, t: float) -> Truth:
        person, top, scene = figure.person, figure.body.top, self.scene
        x, y = person.place(t)
        shown = (figure.distance == distance[figure.window]).sum()
        hidden = shown <= LEAST_SHOWN * np.isfinite(figure.distance).sum()
        trunk = np.array([(x + dx, y, top * up) for dx in (-0.2, 0.2) for up in (0.5, 0.8)])
        pixels, _ = self._view(scene.mount_at(t)).project(trunk)
        cut_off = ((pixels < 0) | (pixels >= scene.size)).any()
        height = top if person.wheelchair else person.height
        down = 1 - top / height
        return {
            "id": person.id,
            "x": x,
            "y": y,
            "height": height,
            **({} if UPRIGHT < down < CROUCHING else {"crouching": down >= CROUCHING}),
            "optional": bool(
                hidden or cut_off or scene.covered(t) or t - person.enters < ARRIVING_S
            ),
        }


def film(scene: Scene) -> Iterator[tuple[Frame, Truth]]:
    camera = Film(scene)
    return map(camera.shot, range(camera.frames))
