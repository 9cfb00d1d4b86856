"""Note jitter and drift beside isobar, and what the generator costs. Run it on a quiet machine.

    uv run --group bench python -m benchmarks.timing

Both play the same twelve voices. A note is timed as it is handed to the MIDI library. For the
generator, that is the real process with a stand-in for RtMidi that only notes the time.
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

import isobar
import numpy as np
import psutil

from benchmarks.table import heading, row, verdict
from tests.generator.rig import Rig, voice
from tests.waiting import running

TEMPO = 120
RATIOS = [1, 2, 3, 4] * 3
SETTLE_S = 1.0
STAND_IN = """
import atexit, json, os, pathlib, time

API_UNIX_JACK, sent = 3, []
get_compiled_api = lambda: [2]

if os.environ["REAL_TIME"] == "False":
    os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))

@atexit.register
def save():
    notes = [(time, message[0] & 15) for time, message in sent if message[0] >> 4 == 9]
    granted = os.sched_getscheduler(0) == os.SCHED_FIFO
    pathlib.Path(__file__).with_name("sent.json").write_text(json.dumps([granted, notes]))

class MidiOut:
    __init__ = open_port = close_port = delete = lambda *_: None
    get_ports = lambda _: ["stopwatch"]
    send_message = lambda _, message: sent.append((time.monotonic(), message))
"""
CHANNELS = [channel for channel in range(16) if channel != 9][: len(RATIOS)]


def step(channel):
    return 30 / TEMPO / RATIOS[CHANNELS.index(channel)]


def errors(notes, origin, parts=1):
    """Milliseconds off the grid, less the usual delay."""
    notes = [note for note in notes if note[0] > notes[0][0] + SETTLE_S]
    late = np.array([(at - origin + 0.005) % (step(channel) / parts) for at, channel in notes])
    return 1000 * (late - np.median(late))


def cpu_share(rig, seconds):
    parent = psutil.Process(rig.process.pid)
    family = [parent, *parent.children()]

    def used():
        return sum(sum(process.cpu_times()[:2]) for process in family)

    before = used()
    rig.listen(seconds)
    return (used() - before) / seconds


def ours(seconds, real_time, style=""):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rtmidi.py").write_text(STAND_IN)
        env = os.environ | {"PYTHONPATH": name, "REAL_TIME": str(real_time)}
        music = f'[music]\ntempo = {TEMPO}\nstyle = "{style}"\n'
        with Rig(folder, f'{music}[sound]\nmidi_port = "stopwatch"', env) as rig:
            began = time.monotonic()
            rig.start()
            cost = {"start": time.monotonic() - began}
            rig.until(lambda: rig.playing.ports)
            cost["empty"] = cpu_share(rig, 2)
            rig.voices = [
                voice(id, 0.3, 0.5, faster=ratio, channel=channel + 1, instrument=id)
                for id, (ratio, channel) in enumerate(zip(RATIOS, CHANNELS, strict=True))
            ]
            cost["playing"] = cpu_share(rig, seconds)
            rig.stop()
        granted, notes = json.loads((folder / "sent.json").read_text())
    # A style's rhythms have half steps.
    return errors(notes, origin=0, parts=2 if style else 1), granted, cost


def peer(seconds):
    notes = []

    class Stopwatch(isobar.OutputDevice):
        def note_on(self, note=60, velocity=64, channel=0):
            notes.append((time.monotonic(), channel))

    timeline = isobar.Timeline(TEMPO, output_device=Stopwatch())
    timeline.stop_when_done = True
    for channel in CHANNELS:
        timeline.schedule(
            {
                "note": isobar.PWhite(60, 72),
                "duration": step(channel) * TEMPO / 60,
                "gate": 0.9,
                "channel": channel,
            },
            count=int(seconds / step(channel)),
        )
    timeline.run()
    # Its grid starts with its run, so take the phase at which the slowest voice mostly falls.
    slow = [at for at, channel in notes if channel == CHANNELS[0]]
    return errors(
        notes, np.percentile([at - k * step(CHANNELS[0]) for k, at in enumerate(slow)], 20)
    )


def peer_apart(seconds):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(peer, [seconds])


@contextlib.contextmanager
def busy(cores):
    with contextlib.ExitStack() as held:
        for _ in range(cores):
            held.enter_context(running("-c", "while True: pass", line=[sys.executable]))
        yield


def jitter(errors):
    return np.percentile(np.abs(errors), 99)


def drift(errors):
    first, _, last = np.array_split(errors, 3)
    return np.median(last) - np.median(first)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=14, help="the length of each of six runs")
    seconds = parser.parse_args().seconds
    heading(
        "Load", "Priority", "Jitter p99, ms", "isobar", "Ratio", "Target", "", "Drift, ms", "isobar"
    )
    costs = []
    for load, cores in (("idle", 0), ("all cores busy", os.cpu_count())):
        with busy(cores):
            theirs = peer_apart(seconds)
            for real_time in (True, False):
                mine, granted, cost = ours(seconds, real_time)
                costs.append(cost)
                ratio, target = jitter(mine) / jitter(theirs), 0.1 if granted and cores else 1
                priority = "real-time" if granted else "refused" if real_time else "ordinary"
                jitters = f"{jitter(mine):.2f}", f"{jitter(theirs):.2f}", f"{ratio:.3f}"
                drifts = f"{drift(mine):+.2f}", f"{drift(theirs):+.2f}"
                row(load, priority, *jitters, target, verdict(ratio <= target), *drifts)
    print(
        "\nStart to first report: {start:.2f} s. Share of a core: {empty:.1%} with nobody, "
        "{playing:.1%} with 120 notes a second.".format(**costs[0])
    )


if __name__ == "__main__":
    main()
