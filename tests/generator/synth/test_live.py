import numpy as np
import pytest

from generator.synth.effects import LOOKAHEAD
from generator.synth.live import Live
from generator.synth.mixer import Mixer
from generator.synth.samples import BLOCK, RATE
from tests.generator.synth.listening import note, render

MONTHS = 200 * 86_400.0


@pytest.fixture
def started(monkeypatch):
    """The position of each note given to a mixer that, for speed, makes no sound."""
    positions = {}

    def render_nothing(mixer):
        mixer.position += BLOCK
        return np.zeros((BLOCK, 2), np.float32)

    monkeypatch.setattr(Mixer, "add", lambda _, one, at: positions.update({one.start: at}))
    monkeypatch.setattr(Mixer, "render", render_nothing)
    return positions


@pytest.mark.parametrize("frames", [256, BLOCK, 1024])
def test_live_sound_is_the_rendered_sound_though_requests_come_late(frames):
    starts = [0.1, 0.2345, 0.51]
    live, late = Live(), np.random.default_rng(1)
    for start in starts:
        live.play(note(start=MONTHS + start))
    times = np.arange(0, RATE, frames) / RATE
    times += late.uniform(0, 0.015, len(times)) * (np.arange(len(times)) % 3 > 0)
    sound = np.concatenate([live.render(frames, MONTHS + now) for now in times])[LOOKAHEAD:]
    assert np.array_equal(sound, render(*(note(start=start) for start in starts))[: len(sound)])


@pytest.mark.parametrize("speed", [0.9995, 1.0005])
def test_a_card_with_a_wrong_clock_does_not_drift_from_the_notes(started, speed):
    live = Live()
    for block in range(30_000):  # ten minutes, in which the clocks part by 300 ms
        now = block * BLOCK / RATE / speed
        if block % 10 == 0:
            live.play(note(start=now + 0.06))
        live.render(BLOCK, now)
    assert len(started) == 3000
    assert max(abs(at / RATE / speed - start) for start, at in started.items()) < 0.001


def test_notes_missed_in_a_stall_are_dropped_and_the_next_is_on_time(started):
    live = Live()
    live.render(BLOCK, 0)
    for start in (0.1, 0.4, 0.9, 1.01):
        live.play(note(start=start))
    live.render(BLOCK, 1.0)
    assert started == {1.01: BLOCK + 480}


def test_silence_cancels_the_notes_before_it_only(started):
    live = Live()
    live.play(note(start=0.005))
    live.silence()
    live.play(note(start=0.01))
    live.render(BLOCK, 0)
    assert list(started) == [0.01]
