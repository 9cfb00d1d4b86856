"""Makes the README's picture: the projection, with the simulator's visitors on it.

    uv run python -m docs.screenshot

It needs Chromium on the PATH.
"""

import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.gallery.console.rig import chromium
from tests.waiting import private_config, running

PICTURE = Path(__file__).with_name("screenshot.png")
# Holds the page still at a moment when people stand apart and a gesture has just been answered.
GOOD_MOMENT = """() => {
  const marks = [...document.querySelectorAll(".mark")].map((m) => m.getBoundingClientRect());
  const apart = marks.every((a) =>
    marks.every((b) => a === b || Math.hypot(a.x - b.x, a.y - b.y) > 110));
  const apex = document.querySelector(".corner").getBoundingClientRect().y;
  const answered = [...document.querySelectorAll(".cue")].some(
    (cue) => getComputedStyle(cue).opacity === "1" && cue.getBoundingClientRect().y > apex);
  if (marks.length < 3 || !apart || !answered) return false;
  for (const socket of sockets) socket.onmessage = socket.onclose = null;
  for (let timer = 0; timer < 100; timer++) clearInterval(timer);
  for (const animation of document.getAnimations()) animation.pause();
  return true;
}"""
KEEP_SOCKETS = """window.sockets = [];
WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };"""


def main() -> None:
    with tempfile.TemporaryDirectory() as state, sync_playwright() as playwright:
        where = "--port", 0, "--state-dir", state, "--config", private_config(Path(state))
        page = chromium(playwright).new_page(viewport={"width": 1600, "height": 900})
        page.add_init_script(KEEP_SOCKETS)
        with running("play", "simulator", *where, stdout=subprocess.PIPE, text=True) as play:
            page.goto(f"{play.stdout.readline().split()[-1]}projection")
            page.wait_for_function(GOOD_MOMENT, timeout=240_000)
            page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
