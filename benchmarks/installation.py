"""The whole installation: time to the first note, delay through the processes, and CPU."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.footage import recording
from benchmarks.table import heading, row, verdict
from tests.installation import installation
from tests.jack import QUIET, Jack
from tests.waiting import private_config, running, until

SECONDS = 30
# The real commands, with a clock read where a frame is offered and where voices are heard. An
# extra visitor, whose place counts the frames, ties the two together.
PROBES = {
    "tracker": """
import dataclasses
from tracker.core import Tracker
from tracker.shell.feed import Feed
from wiring.messages import Visitor
offer, step, place = Feed._offer, Tracker.step, lambda frame: round(frame.t * 30) % 100 - 50
def offered(self, frame):
    print(time.monotonic(), place(frame), flush=True)
    offer(self, frame)
def stepped(self, frame):
    sight, extra = step(self, frame), Visitor(id=9999, x=place(frame), y=3)
    return dataclasses.replace(sight, visitors=(*sight.visitors, extra))
Feed._offer, Tracker.step = offered, stepped
""",
    "mapper": "",
    "generator": """
from generator.ensemble import Ensemble
hear = Ensemble.hear
def heard(self, voices, now):
    for voice in voices:
        if voice.owner == 9999:
            print(time.monotonic(), round(voice.x), flush=True)
    hear(self, voices, now)
Ensemble.hear = heard
""",
}


def delays(folder, crowd):
    places = ("--config", private_config(folder, f'[camera]\nsource = "{crowd}"'))
    places += ("--state-dir", folder)

    def probed(role):
        script = f"import time\n{PROBES[role]}\nfrom gallery.cli import main\nmain()"
        told = {"stdout": (folder / role).open("w"), "stderr": QUIET["stderr"]}
        return running("-c", script, role, *places, line=[sys.executable], **told)

    with probed("generator"), probed("mapper"), probed("tracker") as tracker:
        tracker.wait(4 * SECONDS)
    offered, heard = (np.loadtxt(folder / role) for role in ("tracker", "generator"))
    # The first seconds, when the floor is being found, are reported by the first note's time.
    later = [(t, heard[(heard[:, 0] > t) & (heard[:, 1] == x), 0]) for t, x in offered[150:-2]]
    return [1000 * (times[0] - t) for t, times in later if len(times)]


def first_note(folder):
    with Jack() as jack, jack.monitor() as sent:
        began = time.monotonic()
        with installation(folder, more=jack.settings("monitor"), env=jack.env):
            until(lambda: any(message.type == "note_on" for message in sent()))
            return time.monotonic() - began


def cpu(folder, crowd):
    with Jack() as jack, installation(folder, crowd, "--loop", env=jack.env) as room:
        until(lambda: room.playing() and room.health()["well"], 60)
        family = [psutil.Process(room.process.pid), *room.family()]
        before = [sum(process.cpu_times()[:2]) for process in family]
        time.sleep(SECONDS)
        names = [next(w for w in p.cmdline()[3:] if w != "gallery") for p in family]
        used = [sum(p.cpu_times()[:2]) - then for p, then in zip(family, before, strict=True)]
        return {name: seconds / SECONDS for name, seconds in zip(names, used, strict=True)}


def main(folder):
    crowd = recording(folder / "crowd.mcap", "crowd", 71, SECONDS)
    heading("What", "Measured", "Target", "")
    start = statistics.median(first_note(folder) for _ in range(5))
    row("`play`, from starting to the first note", f"{start:.1f} s", "3 s", verdict(start <= 3))
    median, worst = np.percentile(delays(folder, crowd), [50, 99])
    figure = f"{median:.1f} ms, {worst:.1f} ms"
    row("Frame to generator: median, 99th percentile", figure, "15 ms", verdict(worst <= 15))
    shares = cpu(folder, crowd)
    total = sum(shares.values())
    row("All processes, 8 visitors, of one core", f"{total:.0%}", "50%", verdict(total <= 0.5))
    print("\n" + ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
