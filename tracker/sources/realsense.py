"""Intel RealSense cameras, through pyrealsense2. `device` is a serial number."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from tracker.frames import Frame, Lens
from tracker.sources.usb import CANNOT_OPEN, GONE, not_found
from wiring.problem import Problem

WAIT_MS = 1500
# The first frame is slow to come.
FIRST_WAIT_MS = 8000
# The size that Intel tunes its D400 cameras for.
WANTED_PIXELS, WANTED_FPS = 848 * 480, 30


def _library() -> Any:
    try:
        import pyrealsense2
    except ImportError:
        raise Problem(
            "A RealSense needs an extra. Run: pip install 'melody-triangle[realsense]'"
        ) from None
    return pyrealsense2


def _distance_from_wanted(profile: Any) -> tuple[int, int]:
    pixels = profile.width() * profile.height()
    return abs(profile.fps() - WANTED_FPS), abs(pixels - WANTED_PIXELS)


def frames(device: str) -> Iterator[Frame]:
    rs = _library()
    context = rs.context()
    offers = [
        (sensor, profile.as_video_stream_profile())
        for camera in context.query_devices()
        if not device or camera.get_info(rs.camera_info.serial_number) == device
        for sensor in camera.query_sensors()
        for profile in sensor.get_stream_profiles()
        if (profile.stream_type(), profile.format()) == (rs.stream.depth, rs.format.z16)
    ]
    if not offers:
        raise Problem(not_found("realsense"))
    sensor, profile = min(offers, key=lambda offer: _distance_from_wanted(offer[1]))
    seen, unit_m = profile.get_intrinsics(), sensor.get_option(rs.option.depth_units)
    lens = Lens(seen.width, seen.height, seen.fx, seen.fy, seen.ppx, seen.ppy, unit_m)
    queue, wait_ms = rs.frame_queue(1), FIRST_WAIT_MS
    try:
        sensor.open(profile)
        sensor.start(queue)
    except RuntimeError:
        raise Problem(CANNOT_OPEN) from None
    try:
        while (arrival := queue.try_wait_for_frame(wait_ms))[0]:
            yield Frame(time.monotonic(), np.array(arrival[1].get_data(), np.uint16), lens)
            wait_ms = WAIT_MS
    except GeneratorExit:
        sensor.stop()
        sensor.close()
        raise
    raise Problem(GONE)
