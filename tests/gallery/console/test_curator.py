"""The curator's console in Chromium, on a phone, with the real mapper."""

import pytest
from playwright.sync_api import expect

from tests.gallery.console.rig import Gallery, room
from tests.waiting import until
from wiring.messages import Fault, Playing, Watching


@pytest.fixture(scope="module")
def _mapped(tmp_path_factory):
    with Gallery(tmp_path_factory.mktemp("mapped"), real=["mapper"]) as gallery:
        yield gallery.started()


@pytest.fixture
def mapped(_mapped):
    _mapped.tracker.says, _mapped.generator.says = room((0.5, 3)), []
    _mapped.ask("DELETE", "/api/settings")
    return _mapped


@pytest.fixture
def page(mapped, visit):
    page = visit(f"{mapped.url}/curator", "phone")
    expect(page.locator("#plan .furniture")).to_be_visible()
    expect(page.locator("#changes li")).to_have_count(0)
    return page


def drag_to(page, handle, x, y):
    """To a place on the floor."""
    handle.evaluate("handle => handle.scrollIntoView({block: 'center'})")
    handle.hover()
    page.mouse.down()
    look = "(plan, [x, y]) => new DOMPoint(-x, y).matrixTransform(plan.getScreenCTM()).toJSON()"
    to = page.locator("#plan").evaluate(look, [x, y])
    page.mouse.move(to["x"], to["y"], steps=2)
    page.mouse.up()


def test_the_sentence_comes_first_and_stays_text(mapped, page):
    expect(page.locator("h1")).to_have_text("All is well.")
    mapped.generator.says = [
        Fault(code="a", sentence="<i>One</i>."),
        Fault(code="b", sentence="2."),
    ]
    expect(page.locator("h1")).to_have_text("<i>One</i>.")
    expect(page.locator("#trouble")).to_have_text("2.")


def test_sound_settings_are_kept_shown_and_reset(mapped, page):
    mapped.generator.says = [Playing(now_ms=0, output="the synth", ports=("<FLUID>", "Other"))]
    page.get_by_label("Volume", exact=True).fill("0.35")
    page.get_by_label("Tempo", exact=True).fill("140")
    page.get_by_label("Scale", exact=True).select_option("dorian")
    page.get_by_label("Sound goes to", exact=True).select_option("<FLUID>")
    page.get_by_label("Mute", exact=True).check()
    expect(page.locator("#changes li")).to_have_count(5)
    sound, music = mapped.settings.sound, mapped.settings.music
    assert (sound.volume, sound.midi_port, sound.mute) == (0.35, "<FLUID>", True)
    assert (music.tempo, music.scale) == (140, "dorian")
    expect(page.locator("h1")).to_contain_text("muted")

    page.get_by_label("Reset Mute: on").click()
    expect(page.get_by_label("Mute", exact=True)).not_to_be_checked()
    page.click("#reset")
    expect(page.get_by_label("Tempo", exact=True)).to_have_value("96")
    page.click("#test")
    until(lambda: "test_sound" in mapped.generator.asked.values())

    page.click("#hours summary")
    page.get_by_label("Monday", exact=True).fill("ten till five")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text('must be like "10:00-17:30"')
    closed = page.get_by_label("Closed dates", exact=True)
    closed.fill("2027-12-26; 2027-12-24 to 2027-12-25")
    page.keyboard.press("Tab")
    expect(closed).to_have_value("2027-12-24 to 2027-12-26")
    assert len(mapped.settings.hours.closed) == 3


def test_corners_are_dragged_or_stood_on_then_kept_or_undone(mapped, page):
    drag_to(page, page.locator(".handle.periodicity .spot"), 2.3, 5.15)
    expect(page.locator("#unreachable")).to_contain_text("Nobody can reach “A loop”")
    page.click("#undo")
    expect(page.locator("#unreachable")).to_be_hidden()
    assert not mapped.settings.floor.corners

    drag_to(page, page.locator(".handle.noise .spot"), -1.5, 5)
    page.click("#stand .repetition")
    page.click("#keep")
    floor = until(lambda: mapped.settings.floor.corners and mapped.settings.floor)
    assert (floor.repetition, floor.calibration) == ((0.5, 3), "first")
    assert floor.noise == pytest.approx((-1.5, 5), abs=0.06)
    sheet = page.context.new_page()
    sheet.goto(f"{mapped.url}/sheet")
    cells = ["One note", "3.00 m", "0.50 m left", "3.04 m"]
    expect(sheet.locator("#corners .repetition td")).to_have_text(cells)
    sheet.close()
    expect(page.locator("#draft")).to_have_text("Kept")
    page.click("#undo")
    until(lambda: not mapped.settings.floor.corners)

    mapped.tracker.says = room((0, 3), (1, 4))
    expect(page.locator("#plan .visitor")).to_have_count(2)
    page.click("#stand .noise")
    expect(page.locator("#toast")).to_contain_text("Stand there alone")


def test_a_mask_silences_whoever_stands_in_it(mapped, page):
    until(lambda: mapped.health["visitors"] == 1)
    page.click("#mask")
    drag_to(page, page.locator("polygon.mask"), 0.5, 3)
    page.click("#keep")
    until(lambda: mapped.health["visitors"] == 0)
    assert not mapped.settings.floor.corners
    expect(page.locator("#draft")).to_have_text("Kept")
    page.click("#pin")
    expect(page.locator("#fitted")).to_be_hidden()
    assert mapped.settings.floor.corners
    assert mapped.settings.floor.masks
    page.click("#plan .remove")
    page.click("#keep")
    until(lambda: mapped.health["visitors"] == 1)


def test_pictures_are_asked_for_only_while_they_can_be_seen(mapped, page):
    page.locator("#camera").scroll_into_view_if_needed()
    until(lambda: mapped.tracker.all(Watching))
    page.locator("#reset").scroll_into_view_if_needed()
    until(lambda: not mapped.tracker.all(Watching))


def test_the_real_tracker_shows_its_picture_and_records(tmp_path, visit):
    settings = '[camera]\nsource = "simulator:empty"'
    with Gallery(tmp_path, settings, real=["tracker"]) as gallery:
        page = visit(f"{gallery.started().url}/curator")
        page.locator("#camera").scroll_into_view_if_needed()
        expect(page.locator("#depth")).to_be_visible()
        page.click("#record")
        expect(page.locator("#record")).to_contain_text("Stop recording")
        page.click("#record")
        expect(page.locator("#record")).to_have_text("Start a recording")
        (path,) = gallery.state.glob("recordings/*.mcap")
        expect(page.locator("#toast")).to_contain_text(path.name)
