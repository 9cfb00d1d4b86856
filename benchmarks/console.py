"""The console's speed: a drag, drawing, note jitter beside browsers, and each action.

    uv run --group bench python -m benchmarks.console

It needs Chromium on the PATH. No other program does this job, so there is no peer.
"""

import asyncio
import contextlib
import json
import math
import os
import random
import select
import tempfile
import threading
import time
from datetime import date, timedelta
from pathlib import Path

import aiohttp
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import timing
from benchmarks.table import heading, row, verdict
from gallery.console.study.sitting import Mark, heard, plan
from gallery.console.visits import Day, Totals
from tests.gallery.console.rig import Gallery, chromium, room, voice
from tests.waiting import until
from wiring.codec import decode
from wiring.link import drain, listen
from wiring.messages import Melody, Played, Playing, Voice
from wiring.settings.music import Music

MELODY = Melody(voice=1, number=1, entropy=1, redundancy=1, pir=1, matrix=(0.1234567,) * 64)
FRAMES = """(seconds) => new Promise((done) => {
  const times = [];
  const tick = (now) => (times.push(now), now - times[0] < 1000 * seconds
    ? requestAnimationFrame(tick) : done(times));
  requestAnimationFrame(tick);
})"""
STAMP = """addEventListener("pointermove", (event) => {
  window.moved = (performance.timeOrigin + event.timeStamp) / 1000;
}, true)"""


@contextlib.contextmanager
def started(*arguments, prepare=lambda folder: None, **options):
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name))
        with Gallery(Path(name), *arguments, **options) as gallery:
            yield gallery.started()


@contextlib.contextmanager
def in_the_background(step):
    stop = threading.Event()

    def run():
        while not stop.is_set():
            step()

    (thread := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def twelve_walking(gallery):
    def step():
        turns = [time.monotonic() * (0.3 + n / 30) + n for n in range(12)]
        gallery.tracker.says = room(*((1.2 * math.sin(t), 4 + math.cos(1.3 * t)) for t in turns))
        time.sleep(1 / 30)

    return in_the_background(step)


def report(name, measured, target="", met=None):
    row(name, measured, target, verdict(met))


def drag(browser):
    """From the pointer event's own time stamp to the datagram at the generator's port."""
    arrivals = {}
    with started(real=["mapper"], stand_ins=["tracker"]) as gallery:
        link = listen(gallery.network.generator)

        def note_arrivals():
            select.select([link], [], [], 0.1)
            for datagram in drain(link):
                for one in decode(datagram).all(Voice):
                    if one.kind == "token":
                        arrivals.setdefault(one.entropy, time.time())

        with link, browser.new_page() as page, in_the_background(note_arrivals):
            page.goto(gallery.url)
            page.evaluate(STAMP)
            page.keyboard.press("Enter")
            page.locator("button.sounding").hover()
            box = page.locator("button.sounding").bounding_box()
            page.mouse.down()
            delays = []
            for step in range(120):
                time.sleep(random.uniform(0.01, 0.03))
                count = len(arrivals)
                page.mouse.move(box["x"] + 30 + step / 2, box["y"] + 20)
                until(lambda count=count: len(arrivals) > count)
                delays.append(1000 * ([*arrivals.values()][count] - page.evaluate("moved")))
    middle, worst = np.percentile(delays, [50, 99])
    name = "Drag to the generator, median and p99"
    report(name, f"{middle:.1f} and {worst:.1f} ms", "30 ms", bool(worst <= 30))


def cpu_share(gallery, seconds):
    process = psutil.Process(gallery.processes["console"].pid)
    process.cpu_percent()
    time.sleep(seconds)
    return f"{process.cpu_percent():.1f}% of a core"


def drawing(browser):
    with started(real=["mapper", "generator"]) as gallery:
        report("Console, empty room, no page", cpu_share(gallery, 3))
        with twelve_walking(gallery):
            until(lambda: gallery.health["voices"] == 12)
            report("Console, 12 voices, no page", cpu_share(gallery, 3))
            for view, width, height in (("projection", 1920, 1080), ("instrument", 1366, 768)):
                with browser.new_page(viewport={"width": width, "height": height}) as page:
                    page.goto(f"{gallery.url}/{view}")
                    page.evaluate(FRAMES, 1.5)
                    gaps = np.diff(page.evaluate(FRAMES, 5))
                rate, slow = 1000 / gaps.mean(), np.percentile(gaps, 99)
                name = f"12 voices on the {view}, {width} x {height}, no GPU"
                report(name, f"{rate:.0f} fps, p99 {slow:.0f} ms", "50 fps", bool(rate >= 50))


async def crowd(url, readers, floods, seconds):
    async def read(link):
        async for _ in link:
            pass

    async def flood(link):
        while True:
            await link.send_json({"chosen": 1})
            await asyncio.sleep(0.001)

    async with aiohttp.ClientSession(url) as session:
        views = [("projection", "instrument", "curator")[n % 3] for n in range(readers)]
        links = [await session.ws_connect(f"/api/live/{view}") for view in views]
        jobs = [*map(read, links[floods:]), *map(flood, links[:floods])]
        tasks = list(map(asyncio.create_task, jobs))
        await asyncio.sleep(seconds)
        for task in tasks:
            task.cancel()


def jitter(seconds=4.0):
    """Timed as benchmarks.timing does, in turns so that the machine's moods fall on all alike."""
    crowds = {"": (0, 0), "20 pages": (20, 0), "20 pages, 3 flooding and not reading": (20, 3)}
    spans = {name: [] for name in crowds}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rtmidi.py").write_text(timing.STAND_IN)
        settings = f'[music]\ntempo = {timing.TEMPO}\n[sound]\nmidi_port = "stopwatch"'
        env = os.environ | {"PYTHONPATH": folder, "REAL_TIME": "True"}
        with started(settings, real=["generator"], env=env) as gallery:
            gallery.mapper.says = [
                voice(id, faster=ratio, channel=timing.CHANNELS[id] + 1)
                for id, ratio in enumerate(timing.RATIOS)
            ]
            time.sleep(2)
            for name in [*crowds] * 3:
                began = time.monotonic()
                asyncio.run(crowd(gallery.url, *crowds[name], seconds))
                spans[name].append((began, began + seconds))
            gallery.stop("generator")
        granted, notes = json.loads(Path(folder, "sent.json").read_text())
    late = timing.errors(notes, origin=0)
    times = np.array([at for at, _ in notes])[-len(late) :]
    alone, *others = (
        timing.jitter(np.concatenate([late[(times > a) & (times < b)] for a, b in spans[name]]))
        for name in crowds
    )
    for name, crowded in zip([*crowds][1:], others, strict=True):
        name = f"Note jitter p99 added by {name} ({'real-time' if granted else 'ordinary'})"
        added = f"{crowded - alone:+.2f} ms, on {alone:.2f}"
        report(name, added, "1 ms", bool(crowded - alone < 1))


def actions(size):
    """Milliseconds for each action, by its name and its input."""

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
            "Download MIDI (2,000 notes)": ("/api/played.mid", None),
            "Download visits (a year)": ("/api/visits.csv", None),
            "Mark a moment (after 30 others)": liked,
            "List the study (20 participants, 600 marks)": ("/api/study", None),
            "Download its marks": ("/api/study/marks.csv", None),
            "Plot it": ("/api/study/plot.svg", None),
        }

        def timed(path, body):
            began = time.perf_counter()
            status, answer = gallery.ask("POST" if body else "GET", path, body)
            assert status == 200 or path == "/health", answer
            return 1000 * (time.perf_counter() - began)

        times = {name: np.median([timed(*how) for _ in range(3)]) for name, how in asked.items()}
        gallery.stop("console")
        began = time.perf_counter()
        gallery.start_console()
        return times | {"Start, with all of this stored": 1000 * (time.perf_counter() - began)}


def main():
    heading("Measure", "Result", "Target", "")
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        drag(browser)
        drawing(browser)
    jitter()
    heading("Action (small input)", "Small, ms", "Ten times larger, ms")
    small, large = actions(1), actions(10)
    for name in small:
        row(name, f"{small[name]:.1f}", f"{large[name]:.1f}")


if __name__ == "__main__":
    main()
