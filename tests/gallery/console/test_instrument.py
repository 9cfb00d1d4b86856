"""The instrument and the study in Chromium, with the real mapper and generator and no camera."""

import csv
import io
import json
from xml.etree import ElementTree

import mido
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.gallery.console.rig import Gallery
from tests.waiting import until

CORNERS = """() => {
  const stage = document.querySelector("#stage"), { x, y } = stage.getBoundingClientRect();
  const [side, cx, cy] = ["side", "centre-x", "centre-y"].map(
    (name) => parseFloat(stage.style.getPropertyValue(`--${name}`)));
  const r = side / Math.sqrt(3);
  return [[0, -r], [-side / 2, r / 2], [side / 2, r / 2]].map(([a, b]) => [x + cx + a, y + cy + b]);
}"""
HOSTILE = '=1+1,"<img src=x onerror=alert(1)>"'


@pytest.fixture(scope="module")
def _playing(tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("playing"), '[camera]\nsource = "none"'
    with Gallery(folder, settings, real=["mapper", "generator"], stand_ins=()) as gallery:
        yield gallery.started()


@pytest.fixture
def playing(_playing):
    _playing.ask("DELETE", "/api/settings")
    until(lambda: not _playing.health["voices"])
    return _playing


def open_instrument(visit, gallery, *how, **options):
    """The page, and the parts that the console has sent it."""
    page, parts = visit("about:blank", *how, **options), {}
    page.on(
        "websocket",
        lambda link: link.on("framereceived", lambda got: parts.update(json.loads(got))),
    )
    page.goto(gallery.url)
    expect(page.get_by_label("Register")).to_be_attached()
    expect(page.locator("body[data-mood]")).to_be_attached()

    def voices(wanted):
        return until(lambda: page.evaluate("1") and wanted(parts["voices"]) and [parts["voices"]])[
            0
        ]

    return page, voices


def spot(page, *weights):
    return np.array(weights) @ page.evaluate(CORNERS)


def centre(token):
    token.hover()
    box = token.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, token, to):
    page.mouse.move(*centre(token))
    page.mouse.down()
    page.mouse.move(*to, steps=3)
    page.mouse.up()


def near(voice, entropy, redundancy):
    return np.allclose([voice["entropy"], voice["redundancy"]], [entropy, redundancy], atol=0.02)


def test_a_dragged_token_plays_shows_its_chain_and_holds_on_at_the_edge(playing, visit):
    page, voices = open_instrument(visit, playing)
    token = page.get_by_label("Token 3", exact=True).first
    drag(page, token, spot(page, 0.2, 0.5, 0.3))
    (voice,) = voices(lambda all: all and near(all[0], 0.3, 0.5))
    assert (voice["kind"], voice["channel"]) == ("token", 3)
    expect(page.locator("#matrix i")).to_have_count(64)
    measure = page.locator("[data-measure=redundancy] dd")
    until(lambda: abs(float(measure.inner_text().split()[0]) - 1.5) < 0.1)
    ink = (
        "roll => roll.getContext('2d').getImageData(0, 0, roll.width, roll.height).data.some(v=>v)"
    )
    until(lambda: page.locator("#roll").evaluate(ink))
    locked = token.get_attribute("data-melody")

    drag(page, token, spot(page, -0.03, 0.5, 0.53))
    voices(lambda all: all and near(all[0], 0.515, 0.485))
    expect(token).not_to_have_attribute("data-melody", locked)
    drag(page, token, spot(page, 0.7, -0.3, 0.6))
    voices(lambda all: not all)

    with page.expect_download() as download:
        page.click("#midi")
    notes = [one for one in mido.MidiFile(download.value.path()) if one.type == "note_on"]
    assert {note.channel for note in notes} == {2}


def test_two_fingers_drag_two_tokens_on_a_phone(playing, visit):
    page, voices = open_instrument(visit, playing, "phone", has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)
    starts = [centre(page.locator("button.token").nth(n)) for n in (0, 7)]
    ends = spot(page, 0.1, 0.8, 0.1), spot(page, 0.1, 0.1, 0.8)
    for kind, spots in (("touchStart", starts), ("touchMove", ends), ("touchEnd", [])):
        fingers = [{"id": id, "x": x, "y": y} for id, (x, y) in enumerate(spots)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    both = voices(lambda all: len(all) == 2)
    first, last = sorted(both, key=lambda voice: voice["channel"])
    assert near(first, 0.1, 0.8)
    assert near(last, 0.8, 0.1)


def test_the_keyboard_does_everything_and_an_arrangement_comes_back(playing, visit, tmp_path):
    page, voices = open_instrument(visit, playing)
    for key in [
        "2",
        "Enter",
        *["ArrowUp"] * 20,
        "o",
        "r",
        "f",
        "i",
        "Shift+V",
        "Shift+P",
        "t",
        "s",
    ]:
        page.keyboard.press(key)
    wanted = {
        "entropy": 0, "redundancy": 0, "off_beat": True, "octave": 1, "faster": 4, "slower": 3,
        "instrument": 2, "volume": 0.7, "pir": 0.9,
    }  # fmt: skip

    def as_wanted(all):
        return len(all) == 1 and wanted.items() <= all[0].items()

    voices(as_wanted)
    until(lambda: playing.settings.music.scale == "minor pentatonic")
    expect(page.locator(".control:has([name='music.tempo'])")).to_contain_text("100")
    page.keyboard.press("m")
    voices(lambda all: not all)
    page.keyboard.press("m")
    page.reload()
    voices(as_wanted)
    expect(page.get_by_label("Scale")).to_have_value("minor pentatonic")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(saved := tmp_path / "saved.json")
    page.close()

    playing.ask("DELETE", "/api/settings")
    page, voices = open_instrument(visit, playing)
    voices(lambda all: not all)
    page.set_input_files("#file", {"name": "a.json", "mimeType": "text/plain", "buffer": b"{"})
    expect(page.locator("#toast")).to_contain_text("damaged")
    page.set_input_files("#file", saved)
    voices(as_wanted)
    assert playing.settings.music.tempo == 100


def test_a_page_reports_a_lost_console_and_puts_its_tokens_back(playing, visit):
    page, _ = open_instrument(visit, playing)
    page.keyboard.press("Enter")
    expect(page.locator(".sounding")).to_have_count(1)
    playing.processes["console"].kill()
    expect(page.locator("#status")).to_contain_text("The console is not answering")
    expect(page.locator(".sounding")).to_have_count(0)
    playing.start_console()
    expect(page.locator("button.sounding")).to_have_count(1)


def table(gallery, name):
    text = gallery.ask("GET", f"/api/study/{name}.csv")[1].decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_the_study_keeps_marks_and_lingering_in_unshuffled_coordinates(playing, visit):
    page = visit(f"{playing.url}/study")
    page.fill("#participant", HOSTILE)
    page.get_by_role("button", name="Begin").click()
    expect(page.locator("#round")).to_have_text("Round 1 of 7")
    (path,) = until(lambda: list(playing.state.glob("study/2*.json")))
    sitting = json.loads(path.read_text())
    weights = {"repetition": 0.125, "periodicity": 0.625, "noise": 0.25}
    for round in range(7):
        expect(page.locator("#round")).to_have_text(f"Round {round + 1} of 7")
        if round in (0, 3):
            until(lambda round=round: playing.health["voices"] == (round == 3))
            drag(page, page.locator(".token"), spot(page, *map(weights.get, sitting["axes"])))
            expect(page.locator("#like")).to_be_enabled()
            # Lingering is sent after two seconds, by which time the melody has settled.
            until(lambda round=round: json.loads(path.read_text())["trials"][round]["lingering"])
            page.keyboard.press("Space")
            until(lambda round=round: len(table(playing, "marks")) == 1 + (round == 3))
            page.reload()
        page.click("#next")
    page.fill("#score", "87.5")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("Thank you")).to_be_visible()

    alone, together = marks = table(playing, "marks")
    for mark, trial in zip(marks, sitting["trials"][::3], strict=False):
        assert (mark["participant"], mark["score"]) == (f"'{HOSTILE}", "87.5")
        assert float(mark["entropy_bits"]) == pytest.approx(0.75, abs=0.1)
        assert float(mark["redundancy_share"]) == pytest.approx(0.625, abs=0.02)
        assert np.sum(json.loads(mark["matrix"]), axis=1) == pytest.approx(np.ones(8), abs=1e-3)
        assert int(mark["seed"]) == trial["seed"]
        assert float(mark["notes_a_minute"]) == 192 * trial["faster"] / trial["slower"]
    assert not alone["background_matrix"]
    assert int(together["background_seed"]) == sitting["trials"][3]["background"]["seed"]
    longest = max(table(playing, "lingering"), key=lambda row: float(row["seconds"]))
    assert (longest["entropy_share"], longest["redundancy_share"]) == ("0.25", "0.625")
    plot = ElementTree.fromstring(playing.ask("GET", "/api/study/plot.svg")[1])
    spots = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in plot.iterfind(".//{*}circle")]
    assert np.allclose(spots, [(119, 288)] * 2, atol=6)

    path.with_name("newer.json").write_text('{"version": 2}')
    page.goto(f"{playing.url}/results")
    expect(page.locator("#sittings td").nth(1)).to_have_text(HOSTILE)
    expect(page.locator("#left-out")).to_contain_text("newer.json has version 2")
