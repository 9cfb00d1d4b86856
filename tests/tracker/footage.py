"""Small recordings and a stand-in Kinect, made from the simulator."""

import json
import os
from dataclasses import asdict
from functools import cache

import cv2
import numpy as np

from tests import needs
from tracker.simulator import Film, Scene

FPS = 15


@cache
def walk(seconds=3.0, size=(160, 120)):
    """Someone who crosses the room and comes back."""
    scene = Scene(seconds, size=size, fps=FPS)
    scene.person((-0.8, 3.2)).walk((0.4, 3.2), (-0.8, 3.2), speed=2.4 / seconds)
    film = Film(scene)
    return [film.frame(number) for number in range(film.frames)]


def save_folder(folder, frames, **camera):
    (folder / "depth").mkdir(parents=True)
    lines = ["# seconds file"]
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"depth/{number}.png"), frame.depth)
        lines.append(f"{frame.t!r} depth/{number}.png")
    (folder / "depth.txt").write_text("\n".join(lines) + "\n")
    lens = asdict(frames[0].lens)
    lens["depth_unit_m"] = lens.pop("unit_m")
    (folder / "camera.json").write_text(json.dumps(lens | camera))
    return folder


def same(frames, others):
    frames, others = list(frames), list(others)
    return len(frames) == len(others) and all(
        (a.t, a.lens) == (b.t, b.lens) and np.array_equal(a.depth, b.depth)
        for a, b in zip(frames, others, strict=True)
    )


class FakeKinect:
    """What fakenect replays through libfreenect's own interface. Run programs with `line`."""

    def __init__(self, folder, frames, fps=FPS):
        self.folder, self.frames, self.fps = folder, frames, fps
        self.line = [needs.program("fakenect"), str(folder), *needs.PROGRAM]
        folder.mkdir()
        for number, frame in enumerate(frames):
            header = b"P5 640 480 65535\n"
            (folder / f"{number}.pgm").write_bytes(header + frame.depth.astype("<u2").tobytes())

    def plug_in(self, seconds=120):
        names = [f"d-{1 + n / self.fps:.6f}-{n}.pgm" for n in range(round(seconds * self.fps))]
        for number, name in enumerate(names):
            if not (self.folder / name).exists():
                os.link(self.folder / f"{number % len(self.frames)}.pgm", self.folder / name)
        (self.folder / "INDEX.new").write_text("\n".join(names) + "\n")
        (self.folder / "INDEX.new").replace(self.folder / "INDEX.txt")
        return self

    def unplug(self):
        """The driver's next read fails, and so does each attempt to open it again."""
        (self.folder / "INDEX.txt").unlink()
        for path in self.folder.glob("d-*"):
            path.unlink()
