import itertools
import json
import re

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tracker.footage import same, save_folder, walk
from tracker.frames import Frame
from tracker.sources import open_source
from tracker.sources.folder import in_order
from tracker.sources.source import BadFrame
from wiring.problem import Problem

FRAMES = walk()[:6]


@pytest.fixture
def folder(tmp_path):
    return save_folder(tmp_path / "room", FRAMES)


def edit(path, change):
    path.write_text(change(path.read_text()), newline="")


SAVED_AS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("/", "\\"),
    "tabs and blank lines": lambda text: text.replace(" ", "\t").replace("\n", " \n\n"),
    "csv with a heading": lambda text: text.replace("# ", "").replace(" ", ","),
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d+) ", r"\1,\2;", text),
    "quoted": lambda text: re.sub(r"(?m)^(\d\S*) (.*)$", r'"\1","\2",', text),
    "a title that starts with a number": lambda text: "2027 open day\n" + text,
    "further columns": lambda text: text.replace(".png", ".png 160 120"),
    "remarks": lambda text: text.replace(".png", ".png  # fine"),
}


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
def test_depth_txt_reads_the_same_however_it_was_saved(folder, change):
    edit(folder / "depth.txt", change)
    assert same(open_source(str(folder)), FRAMES)


def test_camera_json_may_have_quoted_numbers_and_further_keys(folder):
    told = json.loads((folder / "camera.json").read_text())
    typed = {key: str(value) for key, value in told.items()} | {"mirrored": "false", "maker": "?"}
    (folder / "camera.json").write_text("\ufeff" + json.dumps(typed))
    assert same(open_source(str(folder)), FRAMES)


def test_a_mirrored_recording_is_turned_back(tmp_path):
    flipped = [Frame(frame.t, frame.depth[:, ::-1], frame.lens) for frame in FRAMES]
    [first, *_] = open_source(str(save_folder(tmp_path, flipped, mirrored=True, cx=70)))
    assert np.array_equal(first.depth, FRAMES[0].depth)
    assert first.lens.cx == 89


def test_camera_json_is_not_passed_over_for_a_capital_or_notepads_ending(tmp_path):
    flipped = [Frame(frame.t, frame.depth[:, ::-1], frame.lens) for frame in FRAMES]
    (save_folder(tmp_path, flipped, Mirror=True) / "camera.json").rename(
        tmp_path / "camera.json.txt"
    )
    assert same(open_source(str(tmp_path)), FRAMES)


def test_a_folder_without_camera_json_is_plain_tum(tmp_path):
    folder = save_folder(tmp_path, walk(0.2, (640, 480)))
    (folder / "camera.json").unlink()
    [first, *_] = open_source(str(folder))
    assert (first.lens.fx, first.lens.cx, first.lens.unit_m) == (525, 319.5, 1 / 5000)


def image(folder):
    return folder / "depth/2.png"


def retime(time):
    return lambda f: edit(f / "depth.txt", lambda text: text.replace(repr(FRAMES[2].t), time))


SPOILT = {
    "is missing": lambda f: image(f).unlink(),
    "truncated": lambda f: image(f).write_bytes(image(f).read_bytes()[:900]),
    "not an image": lambda f: image(f).write_bytes(b""),
    "8-bit greyscale": lambda f: cv2.imwrite(str(image(f)), np.ones((120, 160), np.uint8)),
    "is 16x12": lambda f: cv2.imwrite(str(image(f)), np.ones((12, 16), np.uint16)),
    "line 4: the time 900.0 is out of order": retime("900"),
    "line 4: the time -1.0 is out of order": retime("-1"),
    "line 4: not seconds and a file": retime("soon"),
}


@pytest.mark.parametrize("cause", SPOILT)
def test_one_bad_frame_is_named_and_keeps_its_place(folder, cause, caplog):
    SPOILT[cause](folder)
    readings = list(open_source(str(folder)).readings())
    assert isinstance(readings.pop(2), BadFrame)
    assert same(readings, FRAMES[:2] + FRAMES[3:])
    [message] = caplog.messages
    assert cause in message


def all_8_bit(folder):
    for path in folder.glob("depth/*"):
        cv2.imwrite(str(path), np.ones((120, 160), np.uint8))


REFUSED = {
    "no depth.txt": lambda f: (f / "depth.txt").unlink(),
    "lists no frames": lambda f: (f / "depth.txt").write_text("# nothing\n"),
    "must be in seconds": lambda f: (f / "depth.txt").write_text("0 a.png\n33 b.png\n67 c.png"),
    "8-bit": all_8_bit,
    "not JSON": lambda f: (f / "camera.json").write_text("{"),
    "fx: field required": lambda f: edit(f / "camera.json", lambda t: t.replace("fx", "f")),
    "in pixels of the 160x120": lambda f: edit(
        f / "camera.json", lambda t: t[:-1] + ', "fx": 3.6}'
    ),
    "no camera.json is 640x480": lambda f: (f / "camera.json").unlink(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_folder_that_cannot_play_is_refused_on_opening(folder, cause):
    REFUSED[cause](folder)
    with pytest.raises(Problem, match=cause):
        open_source(str(folder))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("kinnect", "A source is kinect"), (__file__, "not a recording"), ("simulator:x", "crowd")],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(Problem, match=cause):
        open_source(name)


def test_start_counts_from_the_first_frame(tmp_path):
    late = [Frame(1e9 + number, frame.depth, frame.lens) for number, frame in enumerate(FRAMES)]
    assert same(open_source(str(save_folder(tmp_path, late))).frames(3.5), late[4:])


@given(st.lists(st.integers(0, 6).map(float), max_size=8))
def test_as_many_frames_as_can_be_are_kept_in_order(times):
    def rises(some):
        return all(a < b for a, b in itertools.pairwise(some))

    kept = [times[place] for place in sorted(in_order(times))]
    assert rises(kept)
    assert not any(map(rises, itertools.combinations(times, len(kept) + 1)))
