"""Xtion and Carmine cameras and .oni files, through OpenNI2. `device` is a URI or a path."""

import contextlib
import itertools
import math
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from openni.utils import InitializationError, OpenNIError

from tracker.frames import Frame, Lens
from tracker.sources.openni_binding import c_api, openni2
from tracker.sources.usb import GONE, not_found
from wiring.problem import Problem

WAIT_S = 1.5
WANTED = (640, 480, 30)
PRIMESENSE_FOCUS = 575.8 / 640
UNITS_M = {
    int(openni2.PIXEL_FORMAT_DEPTH_1_MM): 0.001,
    int(openni2.PIXEL_FORMAT_DEPTH_100_UM): 0.0001,
}


def _initialize() -> None:
    # The binding looks only for the file name that PrimeSense's own package had.
    with contextlib.suppress(OSError):
        c_api.load_dll("libOpenNI2.so.0")
        openni2.loaded_dll_directory = "."
    try:
        openni2.initialize()
    except InitializationError:
        raise Problem("This source needs OpenNI2. Run: sudo apt install libopenni2-0") from None


def _first_camera() -> bytes:
    uris: list[bytes] = openni2.Device.enumerate_uris()
    if not uris:
        raise Problem(not_found("openni"))
    return uris[0]


def _set_up(stream: Any) -> None:
    """A driver that refuses is still usable: mode and mirroring are read back."""
    with contextlib.suppress(OpenNIError):
        stream.configure_mode(*WANTED, openni2.PIXEL_FORMAT_DEPTH_1_MM)
    with contextlib.suppress(OpenNIError):
        stream.set_mirroring_enabled(False)


def _lens(stream: Any, mirrored: bool, image: Any) -> Lens:
    mode = image.videoMode
    if not (unit_m := UNITS_M.get(int(mode.pixelFormat))):
        raise Problem("The depth is in raw disparity. Record it again, in millimetres.")
    fx = fy = PRIMESENSE_FOCUS * mode.resolutionX
    with contextlib.suppress(OpenNIError, ZeroDivisionError):  # not every driver knows its lens
        fx = mode.resolutionX / 2 / math.tan(stream.get_horizontal_fov() / 2)
        fy = mode.resolutionY / 2 / math.tan(stream.get_vertical_fov() / 2)
    left, top = (image.cropOriginX, image.cropOriginY) if image.croppingEnabled else (0, 0)
    cx, cy = (mode.resolutionX - 1) / 2 - left, (mode.resolutionY - 1) / 2 - top
    cx = image.width - 1 - cx if mirrored else cx
    return Lens(image.width, image.height, fx, fy, cx, cy, unit_m)


def _read(stream: Any, from_file: bool) -> Iterator[Frame]:
    mirrored = False
    with contextlib.suppress(OpenNIError):
        mirrored = stream.get_mirroring_enabled()
    for _ in range(stream.get_number_of_frames()) if from_file else itertools.count():
        # read_frame would block for ever.
        if not openni2.wait_for_any_stream([stream], WAIT_S):
            raise Problem(GONE)
        with contextlib.closing(stream.read_frame()) as image:
            lens = _lens(stream, mirrored, image)
            rows = np.frombuffer(image.get_buffer_as_uint16(), np.uint16).reshape(lens.height, -1)
            depth = rows[:, : lens.width][:, :: -1 if mirrored else 1].copy()
            t = image.timestamp / 1e6 if from_file else time.monotonic()
        yield Frame(t, depth, lens)


def frames(device: str) -> Iterator[Frame]:
    _initialize()
    from_file = Path(device).is_file()
    # Closing in any order but the reverse of this crashes.
    with contextlib.ExitStack() as opened:
        try:
            camera = openni2.Device(os.fsencode(device) or _first_camera())
            opened.callback(camera.close)
            if not camera.has_sensor(openni2.SENSOR_DEPTH):
                raise Problem(f"{device or 'The camera'} has no depth stream.")
            stream = camera.create_depth_stream()
            opened.callback(stream.close)
            if from_file:
                camera.playback.set_speed(-1.0)  # a frame for each read, so none is dropped
                camera.playback.set_repeat_enabled(False)
            else:
                _set_up(stream)
            stream.start()
            yield from _read(stream, from_file)
        except (OpenNIError, Problem) as error:
            if from_file and (isinstance(error, OpenNIError) or str(error) == GONE):
                raise Problem(f"{device} is cut short or damaged.") from None
            raise error if isinstance(error, Problem) else Problem(not_found("openni")) from None
