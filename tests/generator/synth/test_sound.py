import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.synth import KIT
from generator.synth.drums import hit
from generator.synth.effects import CEILING, LOOKAHEAD, Ceiling
from generator.synth.mixer import POLYPHONY, Mixer
from generator.synth.samples import BLOCK, RATE
from generator.synth.timbres import TIMBRES
from generator.synth.tones import Tone
from tests.generator.synth.listening import (
    above,
    fingerprint,
    loudness,
    note,
    peak_db,
    render,
    strongest,
)
from wiring.instruments import INSTRUMENTS

every_instrument = pytest.mark.parametrize("instrument", range(len(INSTRUMENTS)), ids=INSTRUMENTS)


def dry(instrument, pitch, seconds=0.35, velocity=80):
    tone = Tone(TIMBRES[INSTRUMENTS[instrument]], pitch)
    return np.concatenate(list(tone.play(seconds, velocity)))


@every_instrument
def test_every_pitch_is_equally_loud_and_a_laptop_can_play_it(instrument):
    for pitch in range(36, 97, 5):
        sound = render(note(pitch, instrument))
        assert loudness(sound) == pytest.approx(-20.5, abs=2), pitch
        assert loudness(above(250, sound)) > -29, pitch
        assert -20 < peak_db(sound) < -9, pitch


@every_instrument
def test_notes_are_in_tune(instrument):
    for pitch in (36, 55, 69, 96):
        hertz = 440 * 2 ** ((pitch - 69) / 12)
        sound = dry(instrument, pitch, 1)[:, None]
        band = (hertz / 1.3, hertz * 1.3) if pitch < 60 else ()
        assert abs(1200 * np.log2(strongest(sound, *band) / hertz)) < 3, pitch


@every_instrument
def test_no_pitch_is_too_loud_or_clicks_or_reaches_the_top_of_the_spectrum(instrument):
    for pitch in range(128):
        sound = np.pad(dry(instrument, pitch, 0.4 if pitch % 2 else 0.001), 100)
        assert -45 < peak_db(sound) < -3, pitch
        assert peak_db(above(21_000, sound, 8)) < -75, pitch


def test_the_highest_note_has_nothing_folded_down_below_it():
    for instrument in range(len(INSTRUMENTS)):
        sound = dry(instrument, 127)[RATE // 10 :]
        power = np.abs(np.fft.rfft(sound * np.blackman(len(sound))))
        hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
        assert power[(hertz > 3000) & (abs(hertz - 12544) > 500)].max() < power.max() / 1000


@pytest.mark.parametrize(
    "notes",
    [
        [note(64, instrument) for instrument in range(len(INSTRUMENTS))],
        [note(key, drum=True) for key in KIT],
    ],
    ids=["instruments", "drums"],
)
def test_no_two_sound_alike(notes):
    prints = {one: fingerprint(render(one)) for one in notes}
    for one, other in itertools.combinations(notes, 2):
        assert np.abs(prints[one] - prints[other]).max() > 9, (one, other)


def test_every_drum_key_sounds_and_starts_and_ends_at_nothing():
    assert KIT[:3] == (36, 38, 42)
    assert len(set(KIT)) >= 16
    for key in range(128):
        sound = np.concatenate(list(hit(key)))
        assert sound[0] == sound[-1] == 0
        assert peak_db(above(250, sound)) > -18, key


@given(st.integers(0, 3 * BLOCK))
def test_a_note_lands_on_its_sample(sample):
    first = render(note())[: RATE // 2]
    moved = render(note(start=sample / RATE))
    assert not moved[:sample].any()
    assert moved[sample + 1].all()
    np.testing.assert_allclose(moved[sample : sample + len(first)], first, atol=1e-6)


def test_velocity_sets_the_level_and_pan_the_side():
    soft, loud = render(note(velocity=40)), render(note(velocity=80))
    assert loudness(loud) - loudness(soft) == pytest.approx(12, abs=1.5)
    left = render(note(pan=-1))
    assert loudness(left[:, :1]) > loudness(left[:, 1:]) + 9
    assert loudness(left) == pytest.approx(loudness(loud), abs=1)


def test_a_held_note_lasts_then_echoes_then_ends():
    sound = render(note(instrument=INSTRUMENTS.index("organ"), length=5))
    assert peak_db(sound[int(4.9 * RATE) :]) > -23
    assert -60 < peak_db(sound[int(5.2 * RATE) :]) < -30
    assert peak_db(sound[-BLOCK:]) < -80


any_note = st.builds(
    note,
    pitch=st.integers(0, 127),
    instrument=st.integers(0, len(INSTRUMENTS) - 1),
    start=st.floats(0, 0.1),
    length=st.floats(0, 0.5),
    velocity=st.sampled_from([1, 80, 127, 127]),
    pan=st.floats(-1, 1),
    drum=st.booleans(),
)


@given(st.lists(any_note, min_size=1, max_size=12), st.integers(1, 10))
def test_nothing_passes_the_ceiling(notes, copies):
    assert np.abs(render(*notes * copies)).max() <= CEILING + 1e-6


def test_the_ceiling_leaves_quiet_sound_alone_and_does_not_distort_loud_sound():
    sine = np.sin(2 * np.pi * 220 * np.arange(RATE) / RATE, dtype=np.float32) * np.ones((2, 1))

    def limited(sound):
        ceiling = Ceiling()
        return np.hstack([ceiling(block) for block in np.hsplit(sound, RATE // BLOCK)])

    assert np.array_equal(limited(sine * 0.8)[:, LOOKAHEAD:], sine[:, :-LOOKAHEAD] * 0.8)
    power = np.abs(np.fft.rfft(limited(sine * 4)[0, RATE // 2 :]))
    assert np.delete(power, 110).max() < power[110] / 1000


def test_a_flood_of_notes_is_bounded_and_silence_fades_them():
    mixer = Mixer()
    for _ in range(10):
        for _ in range(500):
            mixer.add(note(50, INSTRUMENTS.index("flute"), length=60, velocity=4), mixer.position)
        before = mixer.render()
    assert mixer.sounding == POLYPHONY
    mixer.silence()
    sound = np.concatenate([before, *(mixer.render() for _ in range(75))])
    assert peak_db(above(6000, sound, 8)[BLOCK // 2 :]) < -90
    assert peak_db(sound[-BLOCK:]) < -80 < -40 < peak_db(before)
