"""The tracker as a real process."""

import signal
import socket
import subprocess

import cv2
import numpy as np
import psutil
import pytest
from pythontuio import TuioClient

from tests import needs
from tests.tracker.footage import FakeKinect, save_folder, walk
from tests.tracker.others import Others
from tests.waiting import running, until
from tracker.core import Tracker
from tracker.frames import Frame
from tracker.offline import sights
from tracker.shell import recordings
from tracker.shell.keeper import ROOM
from tracker.shell.outputs import TuioOutput
from tracker.sources import open_source, plugged_in
from wiring.link import free_addresses
from wiring.messages import (
    Area,
    Fault,
    Mount,
    Picture,
    Recording,
    Visitor,
    Watching,
)
from wiring.settings import Settings, layers


@pytest.fixture
def others(tmp_path):
    return Others(tmp_path)


@pytest.fixture
def room(tmp_path):
    return save_folder(tmp_path / "room", walk())


@pytest.fixture
def kinect(tmp_path):
    return FakeKinect(tmp_path / "kinect", walk(3.0, (640, 480))).plug_in()


def places(visitors):
    return [(v.id, round(v.x, 3), round(v.y, 3)) for v in visitors]


def test_a_replay_tells_the_mapper_of_every_frame_then_ends_and_stores_nothing(others, room):
    with running("tracker", room, "--speed", 5, *others.options) as process:
        until(lambda: others.listen() or process.poll() is not None)
    others.listen()
    assert process.returncode == 0
    told = [places(snapshot.all(Visitor)) for snapshot in others.heard["mapper"]]
    expected = [places(seen.sight.visitors) for seen in sights(str(room))]
    assert any(expected)
    assert all(frame in told for frame in expected)
    last = others.heard["mapper"][-1]
    assert (last.all(Visitor), bool(last.one(Area))) == ([], True)
    assert last.one(Mount).height == pytest.approx(2.4, abs=0.1)
    assert not (others.state / ROOM).exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["room/camera.json"], "not a recording"),
        (["room", "--start", 9], "no frame from 9 seconds"),
        (["room", "--speed", 0], "between 0.05 and 20"),
    ],
)
def test_what_cannot_be_replayed_is_one_line(others, room, arguments, cause):
    done = needs.command("tracker", *arguments, *others.options, cwd=room.parent)
    [line] = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (1, True)


def test_the_console_gets_pictures_and_recordings_of_a_loop(others, room):
    with others.tracker(room, "--loop", "--speed", 4, "--start", 1):
        assert not any(told.one(Picture) for told in others.heard["console"])
        others.asking = [Watching()]
        jpeg = np.frombuffer(others.entry(Picture).jpeg, np.uint8)
        assert cv2.imdecode(jpeg, cv2.IMREAD_COLOR).shape == (240, 320, 3)
        others.ask(1, "start_recording")
        path = others.entry(Recording).path
        others.until(lambda told: (now := told.one(Recording)) and now.seconds >= 3)
        others.ask(2, "stop_recording")
        others.until(lambda told: not told.one(Recording) and not told.one(Picture))
    assert path.startswith(str(others.state / "recordings"))
    times = [frame.t for frame in open_source(path)]
    assert len(times) > 45
    assert 0 < np.diff(times).min() <= np.diff(times).max() < 0.07


def test_the_source_follows_the_settings_and_is_never_the_simulator_unasked(others, room):
    def use(source):
        layers.store(others.state / layers.CHANGES, {"camera": {"source": source, "loop": True}})

    with others.tracker():
        if not plugged_in():
            assert "No camera found" in others.fault("no_camera")
            assert not any(told.entries for told in others.heard["mapper"])
        use("none")
        others.until(lambda told: not told.all(Fault))
        use(str(room / "camera.json"))
        assert "not a recording" in others.fault("no_camera")
        use(str(room))
        others.entry(Visitor, "mapper")


def test_a_camera_that_is_missing_goes_or_hangs_is_named_and_comes_back(others, kinect):
    def back():
        others.until(lambda told: told.one(Visitor) and not told.all(Fault))

    kinect.unplug()
    with others.tracker("kinect", kinect=kinect) as tracker:
        others.fault("no_camera")
        kinect.plug_in()
        back()

        [driver] = tracker.children()
        driver.suspend()
        others.until(lambda told: not told.all(Visitor) and not told.all(Fault))
        assert "no picture for 2 seconds" in others.fault("no_camera")
        back()
        assert not driver.is_running()

        kinect.unplug()
        others.fault("no_camera")
        others.until(lambda told: not told.all(Visitor), "mapper")
        kinect.plug_in()
        back()

        [driver] = tracker.children()
        driver.suspend()
        tracker.kill()
        until(lambda: not driver.is_running() or driver.status() == psutil.STATUS_ZOMBIE)


def test_a_camera_keeps_its_calibration_until_told_to_start_anew(others, kinect):
    others.state.mkdir()
    (others.state / ROOM).write_bytes(b"damaged")
    with others.tracker("kinect", kinect=kinect):
        others.entry(Visitor)
    assert (others.state / "room.unread").read_bytes() == b"damaged"
    stored = others.heard["console"][-1].one(Mount).calibration

    # From here on, nothing can be stored.
    (others.state / f".new-{ROOM}").mkdir()
    kinect.frames = kinect.frames[:1]
    kinect.unplug()
    kinect.plug_in()
    with others.tracker("kinect", kinect=kinect):
        assert others.entry(Mount).calibration == stored
        others.ask(1, "recalibrate")
        assert "cannot be stored" in others.fault("not_stored")
        assert others.entry(Mount).calibration != stored


def test_record_works_through_the_service_and_replays_to_the_same_tracks(tmp_path, kinect):
    (deep := tmp_path / ("long" * 30)).mkdir()
    others, out = Others(deep), tmp_path / "out.mcap"
    with others.tracker("kinect", kinect=kinect):
        others.entry(Visitor)
        # Not under fakenect: the frames can only come from the service.
        with running("record", "kinect", out, *others.options) as record:
            others.until(lambda told: (now := told.one(Recording)) and now.seconds >= 2)
            record.send_signal(signal.SIGINT)
            until(lambda: others.listen() or record.poll() is not None)
        assert record.returncode == 0
        others.entry(Visitor)
    live = [places(told.all(Visitor)) for told in others.heard["mapper"]]
    replayed = [places(seen.sight.visitors) for seen in sights(str(out))]
    assert len(replayed) > 10
    assert replayed[0]
    remaining = iter(live)
    changes = [b for a, b in zip([None, *replayed], replayed, strict=False) if a != b]
    assert all(frame in remaining for frame in changes)


def test_the_watchdog_is_fed_with_no_frames(others, tmp_path_factory, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(tmp_path_factory.mktemp("n") / "s"))
        systemd.settimeout(30)
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        with others.tracker("none"):
            assert b"READY=1" in systemd.recv(99)
            assert systemd.recv(99) == b"WATCHDOG=1"


def test_python_tuio_follows_a_visitor(tmp_path, room):
    client = TuioClient(("127.0.0.1", 0))
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        link.bind(("127.0.0.1", 0))
        link.settimeout(30)
        others = Others(tmp_path, 'tuio_output = "{}:{}"'.format(*link.getsockname()))
        with others.tracker(room, "--loop"):
            while not (client.cursors and client.cursors[0].velocity[0] < -0.1):
                client.call_handlers_for_packet(*link.recvfrom(2**16))
    [cursor] = client.cursors
    assert 0.35 < cursor.position[0] < 0.6
    assert cursor.position[1] == pytest.approx((6 - 3.2) / 6, abs=0.04)


def test_oscdump_reads_the_tuio(tmp_path, room):
    [address] = free_addresses(1)
    others = Others(tmp_path, f'tuio_output = "{address}"')
    dump = [needs.program("oscdump"), "-L", address.partition(":")[2]]
    with (
        running(line=dump, stdout=subprocess.PIPE, text=True) as oscdump,
        others.tracker(room, "--loop", "--speed", 3),
    ):
        said = [next(oscdump.stdout)]
        while not (len(said) > 3 and '"set"' in said[-2]):
            said.append(next(oscdump.stdout))
    assert [line.split()[1:4] for line in said[-4:]] == [
        ["/tuio/2Dcur", "ss", '"source"'],
        ["/tuio/2Dcur", "si", '"alive"'],
        ["/tuio/2Dcur", "sifffff", '"set"'],
        ["/tuio/2Dcur", "si", '"fseq"'],
    ]


def test_tuio_is_not_sent_to_the_mappers_own_input():
    output = TuioOutput(layers.check({"network": {"tuio_output": "localhost:3333"}}))
    assert 'tuio_input = ""' in output.fault.sentence


def test_the_consoles_recording_stops_by_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "LONGEST_S", 1.0)
    takes = recordings.Recordings(tmp_path)
    takes.start(Tracker(), Settings())
    [entry] = takes.entries
    for frame in walk():
        takes.add(frame)
    assert not takes.entries
    takes.close()
    assert len(list(open_source(entry.path))) == 15


def test_the_console_is_told_of_a_covered_lens(others, tmp_path):
    dark = [Frame(frame.t, frame.depth * 0, frame.lens) for frame in walk()]
    with others.tracker(save_folder(tmp_path / "dark", dark), "--loop", "--speed", 10):
        assert "lens" in others.fault("covered")
