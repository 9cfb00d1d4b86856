"""Random faults against `play`, on a real MIDI port: python -m benchmarks.faults [N] [SEED]"""

import contextlib
import random
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.table import heading, row, verdict
from tests.installation import ROLES, alive, installation, note_lengths
from tests.jack import Jack
from tests.waiting import until
from wiring.link import udp
from wiring.settings import layers
from wiring.settings.network import endpoint

VICTIMS = (*ROLES, "generator.midi.player")
KINDS = [
    *(f"{how} {who}" for how in ("kill", "kill", "freeze") for who in VICTIMS),
    "flood",
    "settings",
]


def victim(room, name):
    if name in ROLES:
        return room.child(name)
    return until(lambda: [p for p in alive(room.family()) if name in p.cmdline()])[0]


def inflict(room, kind, rng):
    """Returns once the cause has gone."""
    how, _, who = kind.partition(" ")
    if who:
        process = victim(room, who)
        process.kill() if how == "kill" else process.suspend()
        until(lambda: not alive([process]))
    elif how == "settings":
        good = room.config.read_text()
        room.config.write_text(good + "volume = loud")
        until(lambda: "settings" in room.codes())
        room.config.write_text(good)
    else:
        network = layers.load(room.config).network
        with udp() as link:
            for _ in range(20_000):
                with contextlib.suppress(BlockingIOError):
                    address = endpoint(getattr(network, rng.choice(ROLES)))
                    link.sendto(rng.randbytes(rng.randrange(200)), address)


def main(folder, count=100, seed=1):
    rng, found = random.Random(seed), defaultdict(list)
    with (
        Jack() as jack,
        jack.monitor() as sent,
        installation(
            folder, "simulator:crowd", more=jack.settings("monitor"), env=jack.env
        ) as room,
    ):

        def notes():
            return sum(message.type == "note_on" for message in sent())

        until(lambda: room.playing() and notes(), 60)
        for kind in rng.choices(KINDS, k=count):
            time.sleep(rng.uniform(1, 2))
            first, began = len(sent()), time.monotonic()
            with contextlib.suppress(psutil.NoSuchProcess):
                inflict(room, kind, rng)
            gone = time.monotonic()
            # What the console and the port last heard must have had time to go stale.
            time.sleep(1.1)
            before = notes()
            until(lambda before=before: room.playing() and notes() > before, 60)
            back = time.monotonic() - gone
            longest = max(note_lengths(sent()[max(first - 200, 0) :])[0])
            found[kind].append((gone - began if "freeze" in kind else 0, back, longest))
        room.process.terminate()
        room.process.wait()
        time.sleep(0.5)
        hung = len(note_lengths(sent())[1])
    heading("Fault", "Times", "Watchdog acts", "Music back within", "Longest note", "")
    for kind, results in sorted(found.items()):
        acts, back, longest = map(max, zip(*results, strict=True))
        met = acts <= 10 and back <= 5 and longest <= (12 if "freeze generator" in kind else 2)
        times = (f"{value:.1f} s" if value else "" for value in (acts, back, longest))
        row(kind, len(results), *times, verdict(met))
    print(f"\nNotes left hanging after {count} faults: {hung}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
