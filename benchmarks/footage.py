"""Recordings of simulated people, at a Kinect's size."""

import dataclasses

from tracker.recording.writer import Recorder, create
from tracker.simulator import SCENES, film


def recording(path, name, seed, seconds, repeats=1):
    """The first `seconds` of a named scene, `repeats` times over."""
    scene = SCENES[name](seed)
    scene.size, scene.seconds = (640, 480), seconds
    frames, recorder = [frame for frame, _ in film(scene)], Recorder(create(path), None, {})
    for repeat in range(repeats):
        for frame in frames:
            recorder.add(dataclasses.replace(frame, t=frame.t + repeat * seconds), patient=True)
    recorder.finish()
    return path
