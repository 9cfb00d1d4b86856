"""The projection in Chromium, and every view at every size."""

import signal
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from gallery.console.routes import PAGES
from mapper.floor import Layout
from tests.gallery.console.rig import SIZES, Gallery, room, voice
from tests.waiting import until
from wiring.messages import Played, Playing, Recording, Triangle
from wiring.settings.hours import DAYS

NOTE = Played(number=1, voice=1, start_ms=50, length=0.2, pitch=60, velocity=9, instrument=0)
USUAL = ((0.0, 1.8), (2.2, 4.7), (-2.2, 4.7))
MIRRORED = ((0.0, 4.7), (-2.0, 1.8), (2.0, 1.8))
SIDEWAYS = ((2.0, 3.0), (-1.0, 1.3), (-1.0, 4.7))


def triangle(corners):
    return Triangle(fitted=True, corners=sum(corners, ()))


@pytest.mark.parametrize(
    ("corners", "screen", "right", "forward"),
    [
        (USUAL, "ahead", (-1, 0), (0, -1)),
        (MIRRORED, "ahead", (-1, 0), (0, -1)),
        (SIDEWAYS, "ahead", (-1, 0), (0, -1)),
        (USUAL, "behind", (1, 0), (0, 1)),
        (USUAL, "left", (0, -1), (1, 0)),
    ],
)
def test_a_step_to_the_right_or_towards_the_screen_moves_the_mark_right_or_up(
    gallery, visit, corners, screen, right, forward
):
    gallery.change(console_screen=screen)
    layout = Layout(corners, (), True, ())
    x, y = (sum(values) / 3 for values in zip(*corners, strict=True))
    places = [layout.point((x + dx / 2, y + dy / 2)) for dx, dy in ((0, 0), right, forward)]
    voices = [voice(id, entropy=h, redundancy=r) for id, (h, r) in enumerate(places)]
    gallery.mapper.says = [triangle(corners), *voices]
    page = visit(f"{gallery.url}/projection")
    expect(page.locator(".mark")).to_have_count(3)

    def the_right_way_round():
        boxes = [page.locator(f"[data-voice='{id}']").bounding_box() for id in range(3)]
        stepped, neared = ([box[axis] - boxes[0][axis] for axis in "xy"] for box in boxes[1:])
        return stepped[0] > 3 * abs(stepped[1]) and -neared[1] > 3 * abs(neared[0])

    until(the_right_way_round)


def test_it_invites_pulses_acknowledges_and_says_who_waits(gallery, visit):
    page = visit(f"{gallery.url}/projection")
    expect(page.locator("#headline")).to_have_text("Step inside")
    expect(page.locator(".gesture svg")).to_have_count(8)
    expect(page.get_by_text("Lower it slowly to keep it")).to_be_visible()
    page.evaluate("""() => {
      const play = Animation.prototype.play;
      Animation.prototype.play = function () {
        this.effect.target.dataset.played = 1;
        play.call(this);
      };
    }""")
    gallery.mapper.says = [voice(1), voice(2, waiting=True)]
    expect(page.locator("[data-voice='2']")).to_have_text("Your turn is coming")
    expect(page.locator("body")).to_have_attribute("data-scene", "playing")

    gallery.generator.says = [Playing(now_ms=0, output=""), NOTE]
    expect(page.locator("[data-voice='1'] .core[data-played]")).to_be_attached()
    expect(page.locator("[data-voice='2'] [data-played]")).to_have_count(0)
    gallery.mapper.says = [voice(1), voice(2, waiting=True, volume=0)]
    expect(page.locator("[data-voice='2']")).not_to_have_text("Your turn is coming")
    gallery.mapper.says = [voice(1, cue="double_tempo", cue_count=1)]
    expect(page.locator(".cue[data-played]")).to_have_text("Twice as fast")
    expect(page.locator("[data-gesture=double_tempo] [data-played]")).to_be_attached()

    expect(page.locator("#recording")).to_be_hidden()
    gallery.tracker.says = [Recording(path="a.mcap", seconds=3)]
    expect(page.locator("#recording")).to_be_visible()
    day = DAYS[(date.today() + timedelta(days=2)).weekday()]
    gallery.change(**{f"hours_{day}": "10:00-17:00"})
    expect(page.locator("#detail")).to_contain_text(f"The music returns {day.title()}")
    expect(page.locator(".mark")).to_have_count(0)


def test_hundreds_of_visitors_leave_nothing_behind(gallery, visit):
    page = visit(f"{gallery.url}/projection", "phone")
    tools = page.context.new_cdp_session(page)

    def come_and_go():
        for round in range(5):
            gallery.mapper.says = [voice(40 * round + n) for n in range(40)]
            page.wait_for_function(f"() => !!document.querySelector(`[data-voice='{40 * round}']`)")
            notes = [
                NOTE.model_copy(update={"number": id, "voice": id})
                for id in range(40 * round, 40 * round + 40)
            ]
            gallery.generator.says = [Playing(now_ms=0, output=""), *notes]
            page.evaluate("new Promise((done) => setTimeout(done, 200))")
        gallery.mapper.says = []
        page.wait_for_function("() => !document.querySelector('.mark')")

    def nodes():
        page.request_gc()
        return tools.send("Memory.getDOMCounters")["nodes"]

    expect(page.locator("#headline")).to_have_text("Step inside")
    before = nodes()
    come_and_go()
    until(lambda: nodes() < before + 50)


def test_it_is_translated_live_and_outlasts_a_frozen_console(tmp_path, visit):
    words = tmp_path / "de.toml"
    words.write_text('[room]\ninvitation = "Treten Sie ein"')
    with Gallery(tmp_path, '[console]\nwording = "de.toml"') as gallery:
        page = visit(f"{gallery.url}/projection", "phone")
        expect(page.locator("#headline")).to_have_text("Treten Sie ein")
        gallery.processes["console"].send_signal(signal.SIGSTOP)
        try:
            expect(page.locator("#lost")).to_be_visible()
        finally:
            gallery.processes["console"].send_signal(signal.SIGCONT)
        words.write_text('[room]\ninvitation = "<b>Herein</b>"')
        expect(page.locator("#headline")).to_have_text("<b>Herein</b>")
        expect(page.locator("#lost")).to_be_hidden()


@pytest.mark.parametrize("name", PAGES)
def test_each_view_fits_each_screen_and_loads_nothing_from_elsewhere(gallery, visit, name):
    gallery.tracker.says, gallery.mapper.says = room((0, 3)), [triangle(USUAL), voice(1)]
    page, answers = visit("about:blank"), []
    page.on("response", answers.append)
    page.goto(f"{gallery.url}/{name}")
    expect(page.locator("[data-word]:empty, [data-setting]")).to_have_count(0)
    for width, height in SIZES.values():
        page.set_viewport_size({"width": width, "height": height})
        until(lambda width=width: page.evaluate("document.documentElement.scrollWidth") == width)
    assert all(answer.ok and answer.url.startswith(gallery.url) for answer in answers)
    if name in ("sheet", "sign"):
        expect(page.locator("main polygon")).to_be_visible()
        assert [page.pdf(format=paper).count(b"/Type /Page\n") for paper in ("A4", "Letter")] == [
            1,
            1,
        ]
