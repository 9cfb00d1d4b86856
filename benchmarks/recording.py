"""Recording beside PNG folders and plain MCAP, a live camera's path, and the simulator's speed.

    uv run python -m benchmarks.recording

It needs the real recordings in ../shared. The live camera is fakenect, replaying one of them.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from mcap.reader import make_reader
from mcap.writer import Writer

from benchmarks.table import heading, row, verdict
from tests import needs
from tests.tracker.footage import FakeKinect, same
from tests.tracker.others import Others
from tests.waiting import until
from tracker.recording.writer import Recorder, create
from tracker.simulator import SCENES, Film
from tracker.sources import open_source
from wiring.messages import Fault, Mount, Visitor

RECORDINGS = needs.SHARED / "tracking/recordings"
FPS, LIVE_S = 30, 20


def write_ours(frames, path):
    recorder = Recorder(create(path), None, {})
    for frame in frames:
        recorder.add(frame, patient=True)
    recorder.finish()


def read_ours(path):
    with open_source(str(path)) as source:
        return list(source)


def write_png(frames, path):
    path.mkdir()
    for number, frame in enumerate(frames):
        cv2.imwrite(str(path / f"{number}.png"), frame.depth)


def read_png(path):
    return [cv2.imread(str(image), cv2.IMREAD_UNCHANGED) for image in path.iterdir()]


def write_plain(frames, path):
    writer = Writer(str(path))
    writer.start()
    channel = writer.register_channel("/depth", "", 0)
    for number, frame in enumerate(frames):
        writer.add_message(channel, number, frame.depth.tobytes(), number)
    writer.finish()


def read_plain(path):
    with path.open("rb") as file:
        return list(make_reader(file, validate_crcs=True).iter_messages())


FORMATS = {
    "record": (write_ours, read_ours),
    "PNG folder": (write_png, read_png),
    "raw pixels in MCAP, zstd": (write_plain, read_plain),
}


def cpu(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def formats(scratch):
    totals, shares, raw, count = {name: Counter() for name in FORMATS}, {}, 0, 0
    for listing in sorted(RECORDINGS.glob("*/depth.txt")):
        frames, room = read_ours(listing), listing.parent.name
        size = sum(frame.depth.nbytes for frame in frames)
        raw, count = raw + size, count + len(frames)
        for name, (write, read) in FORMATS.items():
            path = scratch / f"{room} {name}"
            totals[name].update(write=cpu(write, frames, path), read=cpu(read, path))
            files = path.iterdir() if path.is_dir() else [path]
            totals[name].update(size=sum(file.stat().st_size for file in files))
        ours = scratch / f"{room} record"
        assert same(read_ours(ours), frames)
        shares[room] = ours.stat().st_size / size
    heading(
        "Format", "Share of raw size", "Ours / this", "Write, ms a frame", "Read", "Target 0.25"
    )
    for name, total in totals.items():
        share, ratio = total["size"] / raw, totals["record"]["size"] / total["size"]
        times = (f"{1000 * total[work] / count:.1f}" for work in ("write", "read"))
        row(name, f"{share:.3f}", f"{ratio:.2f}", *times, verdict(share <= 0.25))
    print("\nBy recording:", ", ".join(f"{room} {share:.2f}" for room, share in shares.items()))


def live(scratch):
    frames = read_ours(RECORDINGS / "hall-crowd")
    kinect, others = FakeKinect(scratch / "kinect", frames, FPS).plug_in(), Others(scratch)
    number_of = {frame.depth.tobytes(): number for number, frame in enumerate(frames)}
    out, began = scratch / "live.mcap", time.monotonic()
    with others.tracker("kinect", kinect=kinect) as tracker:
        others.entry(Mount)
        start_s, [driver] = time.monotonic() - began, tracker.children()

        def used():
            return sum(sum(process.cpu_times()[:2]) for process in (tracker, driver))

        before, line = used(), ["record", "kinect", out, "--duration", LIVE_S, *others.options]
        with subprocess.Popen([*needs.PROGRAM, *map(str, line)], stdout=subprocess.PIPE) as record:
            until(lambda: others.listen() or record.poll() is not None, 3 * LIVE_S)
        share = (used() - before) / LIVE_S
        memory = [process.memory_info().rss / 1e6 for process in (tracker, driver)]
        driver.suspend()
        began = time.monotonic()
        others.until(lambda told: not told.all(Visitor), "mapper")
        gone_s = time.monotonic() - began
        others.fault("no_camera")
        others.until(lambda told: told.one(Visitor) and not told.one(Fault))
        back_s = time.monotonic() - began
    with open_source(str(out)) as source:
        numbers = [number_of[frame.depth.tobytes()] for frame in source]
    dropped = ((np.diff(numbers) - 1) % len(frames)).sum()
    heading("A 640x480 camera at 30 fps", "Measured", "Target", "")
    row(f"Frames dropped of {len(numbers)} recorded", dropped, 0, verdict(not dropped))
    row("Driver frozen, to visitors gone", f"{gone_s:.1f} s", "2 s", verdict(gone_s <= 2))
    row("Driver frozen, to visitors back", f"{back_s:.1f} s", "5 s", verdict(back_s <= 5))
    both = "{:.0f} + {:.0f} MB".format(*memory)
    row("Memory of tracker and driver", both, "250 MB", verdict(sum(memory) < 250))
    row("Share of a core, tracking and recording", f"{share:.0%}", "", "")
    row("Start to calibrated", f"{start_s:.1f} s", "", "")


def simulator():
    heading("Simulator scene", "Frames a second", "Target 30")
    for name, script in SCENES.items():
        film = Film(script())
        numbers = range(0, film.frames, 5)
        rate = len(numbers) / cpu(list, map(film.frame, numbers))
        row(name, f"{rate:.0f}", verdict(rate >= FPS))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        formats(Path(folder))
        live(Path(folder))
    simulator()
