import shutil

from playwright.sync_api import expect

from repertoire.style.style import SHIPPED
from tests.gallery.console.rig import voice
from tests.waiting import until
from wiring.messages import Melody

FOLK = SHIPPED / "folk.style"


def test_a_new_style_joins_the_list_and_can_be_chosen(gallery, visit):
    page = visit(f"{gallery.url}/curator")
    menu = page.locator("select[name='music.style']")
    expect(menu.locator("option")).to_have_text(["none: the plain triangle", "folk"])
    page.get_by_text("More about styles").click()
    expect(page.locator("#shelf")).to_have_text(str(gallery.config.parent))
    shutil.copy(FOLK, gallery.config.with_name("<b>reels.style"))
    menu.select_option("<b>reels")
    page.get_by_label("Phrases that come back").click()
    until(lambda: gallery.settings.music.style == "<b>reels" and not gallery.settings.style.form)
    menu.select_option("")
    until(lambda: not gallery.settings.music.style)


def test_a_browser_cannot_name_a_path(gallery):
    for value in (str(FOLK), "../folk", "folk.style", "missing", ["folk"], None):
        status, answer = gallery.ask("POST", "/api/settings", {"values": {"music.style": value}})
        assert status == 400
        assert b"Only a listed style" in answer
    assert not gallery.settings.music.style


def test_the_projection_shows_the_form_until_it_is_let_go(gallery, visit):
    def says(section, again=False):
        measures = {"entropy": 1, "redundancy": 1, "pir": 0, "matrix": (1,)}
        gallery.generator.says = [
            Melody(voice=1, number=0, section=section, again=again, **measures)
        ]

    page = visit(f"{gallery.url}/projection")
    gallery.mapper.says = [voice(1), voice(2)]
    form = page.locator("[data-voice='1'] .form")
    says("A", again=True)
    expect(form).to_contain_text("Your tune returns")
    expect(form.locator("b:nth-child(2).now")).to_be_visible()
    says("B")
    expect(form.locator(".now")).to_have_text("B")
    says("")
    expect(form).to_be_hidden()
    expect(page.locator("[data-voice='2'] .form")).to_have_count(0)
