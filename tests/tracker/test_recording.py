import json
import resource
import shutil
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from mcap.reader import make_reader

from tests import needs
from tests.tracker.footage import same, save_folder, walk
from tests.waiting import running, until
from tracker.frames import Frame, Lens
from tracker.recording import layout, writer
from tracker.sources import open_source
from tracker.sources.source import BadFrame
from wiring.problem import Problem

FRAMES = walk()


def record(path, frames=FRAMES, state=b"room"):
    recorder = writer.Recorder(writer.create(path), state, {"music": {"tempo": 80}})
    for frame in frames:
        recorder.add(frame, patient=True)
    recorder.finish()
    return recorder.outcome


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    record(path := tmp_path_factory.mktemp("recording") / "whole.mcap")
    return path


def read(path, start=0.0):
    with open_source(str(path)) as source:
        return list(source.readings(start))


@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2)), st.floats(allow_nan=False))
def test_any_frame_is_packed_without_loss(depth, t):
    frame = Frame(t, depth, Lens(*depth.shape[::-1], 1 / 3, 2.0, 3.0, 4.0, 1 / 5000))
    assert same([layout.unpack(layout.pack(frame))], [frame])


def test_a_frame_with_every_depth_is_packed_without_loss():
    depth = np.random.default_rng(1).permutation(2**16).astype(np.uint16).reshape(256, 256)
    frame = Frame(0.0, depth, Lens(256, 256, 1, 1, 1, 1))
    assert same([layout.unpack(layout.pack(frame))], [frame])


def test_a_recording_gives_back_frames_state_and_settings(whole):
    with open_source(str(whole)) as source:
        assert same(source, FRAMES)
        assert same(source.frames(2.0), FRAMES[30:])
        assert (source.state, source.settings) == (b"room", {"music": {"tempo": 80}})


def test_the_mcap_library_can_seek_in_it(whole):
    with whole.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        assert len(reader.get_summary().chunk_indexes) == len(FRAMES)
        assert len(list(reader.iter_messages(layout.TOPIC))) == len(FRAMES)


@given(share=st.floats(0.1, 0.9))
def test_a_recording_cut_anywhere_plays_until_the_cut(whole, share):
    data = whole.read_bytes()
    (cut := whole.with_name("cut")).write_bytes(data[: int(len(data) * share)])
    frames = read(cut)
    assert len(frames) >= int(share * len(FRAMES)) - 1
    assert same(frames, FRAMES[: len(frames)])
    assert same(read(cut, 0.1), frames[2:])


@given(share=st.floats(0, 0.999), junk=st.binary(min_size=1, max_size=8))
def test_damage_never_gives_a_wrong_frame(whole, share, junk):
    data = bytearray(whole.read_bytes())
    at = int(share**4 * len(data))  # mostly near the start, where the structure is
    data[at : at + len(junk)] = junk
    (damaged := whole.with_name("damaged")).write_bytes(data)
    try:
        readings = read(damaged)
    except Problem:
        return
    good = [reading for reading in readings if not isinstance(reading, BadFrame)]
    assert same(good, [frame for frame in FRAMES if frame.t in {one.t for one in good}])


def test_one_damaged_frame_costs_one_frame(whole, tmp_path, caplog):
    with whole.open("rb") as file:
        at = make_reader(file).get_summary().chunk_indexes[15].chunk_start_offset + 500
    data = bytearray(whole.read_bytes())
    data[at] ^= 0xFF
    (tmp_path / "damaged").write_bytes(data)
    assert same(open_source(str(tmp_path / "damaged")), FRAMES[:15] + FRAMES[16:])
    assert "the frame at 1.00 s is damaged" in caplog.text


def test_a_newer_version_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(layout, "VERSION", 2)
        record(tmp_path / "new", FRAMES[:1])
    with pytest.raises(Problem, match="has version 2"):
        open_source(str(tmp_path / "new"))


def test_it_stops_before_the_disk_is_full_and_does_not_start_on_a_full_one(tmp_path, monkeypatch):
    recorder = writer.Recorder(writer.create(tmp_path / "a"), None, {})
    monkeypatch.setattr(writer, "RESERVE_BYTES", 2 * shutil.disk_usage(tmp_path).total)
    until(lambda: recorder.add(FRAMES[0]) or recorder.done)
    assert recorder.outcome.trouble == writer.FULL
    assert len(read(tmp_path / "a")) == recorder.outcome.frames
    with pytest.raises(Problem, match="nearly full"):
        writer.create(tmp_path / "b")
    assert not (tmp_path / "b").exists()


def test_a_stalled_disk_ends_the_recording_and_never_holds_up_a_frame(tmp_path, monkeypatch):
    moving = threading.Event()
    monkeypatch.setattr(layout, "pack", lambda frame: moving.wait() and b"")
    recorder = writer.Recorder(writer.create(tmp_path / "a"), None, {})
    for _ in range(2 * writer.MOST_WAITING):
        recorder.add(FRAMES[0])
    moving.set()
    recorder.finish()
    assert "too slow" in recorder.outcome.trouble


def test_record_keeps_to_the_duration_and_never_overwrites(tmp_path):
    folder, out = save_folder(tmp_path / "room", FRAMES), tmp_path / "out.mcap"
    (config := tmp_path / "c.toml").write_text('[alerts]\nwebhook = "http://localhost/secret"')
    done = needs.command("record", folder, out, "--duration", 1, "--config", config)
    assert (done.returncode, done.stdout) == (0, f"{out} has 15 frames, over 0.9 seconds.\n")
    again = needs.command("record", folder, out)
    assert again.returncode == 1
    assert "never overwritten" in again.stderr
    assert same(read(out), FRAMES[:15])
    assert "secret" not in json.dumps(open_source(str(out)).settings)


def test_record_leaves_no_file_for_a_source_that_is_none(tmp_path):
    assert needs.command("record", "nothing", tmp_path / "out").returncode == 1
    assert not (tmp_path / "out").exists()


def test_a_write_that_fails_keeps_the_frames_before_it(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    done = needs.command("record", "simulator", tmp_path / "out", preexec_fn=limit)
    assert done.returncode == 1
    assert "stopped early" in done.stderr
    assert f"has {len(read(tmp_path / 'out'))} frames" in done.stderr


def test_a_killed_recording_still_plays(tmp_path):
    out = tmp_path / "out"
    with running("record", "simulator", out) as process:
        until(lambda: out.exists() and out.stat().st_size > 500_000)
        process.kill()
    frames = read(out)
    assert len(frames) > 5
    assert same(frames, (f for f, _ in zip(open_source("simulator"), frames, strict=False)))
