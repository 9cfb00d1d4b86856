"""Each camera through its real library. None of this has a real camera behind it."""

import itertools
import subprocess
import threading

import numpy as np
import psutil
import pytest

from tests import needs
from tests.tracker.footage import FakeKinect, same, walk
from tracker.frames import Lens
from tracker.sources import open_source, realsense, usb
from wiring.problem import Problem


@pytest.fixture
def oni():
    needs.library("OpenNI2")
    return needs.shared("tracking/recordings/room.oni")


def test_room_oni_gives_its_12_frames_each_time_it_is_read(oni):
    with open_source(str(oni)) as source:
        frames = list(source)
        assert same(source.frames(0.19), frames[6:])
    assert len(frames) == 12
    assert frames[0].depth.sum() == 608764492
    assert frames[0].lens.fx == pytest.approx(575.8, abs=0.1)


def test_an_oni_file_that_is_cut_short_is_refused(oni, tmp_path):
    (cut := tmp_path / "cut.oni").write_bytes(oni.read_bytes()[: oni.stat().st_size // 2])
    with pytest.raises(Problem, match=r"cut\.oni is cut short"):
        open_source(str(cut))


def test_the_openni_dummy_device_is_live_and_leaves_no_process():
    needs.library("OpenNI2")
    before = psutil.Process().children()
    with open_source("openni:Dummy") as source:
        first, second = itertools.islice(source, 2)
    assert source.live
    assert first.depth.shape == (240, 320)
    assert first.depth.any()
    assert second.t > first.t
    assert psutil.Process().children() == before


@pytest.mark.parametrize(("name", "library"), [("kinect:9", "freenect"), ("openni:x", "OpenNI2")])
def test_a_camera_that_is_not_there_is_refused_on_opening(name, library):
    needs.library(library)
    with pytest.raises(Problem, match="camera"):
        open_source(name)


def test_the_kinect_gives_every_frame_and_is_recorded_until_it_goes(tmp_path):
    kinect = FakeKinect(tmp_path / "kinect", walk(0.2, (640, 480))).plug_in(seconds=0.6)
    line = [*kinect.line, "record", "kinect", tmp_path / "out"]
    done = subprocess.run(line, capture_output=True, text=True, timeout=100)
    assert "the camera has gone" in done.stderr
    got = [frame.depth for frame in open_source(str(tmp_path / "out"))]
    assert np.array_equal(got, [frame.depth for frame in kinect.frames] * 3)


def test_a_realsense_software_device_gives_its_depth_and_lens(monkeypatch):
    rs = pytest.importorskip("pyrealsense2", reason="needs the realsense extra")
    device = rs.software_device()
    sensor = device.add_sensor("Depth")
    sensor.add_read_only_option(rs.option.depth_units, 0.00025)
    for uid, fps in enumerate((6, 30)):
        seen, stream = rs.intrinsics(), rs.video_stream()
        seen.width, seen.height, seen.fx, seen.fy, seen.ppx, seen.ppy = 160, 120, 90, 91, 80, 60
        stream.type, stream.fmt, stream.intrinsics = rs.stream.depth, rs.format.z16, seen
        stream.width, stream.height, stream.bpp, stream.fps, stream.uid = 160, 120, 2, fps, uid
        profile = sensor.add_video_stream(stream)
    device.register_info(rs.camera_info.serial_number, "7")
    # A context does not list software devices, even after add_to.
    monkeypatch.setattr(rs.context, "query_devices", lambda _: [device])
    monkeypatch.setattr(realsense, "WAIT_MS", 100)
    depth, unplugged = walk()[0].depth, threading.Event()

    def shoot():
        while not unplugged.wait(0.01):
            image = rs.software_video_frame()
            image.bpp, image.stride, image.pixels = 2, 320, depth
            image.profile = profile.as_video_stream_profile()
            if sensor.get_active_streams():
                sensor.on_video_frame(image)

    threading.Thread(target=shoot, daemon=True).start()
    frames = realsense.frames("7")
    frame = next(frames)
    unplugged.set()
    assert np.array_equal(frame.depth, depth)
    assert frame.lens == Lens(160, 120, 90, 91, 80, 60, pytest.approx(0.00025))
    with pytest.raises(Problem, match="has stopped"):
        list(frames)


@pytest.mark.parametrize(
    ("ids", "source", "why"),
    [
        (["1d6b:0002"], None, "No camera found"),
        (["045e:02b0", "045e:02ae", "045e:02ad"], "kinect", ""),
        (["045e:02b0"], None, "power supply"),
        (["045e:02c4"], None, "Kinect v2"),
        (["045e:02c4", "1d27:0601"], "openni", ""),
        (["8086:0b07"], "realsense", ""),
    ],
)
def test_usb_ids_name_the_camera_or_the_trouble(tmp_path, ids, source, why):
    for port, pair in enumerate(ids):
        (device := tmp_path / f"1-{port}").mkdir()
        for name, value in zip(("idVendor", "idProduct"), pair.split(":"), strict=True):
            (device / name).write_text(f"{value}\n")
    assert usb.plugged_in(tmp_path) == source
    assert why in usb.why_no_camera(tmp_path)
    assert bool(usb.why_no_camera(tmp_path)) != bool(source)
