"""The tracker beside PCL's people detector with norfair: `python -m benchmarks.tracking`.

Needs ../shared/tracking, uv and g++. Staged scenes are kept in the temporary folder for the next
run. With `--store` it instead rewrites the scores that the tests compare against.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import numpy as np
import psutil

from benchmarks.table import heading, row, verdict
from tracker.core import Tracker
from tracker.simulator import SCENES, film
from tracker.sources import open_source
from tracker.trackfile import write_tracks

STAGED = ["stroll", "crowd", "still", "gestures", "busy-start", "shiny"]
REAL = ["lab-one", "lab-file", "hall-one", "hall-few", "hall-crowd", "hall-rush", "overhead"]
NEVER_EMPTY = ["--background", "0", "--confidence", "-2.5"]
ROOT = Path(__file__).resolve().parents[1]
YARDSTICK = ROOT.parent / "shared/tracking"
STORED = ROOT / "tests/tracker/scores.json"
STORED_STAGED, STORED_SEED = ["crowd", "gestures"], 1
KEPT = ["mota", "idf1", "f1", "gesture_recall", "gesture_precision", "crouch_balanced_accuracy"]


def script(name, *arguments, uv="uv"):
    line = [uv, "run", "--quiet", "--no-project", YARDSTICK / name, *map(str, arguments)]
    done = subprocess.run(line, cwd=tempfile.gettempdir(), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{name} failed: {done.stderr}")
    return done.stdout


def staged(name, seed, folder, uv="uv"):
    path = folder / f"{name}-{seed}"
    if not (path / "scene.json").exists():
        script("stage.py", name, path, "--seed", seed, uv=uv)
    return path


def score(recording, tracks):
    spec = spec_from_file_location("score", YARDSTICK / "score.py")
    spec.loader.exec_module(scorer := module_from_spec(spec))
    return scorer.score(recording, tracks)


def ours(recording):
    """The scores, and the lines of the track file."""
    with tempfile.NamedTemporaryFile("w+") as file, open_source(str(recording)) as source:
        write_tracks(source, file, None, False, float("inf"))
        file.seek(0)
        return score(recording, Path(file.name)), [json.loads(line) for line in file]


def peers(recording):
    mode = NEVER_EMPTY if recording.name.startswith(("busy-start", "hall")) else []
    with tempfile.NamedTemporaryFile() as file:
        said = script("peer/run.py", recording, file.name, *mode)
        return score(recording, Path(file.name)) | {"ms": float(re.findall(r"[\d.]+", said)[0])}


def kept(recording):
    figures, lines = ours(recording)
    unlabelled = "gestures" not in figures
    # Nobody gestures in the real recordings.
    false = (
        sum(len(line["gestures"]) for line in lines) if unlabelled else figures["false_gestures"]
    )
    return {name: figures[name] for name in KEPT if figures.get(name) is not None} | {
        "position_error_m": figures["position_error_m"],
        "false_gestures": false,
    }


def store(folder):
    scores = {name: kept(YARDSTICK / "recordings" / name) for name in REAL}
    scores |= {name: kept(staged(name, STORED_SEED, folder)) for name in STORED_STAGED}
    STORED.write_text(json.dumps({"version": 1, "scores": scores}, indent=1) + "\n")


def compare(recordings):
    heading("Recording", "MOTA", "Peer", "IDF1", "Peer", "Error, cm", "ms", "Peer")
    results = {}
    for name, path in recordings.items():
        (own, lines), peer = ours(path), peers(path)
        own["times"] = [line["ms"] for line in lines]
        shares = [f"{figures[key]:.3f}" for key in ("mota", "idf1") for figures in (own, peer)]
        error, ms = 100 * own["position_error_m"], np.median(own["times"])
        row(name, *shares, f"{error:.1f}", f"{ms:.2f}", peer["ms"])
        results[name] = own, peer, lines
    return results


def pooled(scores, key):
    """F1 and IDF1 are both twice the hits over all sightings and reports."""
    sizes = [s["visitor_frames"] * (1 + s["recall"]) + s["false_reports"] for s in scores]
    return np.average([s[key] for s in scores], weights=sizes)


def jitter(lines):
    """The 95th percentile of the still visitor's distance from their mean place, in metres."""
    middle = [line["visitors"] for line in lines if 10 < line["t"] < 60]
    still = min(visitor["id"] for visitor in middle[0])
    places = np.array([(v["x"], v["y"]) for each in middle for v in each if v["id"] == still])
    return np.percentile(np.linalg.norm(places - places.mean(axis=0), axis=1), 95)


def memory(minutes):
    """Megabytes after a tenth of the frames and at the end. Run it in a process of its own."""
    scene, tracker, sizes = SCENES["crowd"](1), Tracker(), []
    scene.size, scene.seconds = (160, 120), 20
    small = [frame for frame, _ in film(scene)]
    lens = replace(scene, size=(640, 480)).lens
    for number in range(round(minutes * 60 * scene.fps)):
        depth = small[number % len(small)].depth.repeat(4, axis=0).repeat(4, axis=1)
        tracker.step(replace(small[0], t=number / scene.fps, depth=depth, lens=lens))
        if number % len(small) == 0:
            sizes.append(psutil.Process().memory_info().rss / 1e6)
    print(sizes[len(sizes) // 10], sizes[-1])


def targets(made, real, megabytes):
    own, peer = ([results[side] for results in made.values()] for side in (0, 1))
    real_own, real_peer = ([results[side] for results in real.values()] for side in (0, 1))
    gestures, (crowd, crowd_peer, _) = made["gestures"][0], made["crowd"]
    errors = [sum(1 - figures["idf1"] for figures in side) for side in (own, peer)]
    real_errors = [1 - pooled(side, "idf1") for side in (real_own, real_peer)]
    crouching = [s["crouch_balanced_accuracy"] for s in own if "crouch_balanced_accuracy" in s]
    unasked = sum(s["false_gestures"] for s in own if s is not gestures)
    unasked += sum(len(line["gestures"]) for *_, lines in real.values() for line in lines)
    median, slowest = np.percentile(crowd["times"], [50, 99])
    return [
        ("Staged, worst MOTA", min(s["mota"] for s in own), ">=", 0.98),
        ("Staged, worst IDF1", min(s["idf1"] for s in own), ">=", 0.97),
        ("Staged, identity errors over the peer's", errors[0] / errors[1], "<=", 0.5),
        ("Real, pooled F1", pooled(real_own, "f1"), ">=", 0.97),
        ("Real, identity errors over the peer's", real_errors[0] / real_errors[1], "<=", 0.5),
        ("Staged, worst median error, cm", 100 * max(s["position_error_m"] for s in own), "<=", 6),
        ("Jitter of a still visitor, cm", 100 * jitter(made["still"][2]), "<=", 2),
        ("Gesture recall", gestures["gesture_recall"], ">=", 0.95),
        ("Gesture precision", gestures["gesture_precision"], ">=", 0.95),
        ("Median delay after the arm stops, s", gestures["gesture_delay_s"], "<=", 0.2),
        ("Gestures in scenes without any", unasked, "<=", 0),
        ("Worst crouch accuracy", min(crouching), ">=", 0.95),
        ("Crowd, median time over the peer's", median / crowd_peer["ms"], "<=", 0.25),
        ("Crowd, 99th percentile over the peer's median", slowest / crowd_peer["ms"], "<=", 1),
        ("Memory at the end, MB", megabytes[1], "<=", 250),
        ("Growth after the first tenth, MB", megabytes[1] - megabytes[0], "<=", 2),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=24)
    parser.add_argument("--minutes", type=float, default=60, help="of frames, for memory")
    parser.add_argument("--staged", type=Path, default=Path(tempfile.gettempdir()) / "staged")
    parser.add_argument("--store", action="store_true")
    args = parser.parse_args()
    if args.store:
        store(args.staged)
        return
    made = compare({name: staged(name, args.seed, args.staged) for name in STAGED})
    real = compare({name: YARDSTICK / "recordings" / name for name in REAL})
    code = f"from benchmarks.tracking import memory; memory({args.minutes})"
    megabytes = list(map(float, subprocess.check_output([sys.executable, "-c", code]).split()))
    heading("Measure", "Result", "Target", "")
    for name, value, way, target in targets(made, real, megabytes):
        met = value >= target if way == ">=" else value <= target
        row(name, f"{value:.3g}", f"{way} {target}", verdict(bool(met)))


if __name__ == "__main__":
    main()
