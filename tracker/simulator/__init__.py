"""Depth images of scripted people, with a Kinect's noise, and the truth about them.

Places are (x, y) in floor metres, angles are degrees and times are seconds. Each person and thing
has its own clock, `.t`. A call starts at that time, moves the clock to its end and returns the
actor; `.at(t)` sets the clock, which is how one gestures while walking.

    scene = Scene(seconds=20, mount=Mount(height=2.4, pitch=22), size=(320, 240), fps=30, seed=1)
    ann = scene.person((-3, 3), height=1.7)      # also: enters=, wheelchair=, girth=, dark_hair=
    ann.walk((0, 3), speed=1.0).face(30)         # 0 faces the camera
    ann.arms(left=True).wait(1).arms(left=False, seconds=3)   # quick, then slow; also bend=, lag=
    ann.clap(2).crouch().stand().sit().stand().leave()
    scene.person((1, 4)).hold_hands(ann, seconds=5)
    scene.person((2, 5)).push(scene.person((2, 4), wheelchair=True), (0, 3))
    scene.box((1, 5), (1.5, 0.4, 0.45)).at(5).move((0, 5), seconds=2)      # a bench
    scene.box((0, 2.5), (0.4, 0.25, 0.4), enters=8)                        # a bag that is left
    scene.door((1, 6.4)).at(3).swing(-80)
    scene.knock(at=10, yaw=8, pitch=2)
    scene.cover(at=15, seconds=2)

    for frame, truth in film(scene): ...         # truth is a line of a track file, as a dict
    frame, truth = Film(scene).shot(900)         # any one frame, by number

Truth keeps the room's coordinates after a knock, and has no `crouching` key halfway down.
`SCENES` has the named scenes.
"""

from tracker.simulator.film import Film, film
from tracker.simulator.named import SCENES
from tracker.simulator.optics import Mount
from tracker.simulator.scene import Scene

__all__ = ["SCENES", "Film", "Mount", "Scene", "film"]
