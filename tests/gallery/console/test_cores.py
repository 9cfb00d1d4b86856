"""The console's parts that need no socket."""

import asyncio
import csv
import io
import random
from datetime import date, datetime, timedelta

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gallery.console import arrangement, diagnosis
from gallery.console.alerts import Alerts, Told
from gallery.console.answers import spreadsheet
from gallery.console.keeper import Keeper
from gallery.console.study.sitting import BACKGROUNDS, plan
from gallery.console.tape import Tape, midi
from gallery.console.tokens import Tokens
from gallery.console.visits import Totals, Visits
from gallery.console.wording import STATIC, Wording
from wiring.messages import Fault, Gesture, Header, Played, Playing, Snapshot, Token, Voice
from wiring.problem import Problem
from wiring.settings import Settings
from wiring.settings.hours import Hours

MONDAY = date(2027, 3, 1)
HOURS = Hours(monday="10:00-17:00", wednesday="10:00-17:00")
FAULT = Fault(code="no_camera", sentence="Plug the camera in.")


def at(hour, days=0):
    return datetime(2027, 3, 1, hour) + timedelta(days=days)


def test_outside_opening_hours_it_says_when_it_opens():
    assert diagnosis.status([], HOURS, at(12)).sentence == "All is well."
    assert "opens today at 10:00" in diagnosis.status([], HOURS, at(8)).sentence
    evening = diagnosis.status([], HOURS, at(18))
    assert evening.well
    assert "opens on Wednesday 3 March at 10:00" in evening.sentence
    assert diagnosis.status([FAULT, FAULT], HOURS, at(18)).faults == (FAULT,)


def test_a_process_has_time_to_start_but_none_to_be_silent():
    roll = diagnosis.Roll(0)

    def codes(now, *senders, camera=True):
        return [fault.code for fault in roll.missing(dict.fromkeys(senders), camera, now)]

    assert codes(1, "mapper", "generator") == ["starting"]
    assert codes(2, "generator", camera=False) == ["mapper_silent"]
    assert codes(20, "mapper", "generator") == ["tracker_silent"]
    assert codes(21, "mapper", "generator", "tracker:east", "tracker:west") == []
    assert codes(22, "mapper", "generator", "tracker:east") == ["tracker_silent"]
    assert codes(23, "mapper", "generator", "tracker:east", "tracker:renamed") == []


@pytest.mark.parametrize(
    ("today", "last_run", "wrong"),
    [
        (date(1970, 1, 1), None, True),
        (date(2099, 1, 1), None, True),
        (MONDAY, date(2027, 9, 1), True),
        (MONDAY, date(2027, 3, 2), False),
        (MONDAY, date(2026, 3, 2), False),
    ],
)
def test_an_implausible_date_is_a_fault(today, last_run, wrong):
    faults = diagnosis.quiet_failures(Settings(), today, last_run, None)
    assert [fault.code for fault in faults] == ["date"] * wrong


def test_visits_are_totals_without_flickers_or_double_counts():
    visits = Visits(Totals())
    for tick in range(100):
        stays = {"long": tick < 60 and tick != 30, "flicker": tick == 5, "short": 10 <= tick < 20}
        visits.count([who for who, here in stays.items() if here], MONDAY, tick / 2, 0.5)
    day = visits.totals.days[MONDAY]
    assert (day.visits, day.stayed_s) == (2, 34.5)
    assert "long" not in visits.totals.model_dump_json()


def test_only_a_whole_open_day_with_nobody_is_a_fault():
    visits = Visits(Totals())
    visits.count([], MONDAY, 0, 3600)
    assert visits.empty_day(HOURS, at(18)) is None
    visits.count([], MONDAY, 1, 5 * 3600)
    assert visits.empty_day(HOURS, at(16)) is None
    assert visits.empty_day(HOURS, at(17)) == visits.empty_day(HOURS, at(11, days=2)) == MONDAY
    visits.count(["someone"], at(11, days=2).date(), 2, 3)
    assert visits.empty_day(HOURS, at(11, days=2)) is None


def told_of(faulty, told=None):
    alerts, sent = Alerts(told or Told(), 0), []
    for now in range(400):
        for alert in alerts.due([FAULT] * faulty(now), 60, now):
            alerts.delivered(alert)
            sent.append((now, alert.event))
    return sent


def test_the_webhook_hears_once_of_a_fault_that_lasts_and_of_its_end():
    assert told_of(lambda now: now < 50) == []
    assert told_of(lambda now: now <= 200) == [(60, "fault"), (210, "recovered")]
    assert told_of(lambda now: now % 5 == 0) == [(60, "fault")]
    restarted = Told(sentences={FAULT.code: FAULT.sentence})
    assert told_of(lambda _: False, restarted) == [(10, "recovered")]


@given(st.lists(st.tuples(st.integers(0, 3), st.sets(st.integers(0, 20), max_size=16))))
def test_each_token_keeps_a_channel_of_its_own_that_is_not_the_drums(moves):
    tokens = Tokens()
    for page, ids in moves:
        before = tokens.channels(page)
        tokens.place(page, [Token(id=id, entropy=0, redundancy=0, channel=10) for id in ids])
        channels = [token.channel for token in tokens.all()]
        assert len(channels) == len(set(channels) - {0, 10})
        assert all(tokens.channels(page)[id] == before[id] for id in ids & before.keys())
        assert tokens.channels(page).keys() == ids or len(channels) == 15


def test_the_last_notes_of_a_voice_that_has_gone_keep_its_channel():
    tape, fixed = Tape(), {"start_ms": 0, "length": 1, "pitch": 60, "velocity": 80, "instrument": 0}
    for n, voices in enumerate([(Voice(id=1, entropy=0, redundancy=0, channel=3),), ()]):
        header = Header(sender="", run="a", sequence=n)
        notes = Playing(now_ms=0, output=""), Played(number=n, voice=1, **fixed)
        tape.hear(Snapshot(header, notes), Snapshot(header, voices), n)
    assert [note.channel for note in tape.last(600)] == [2, 2]


def test_the_tape_takes_each_note_once_and_keeps_time_as_the_clock_wraps():
    tape, start = Tape(), 2**31 - 1000
    played = [
        Played(
            number=n, voice=1, start_ms=(start + 250 * n) % 2**31,
            length=0.2, pitch=60 + n, velocity=80, instrument=0,
        )
        for n in range(12)
    ]  # fmt: skip
    for n, note in enumerate(played):
        entries = Playing(now_ms=note.start_ms, output=""), *played[max(n - 3, 0) : n + 1]
        snapshot = Snapshot(Header(sender="generator", run="a", sequence=n), entries)
        assert len(tape.hear(snapshot, None, 500 + 0.25 * n + random.Random(n).random() / 9)) == 1
    clock, heard = 0, []
    for message in mido.MidiFile(file=io.BytesIO(midi(tape.last(600), 96))):
        clock += message.time
        heard += [(round(clock, 2), message.note)] if message.type == "note_on" else []
    assert heard == [(0.25 * n, 60 + n) for n in range(12)]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_typed_text_stays_one_cell_of_text_in_a_spreadsheet(typed):
    text = spreadsheet(["who", "score"], [[typed, -1.5]]).decode("utf-8-sig")
    _, (who, score) = csv.reader(io.StringIO(text, newline=""))
    assert who in (typed, f"'{typed}")
    assert not who.lstrip().startswith(("=", "+", "-", "@"))
    assert score == "-1.5"


def test_a_disk_that_refuses_loses_nothing_once_it_relents(tmp_path):
    async def story():
        keeper, path = Keeper(), tmp_path / "folder" / "visits.json"
        path.parent.touch()
        keeper.keep(path, Totals(last_run=MONDAY))
        assert not await keeper.flush()
        assert [fault.code for fault in keeper.faults] == ["disk"]
        assert keeper.read(Totals, path).last_run == MONDAY
        path.parent.unlink()
        assert await keeper.flush()
        assert not keeper.faults
        assert Keeper().read(Totals, path).last_run == MONDAY

    asyncio.run(story())


@pytest.mark.parametrize("text", ['{"version": 2}', '{"version": 1, "days": 3}', "[", ""])
def test_a_file_that_cannot_be_read_is_named_and_never_overwritten(tmp_path, text):
    keeper, path = Keeper(), tmp_path / "visits.json"
    path.write_text(text)
    keeper.keep(path, keeper.resume(Totals, path))
    asyncio.run(keeper.flush())
    assert path.read_text() == text
    assert "visits.json" in keeper.faults[0].sentence


def test_a_translation_may_be_partial_and_saved_by_notepad(tmp_path):
    wording, path = Wording(), tmp_path / "de.toml"
    path.write_text('language = "de_DE"\r\n[corners]\r\nnoise = „Überraschung“', "utf-8-sig")
    wording.refresh(str(path))
    assert wording.words["corners"]["noise"] == "Überraschung"
    assert wording.words["corners"]["repetition"] == "One note"
    assert {*Gesture, "keep"} == wording.words["gestures"].keys() == wording.words["how"].keys()
    wording.refresh(str(STATIC / "wording.toml"))
    assert not wording.faults


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[corners]\nnoize = "x"', "corners.noize"),
        ("[corners]\nnoise = 3", "text in quotes"),
        ("[corners]\nnoise = Bruit", "line 2"),
        ('language = "Deutsch"', "pt-BR"),
        ('[corners]\nnoise = "Überraschung"', "Save it as UTF-8"),
        ('[room]\nopens = "Wieder {wann}"', "only {when}"),
        ("version = 2", "version 2"),
        ("#" * 70_000, "64 kB"),
    ],
    ids=range(8),
)
def test_a_broken_translation_is_named_and_leaves_the_words(tmp_path, text, named):
    wording, path = Wording(), tmp_path / "words.toml"
    path.write_text(text, "cp1252")
    wording.refresh(str(path))
    assert named in wording.faults[0].sentence
    assert wording.words["corners"]["noise"] == "Surprise"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b'{"version": 2}', "version 2"),
        (b"MThd\0\xff", "not saved by Melody Triangle"),
        (b"[" * 60_000, "not saved by Melody Triangle"),
        (b'{"version": 1, "tokens": [], "music": {"tempo": 900}}', "between 30 and 240"),
        (b'{"version": 1, "tokens": [], "music": {"seed": 9}}', "music holds only"),
    ],
    ids=range(5),
)
def test_a_bad_arrangement_is_refused_with_the_cause(text, named):
    with pytest.raises(Problem, match=named):
        arrangement.read(text)


def test_each_participant_gets_shuffled_axes_three_tempos_and_four_backgrounds():
    sittings = [plan("id", "", "", random.Random(seed)) for seed in range(60)]
    assert len({tuple(sitting.axes) for sitting in sittings}) == 6
    for sitting in sittings:
        assert sorted(trial.faster / trial.slower for trial in sitting.trials[:3]) == [0.5, 1, 2]
        assert {trial.background.area for trial in sitting.trials[3:]} == set(BACKGROUNDS)
