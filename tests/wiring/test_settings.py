from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiring.problem import Problem
from wiring.settings import Settings, layers
from wiring.settings.hours import Hours, spelt
from wiring.settings.watch import Watch, stamp


@pytest.fixture
def config(tmp_path):
    return tmp_path / "gallery.toml"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "\n[music]\ntempo = 900",
            "line 3: music.tempo is 900, but must be between 30 and 240 beats",
        ),
        ("[music]\ntempoo = 90", "line 2: music.tempoo is not a setting. Use tempo under [music]."),
        ("tempo = 90", "line 1: tempo is not a setting. Use tempo under [music]."),
        ("[musik]\ntempo = 90", "line 1: musik is not a setting. Use [music]."),
        ("music = 3", "music must be a section"),
        ('[music]\nscale = "blues"', "must be one of pentatonic,"),
        ("[music]\ntempo = nan", "between 30 and 240"),
        ("[sound]\nvolume = true", "must be a number"),
        ("[music]\nscale = dorian", "line 2"),
        ("[floor]\nnoise = [1, 2]", "needs all three"),
        ("[floor]\nnoise = [1]", "as [x, y]"),
        ('[network]\nmapper = "7400"', "an IPv4 address and a port"),
        ('[hours]\nmonday = "10-5"', "24-hour clock"),
        ('[hours]\nclosed = ["01/02/2027"]', "year first"),
        ("version = 2", "reads version 1"),
        ('[hours]\nmonday = "10-12, 2-5"', "24-hour clock"),
        ('[hours]\nmonday = "13-6"', "24-hour clock"),
        ('[hours]\nmonday = "9-10pm"', "24-hour clock"),
        ('[hours]\nclosed = "2027-12-24 to 2027-01-02"', "from the earlier date"),
        ('[hours]\nclosed = "2027-02-30"', "year first"),
        ("[console]\n[music]\n[console]", "line 3 cannot be understood. That [section] is further"),
        ("[music]\ntempo = 90\ntempo = 80", "line 3 cannot be understood. That name is given"),
        ("[music]\ntempo = 90\nTempo = 80", "Tempo twice"),
        ("[Music]\nTempo = 900", "line 2: music.tempo"),
        ('[console]\nhost = "0.0.0.0:8740"', "no port"),
        ('[console]\nwording = "a\\u0000.toml"', "plain text"),
        pytest.param("a = " + "[" * 5000, "cannot be understood", id="deep"),
        pytest.param("a = " + "9" * 5000, "cannot be understood", id="long"),
    ],
)
def test_a_mistake_gets_one_clear_line(config, text, said):
    config.write_text(text)
    with pytest.raises(Problem) as raised:
        layers.load(config)
    assert said in str(raised.value)
    assert "gallery.toml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_file_saved_on_windows_reads_like_a_clean_one(config):
    config.write_bytes(
        b'\xef\xbb\xbf# caf\xe9\r\n[music]\r\nscale = "Harmonic_Minor"\r\ntempo = "90"'
    )
    music = layers.load(config).music
    assert (music.scale, music.tempo) == ("harmonic minor", 90)


def test_a_file_pasted_from_a_page_or_a_word_processor_reads_like_a_clean_one(config):
    config.write_text(
        'version = "1"\n[Music]\n\u00a0Tempo\u00a0= 90\nkey = \u201cF\u266f\u201d # ours\n'
        'rest = True\n[sound]\nmidi-port = "\u201cA\u201d\u201d\n[camera]\nsource = "None"'
    )
    settings = layers.load(config)
    assert (settings.music.tempo, settings.music.key, settings.music.rest) == (90, "F#", True)
    assert (settings.sound.midi_port, settings.camera.source) == ("\u201cA\u201d", "none")


@pytest.mark.parametrize("name", ["openni:1d27/0601@1/5", "~nobody-here", "a" * 300], ids=range(3))
def test_a_source_that_is_no_path_stays_as_it_is(config, name):
    config.write_text(f'[camera]\nsource = "{name}"')
    assert layers.load(config).camera.source == name


def test_a_change_in_the_console_makes_no_process_wait_for_the_disk(config, tmp_path):
    config.write_text("[music]\ntempo = 90")
    watch = Watch("generator", config, tmp_path)
    written = stamp(tmp_path / "last-good-generator.json")
    layers.store(tmp_path / layers.CHANGES, {"sound": {"volume": 0.5}})
    watch.refresh()
    assert watch.settings.sound.volume == 0.5
    assert stamp(tmp_path / "last-good-generator.json") == written


@given(st.sets(st.dates(date(2027, 12, 20), date(2028, 1, 10))))
def test_closed_dates_read_back_as_they_are_shown(days):
    assert Hours(closed=spelt(sorted(days))).closed == tuple(sorted(days))


def test_a_path_is_relative_to_the_file(config):
    config.write_text('[camera]\nsource = "takes/monday.mcap"')
    assert layers.load(config).camera.source == str(config.parent / "takes/monday.mcap")


def test_the_consoles_changes_lie_over_the_file(config, tmp_path):
    config.write_text("[music]\ntempo = 90\nsymbols = 6")
    layers.store(tmp_path / layers.CHANGES, {"music": {"tempo": 120}})
    music = layers.load(config, tmp_path).music
    assert (music.tempo, music.symbols) == (120, 6)
    assert layers.load(config).music.tempo == 90


def test_broken_settings_leave_the_last_good_ones_even_after_a_restart(config, tmp_path):
    config.write_text("[music]\ntempo = 90\n[hours]\nclosed = [2027-12-25]")
    watch = Watch("mapper", config, tmp_path)
    good = watch.settings
    config.write_text("[music]\ntempo = 9000")
    watch.refresh()
    for process in (watch, Watch("mapper", config, tmp_path)):
        assert process.settings == good != Settings()
        assert "last good" in process.fault.sentence
    config.write_text("[music]\ntempo = 100")
    watch.refresh()
    assert (watch.settings.music.tempo, watch.fault) == (100, None)


@pytest.mark.parametrize(
    ("hours", "moment", "is_open"),
    [
        ({}, "2027-01-04 03:00", True),
        ({"monday": "10:00-17:30"}, "2027-01-04 17:29", True),
        ({"monday": "10:00-17:30"}, "2027-01-04 17:30", False),
        ({"monday": "10am to 5pm"}, "2027-01-04 16:00", True),
        ({"monday": "10.00 \u2013 13.00, 14-18"}, "2027-01-04 13:30", False),
        ({"monday": "10:00-17:30"}, "2027-01-05 12:00", False),
        ({"monday": "Closed"}, "2027-01-04 12:00", False),
        ({"monday": "Closed"}, "2027-01-05 12:00", True),
        ({"monday": "20:00-02:00"}, "2027-01-05 01:00", True),
        ({"monday": "10-5 p.m."}, "2027-01-04 10:30", True),
        ({"monday": "1000-1200 and 14h-17h,"}, "2027-01-04 16:30", True),
        ({"monday": "10:00-00:00"}, "2027-01-04 23:30", True),
        ({"monday": "02:00-06:00"}, "2027-01-04 03:00", True),
        ({"closed": "2026/12/24 \u2013 2027/1/4"}, "2027-01-04 12:00", False),
        ({"closed": "2026-12-24 to 2027-01-03, 2027-01-05"}, "2027-01-04 12:00", True),
        ({"closed": ["2027-01-04"]}, "2027-01-04 12:00", False),
    ],
)
def test_opening_hours(hours, moment, is_open):
    assert Hours(**hours).open_at(datetime.fromisoformat(moment)) == is_open
