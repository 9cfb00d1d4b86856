"""The console's actions, timed over HTTP, for the table of benchmarks.commands."""

import contextlib
import random
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from gallery.console.study.sitting import Mark, heard, plan
from gallery.console.visits import Day, Totals
from tests.gallery.console.rig import Gallery, room, voice
from tests.waiting import until
from wiring.messages import Melody, Played, Playing
from wiring.settings.music import Music

MELODY = Melody(voice=1, number=1, entropy=1, redundancy=1, pir=1, matrix=(0.1234567,) * 64)


@contextlib.contextmanager
def started(*arguments, prepare=lambda folder: None, **options):
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name))
        with Gallery(Path(name), *arguments, **options) as gallery:
            yield gallery.started()


def actions(size):
    """Seconds for each action, and the console's peak megabytes so far, by name and input."""

    def prepare(folder):
        (study := folder / "state" / "study").mkdir(parents=True)
        days = {date.today() - timedelta(days=n): Day(visits=n) for n in range(365 * size, 0, -1)}
        (study.parent / "visits.json").write_text(Totals(days=days).model_dump_json())
        melody = heard(voice(1), MELODY, Music())
        mark = Mark(trial=0, time="", tempo=96, scale="", key="", melody=melody, background=melody)
        for n in range(20 * size):
            sitting = plan(f"20270101-000000-{n:06x}", "", "", random.Random(n))
            sitting.marks = [mark] * (30 if n else 30 * size)
            for trial in sitting.trials * 40:
                trial.linger(random.random() / 2, random.random() / 2, 1)
            (study / f"{sitting.id}.json").write_text(sitting.model_dump_json())

    with started(prepare=prepare) as gallery:
        gallery.tracker.says = room()
        gallery.mapper.says = [voice(id) for id in range(6 * size)]
        fixed = {"length": 0.2, "pitch": 60, "velocity": 80, "instrument": 0}
        for batch in range(4 * size):
            numbers = range(500 * batch, 500 * batch + 500)
            notes = [Played(number=n, voice=n % 12, start_ms=25 * n, **fixed) for n in numbers]
            gallery.generator.says = [Playing(now_ms=25 * numbers[-1], output=""), *notes]
            time.sleep(0.3)
        gallery.generator.says = [MELODY]
        masks = [[[0, 0], [0, 1], [1, 1], [1, 0]]] * 3 * size
        draft = {"corners": [[0, 2], [1, 4], [-1, 4]], "masks": masks}
        liked = "/api/study/20270101-000000-000000/mark", {"trial": 0, "voice": 1}
        until(lambda: gallery.ask("POST", *liked)[0] == 200)
        asked = {
            "Health (6 voices)": ("/health", None),
            "Check the corners (3 masks)": ("/api/floor/check", draft),
            "Keep a change (3 masks)": ("/api/settings", {"values": {"floor.masks": masks}}),
            "Volume, mute, scale or tempo (one)": (
                "/api/settings",
                {"values": {"music.tempo": 90}},
            ),
            "Ask for a test sound (with no page open)": ("/api/actions/test_sound", {"now": True}),
            "Download MIDI (2,000 notes)": ("/api/played.mid", None),
            "Download visits (a year)": ("/api/visits.csv", None),
            "Mark a moment (after 30 others)": liked,
            "List the study (20 participants, 600 marks)": ("/api/study", None),
            "Download its marks (the same)": ("/api/study/marks.csv", None),
            "Plot it (the same)": ("/api/study/plot.svg", None),
        }

        def timed(path, body):
            began = time.perf_counter()
            status, answer = gallery.ask("POST" if body else "GET", path, body)
            assert status == 200 or path == "/health", answer
            return time.perf_counter() - began

        def peak():
            status = Path(f"/proc/{gallery.processes['console'].pid}/status").read_text()
            return int(status.partition("VmHWM:")[2].split()[0]) / 1000

        times = {name: (max(timed(*how) for _ in range(3)), peak()) for name, how in asked.items()}
        gallery.stop("console")
        began = time.perf_counter()
        gallery.start_console()
        return times | {"Start (all of that stored)": (time.perf_counter() - began, peak())}
