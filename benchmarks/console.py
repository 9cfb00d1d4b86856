"""The console's speed: a drag, drawing, and note jitter beside browsers.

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
from pathlib import Path

import aiohttp
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import timing
from benchmarks.actions import started
from benchmarks.table import heading, row, verdict
from tests.gallery.console.rig import chromium, room, voice
from tests.waiting import until
from wiring.codec import decode
from wiring.link import drain, listen
from wiring.messages import Voice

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


def main():
    heading("Measure", "Result", "Target", "")
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        drag(browser)
        drawing(browser)
    jitter()


if __name__ == "__main__":
    main()
