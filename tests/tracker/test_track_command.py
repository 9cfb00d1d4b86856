import json

import cv2
import pytest

from tests import needs
from tests.tracker.footage import FPS, save_folder, walk
from tracker.frames import Frame
from tracker.offline import sights


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_every_line_of_depth_txt_gets_a_line_and_the_video_lasts_as_long(tmp_path):
    folder = save_folder(tmp_path / "room", walk())
    (folder / "depth/30.png").write_bytes((folder / "depth/30.png").read_bytes()[:2000])
    out, video = tmp_path / "t.jsonl", tmp_path / "t.mp4"
    done = needs.command("track", folder, "--out", out, "--video", video)
    assert done.returncode == 0
    assert "30.png is truncated" in done.stderr
    assert len(done.stderr.splitlines()) == 2
    tracks = lines(out.read_text())
    assert [(line["frame"], line["t"]) for line in tracks] == [(n, n / FPS) for n in range(45)]
    assert "truncated" in tracks[30]["skipped"]
    [visitor] = tracks[31]["visitors"]
    assert (visitor["x"], visitor["y"]) == pytest.approx((-0.05, 3.2), abs=0.2)
    assert tracks[31]["ms"] > 0
    film = cv2.VideoCapture(str(video))
    assert (film.get(cv2.CAP_PROP_FPS), film.get(cv2.CAP_PROP_FRAME_COUNT)) == (FPS, 45)
    assert film.read()[1].shape == (480, 1120, 3)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["room", "t.jsonl", "t.mp4"]


def test_explain_tells_of_arm_movements():
    done = needs.command("track", "simulator:gestures", "--explain", "--duration", 6)
    tracks = lines(done.stdout)
    assert len(tracks) == 180
    assert "double_tempo" in [gesture["name"] for line in tracks for gesture in line["gestures"]]
    reasons = [reason for line in tracks for reason in line.get("explanations", [])]
    assert reasons
    assert all(reason in done.stderr for reason in reasons)


def test_a_covered_lens_is_named_once(tmp_path, caplog):
    dark = [Frame(frame.t, frame.depth * 0, frame.lens) for frame in walk()]
    seen = list(sights(str(save_folder(tmp_path, dark))))
    assert len(seen) == len(dark)
    [message] = caplog.messages
    assert "covered" in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["room/camera.json", "--out", "old"], "not a recording"),
        (["room", "--out", "room/depth.txt"], "would replace"),
        (["room", "--out", "old", "--video", "nowhere/a.mp4"], "Cannot write nowhere/a.mp4"),
    ],
)
def test_a_refusal_is_one_line_and_harms_no_file(tmp_path, arguments, cause):
    save_folder(tmp_path / "room", walk()[:2])
    (tmp_path / "old").write_text("kept")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    done = needs.command("track", *arguments, cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (1, True)
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
