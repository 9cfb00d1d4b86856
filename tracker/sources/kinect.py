"""The first Kinect, through libfreenect. `device` counts Kinects from 0."""

import contextlib
import ctypes
import time
from collections.abc import Iterator
from ctypes import POINTER, byref, c_int8, c_int16, c_int32, c_long, c_uint16, c_uint32, c_void_p

import numpy as np

from tracker.frames import Frame, Lens
from tracker.sources.usb import CANNOT_OPEN, GONE, not_found
from wiring.problem import Problem

LENS = Lens(640, 480, 571.0, 571.0, 319.5, 239.5)
CAMERA_ONLY = 2
INTERRUPTED = -10
WAIT_US = 100_000
OnDepth = ctypes.CFUNCTYPE(None, c_void_p, POINTER(c_uint16), c_uint32)


class Mode(ctypes.Structure):
    _fields_ = (
        *((name, c_int32) for name in ("reserved", "resolution", "format", "bytes")),
        *((name, c_int16) for name in ("width", "height")),
        *((name, c_int8) for name in ("bits", "padding", "fps", "valid")),
    )


# What freenect_find_depth_mode gives for millimetres; fakenect aborts if asked.
MILLIMETRES = Mode(261, 1, 5, 614400, 640, 480, 16, 0, 30, 1)


def _library() -> ctypes.CDLL:
    for name in ("libfreenect.so.0.5", "libfreenect.so.0", "libfreenect.dylib"):
        with contextlib.suppress(OSError):
            return ctypes.CDLL(name)
    raise Problem("The Kinect needs libfreenect. Run: sudo apt install libfreenect0.5")


def frames(device: str) -> Iterator[Frame]:
    if device and not device.isdecimal():
        raise Problem(f"kinect:{device} is no camera. The first Kinect is kinect:0.")
    library, context, kinect = _library(), c_void_p(), c_void_p()
    arrived: list[Frame] = []

    def on_depth(_kinect: int, pixels: "ctypes._Pointer[c_uint16]", _ticks: int) -> None:
        depth = np.ctypeslib.as_array(pixels, (LENS.height, LENS.width)).copy()
        arrived.append(Frame(time.monotonic(), depth, LENS))

    callback = OnDepth(on_depth)
    with contextlib.ExitStack() as opened:
        if library.freenect_init(byref(context), None) < 0:
            raise Problem(not_found("kinect"))
        opened.callback(library.freenect_shutdown, context)
        library.freenect_select_subdevices(context, CAMERA_ONLY)
        if library.freenect_num_devices(context) <= int(device or 0):
            raise Problem(not_found("kinect"))
        if library.freenect_open_device(context, byref(kinect), int(device or 0)) < 0:
            raise Problem(CANNOT_OPEN)
        opened.callback(library.freenect_close_device, kinect)
        library.freenect_set_depth_callback(kinect, callback)
        library.freenect_set_depth_mode(kinect, MILLIMETRES)
        if library.freenect_start_depth(kinect) < 0:
            raise Problem(CANNOT_OPEN)
        opened.callback(library.freenect_stop_depth, kinect)
        while True:
            status = library.freenect_process_events_timeout(context, (c_long * 2)(0, WAIT_US))
            if status < 0 and status != INTERRUPTED:
                raise Problem(GONE)
            yield from arrived
            arrived.clear()
