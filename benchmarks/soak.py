"""Long runs: python -m benchmarks.soak day [HOURS] [SEED], or live [MINUTES]"""

import math
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.table import heading, row, verdict
from gallery.render import music
from tests.installation import installation
from tests.jack import Jack
from tests.waiting import until
from tracker.core import Sight
from wiring.messages import Gesture, Visitor
from wiring.settings import Settings

STEP_S = 0.2
FLAT_MB = 10


def tracks(hours, rng):
    """Visitors who come, wander, gesture and go, with a class of 30 now and then."""
    present, made = {}, 0
    for step in range(round(hours * 3600 / STEP_S)):
        t = step * STEP_S
        arrivals = 30 if rng.random() < STEP_S / 10_000 else rng.random() < STEP_S / 40
        for made in range(made + 1, made + 1 + arrivals):  # noqa: B020
            present[made] = t + rng.expovariate(1 / 120), rng.uniform(0, 7), []
        present = {id: stay for id, stay in present.items() if stay[0] > t}
        visitors = []
        for id, (_, phase, gestures) in present.items():
            if rng.random() < STEP_S / 20:
                gestures.append(rng.choice(list(Gesture)))
            # The path's own clock stops for half of the time.
            along = phase + 0.2 * (t // 20 * 10 + min(t % 20, 10))
            x, y = 2.5 * math.sin(along), 3 + 2.5 * math.sin(0.7 * along)
            visitors.append(
                Visitor(id=id, x=x, y=y, gesture_count=len(gestures), gestures=gestures[-4:])
            )
        yield t, Sight(visitors=tuple(visitors))


def day(hours=24, seed=1):
    me, began = psutil.Process(), time.process_time()
    memory, count, longest, last = {}, 0, 0.0, 0.0
    for count, note in enumerate(music(tracks(hours, random.Random(seed)), Settings()), 1):
        assert note.start >= last
        longest, last = max(longest, note.length), note.start
        if count % 2000 == 0:
            memory[int(note.start // 3600)] = me.memory_info().rss / 1e6
    early, late = memory[min(1, max(memory))], memory[max(memory)]
    heading(
        "Hours", "Notes", "Longest note", "Memory after 2 hours, and at the end", "CPU time", ""
    )
    cpu = f"{time.process_time() - began:.0f} s"
    flat = verdict(late - early < FLAT_MB)
    row(hours, f"{count:,}", f"{longest:.1f} s", f"{early:.0f}, {late:.0f} MB", cpu, flat)


def live(minutes=20):
    with (
        tempfile.TemporaryDirectory() as folder,
        Jack() as jack,
        installation(Path(folder), "simulator", env=jack.env) as room,
    ):
        until(room.playing, 60)

        def use():
            family = room.family()
            memory = round(sum(process.memory_info().rss for process in family) / 1e6)
            return memory, sum(p.num_threads() for p in family), sum(p.num_fds() for p in family)

        readings = {}
        for minute in range(1, minutes + 1):
            time.sleep(60)
            readings[minute] = use()
        restarts = room.log.read_text().count("started again")
    heading("Minute", "Memory, MB", "Threads", "File handles")
    shown = sorted({max(minutes * quarter // 4, 1) for quarter in range(1, 5)})
    for minute in shown:
        row(minute, *readings[minute])
    (memory, *counts), (memory_after, *counts_after) = readings[shown[0]], readings[minutes]
    flat = memory_after - memory < FLAT_MB and counts == counts_after and not restarts
    print(f"\nRestarts: {restarts}. Flat: {verdict(flat)}")


if __name__ == "__main__":
    {"day": day, "live": live}[sys.argv[1]](*map(int, sys.argv[2:]))
