"""The rhythm and key that new notes are drawn into: a Tune whose pitches will be replaced."""

from dataclasses import replace

import numpy as np

from repertoire.listener.corpus import TICKS, Corpus
from repertoire.listener.melody import LOWEST, SIZE, STEPS, fold, in_mode
from repertoire.style import Style
from repertoire.tune import Floats, Ints, Tune, major_or_minor

MOST_NOTES = 4_096
PHRASE_BARS, BUSIEST_BAR = 8, 32
# A model piece from the style has about so many notes, if any has.
MODEL_NOTES = range(32, 600)
# Odds for a note outside the scale, unless the style has this share of them; and for a last note
# that is not the tonic.
FOREIGN, IDIOMATIC, UNFINISHED = 0.02, 0.03, 1e-100


def mode_of(tune: Tune) -> str:
    return major_or_minor(tune.mode)


def home_of(tune: Tune) -> int:
    return int(Corpus.of([tune]).homes[0])


def symbols_of(tune: Tune) -> Ints:
    return fold(tune.pitches - home_of(tune)) - LOWEST


def filled(frame: Tune, symbols: Ints, home: int) -> Tune:
    pitches = home + STEPS[symbols]
    inside = np.clip(pitches, pitches % 12, 127 - (127 - pitches) % 12)
    return replace(frame, pitches=inside, morphetic=None)


def drawn_rhythm(style: Style, mode: str, bars: int, rng: np.random.Generator) -> Tune:
    """Each bar as one of the style's tunes has it at that point of a phrase; then a long note."""
    corpus, bar = style.corpus, round(style.rhythm.bar * TICKS)
    downbeats = np.flatnonzero((corpus.places == 0) & (corpus.bars == bar).repeat(corpus.sizes))
    numbers = corpus.onsets[downbeats] // bar - (corpus.entries > 0)[corpus.owners[downbeats]]
    onsets = []
    for number in range(bars - 1):
        fitting = downbeats[numbers % PHRASE_BARS == number % PHRASE_BARS]
        spans = np.full(BUSIEST_BAR, round(style.rhythm.lengths[0] * TICKS))
        if len(choices := fitting if len(fitting) else downbeats):
            spans = corpus.spans[rng.choice(choices) :][:BUSIEST_BAR]
        places = np.cumsum(spans) - spans
        onsets += (number * bar + places[places < bar]).tolist()
    times = np.array([*onsets, (bars - 1) * bar, bars * bar]) / TICKS
    tonics = corpus.tonics[corpus.minor == (mode == "minor")]
    tonic = int(np.bincount(tonics, minlength=1).argmax())
    pitches = np.full(len(times) - 1, 60 + tonic)
    return Tune("", "", times[:-1], np.diff(times), pitches, tonic, mode, bar / TICKS)


def model_piece(style: Style, mode: str, rng: np.random.Generator) -> Tune:
    """One of the style's own tunes."""
    corpus = style.corpus
    handy = (corpus.sizes >= MODEL_NOTES.start) & (corpus.sizes < MODEL_NOTES.stop)
    merits = 2 * handy + (corpus.minor == (mode == "minor"))
    chosen = rng.choice(np.flatnonzero(merits == merits.max()), 1)
    return replace(corpus.take(chosen, MODEL_NOTES.stop).tune(0), mode=mode)


def aligned(tune: Tune) -> Tune:
    """With downbeats at whole bars from time 0, and no empty bar first."""
    entry = round((tune.onsets[0] - tune.pickup) % tune.bar, 6) % tune.bar
    return replace(tune, onsets=tune.onsets - tune.onsets[0] + entry, pickup=0.0, barlines=None)


def pickup_of(tune: Tune) -> float:
    """When an aligned tune's pickup begins, or 0 if it has none."""
    return float(tune.onsets[0]) if tune.onsets[0] > tune.bar / 4 else 0.0


def bars_of(tune: Tune) -> int:
    """Of an aligned tune. A pickup belongs to the bar that the ending leaves short."""
    return int((tune.onsets[-1] - pickup_of(tune) + 1e-6) // tune.bar) + 1


def lasting(tune: Tune, bars: int) -> Tune:
    """An aligned tune cut short, or played again and again."""
    own = bars_of(tune)
    rounds = np.arange(-(-bars // own))
    onsets = (tune.onsets + own * tune.bar * rounds[:, None]).ravel()
    end = pickup_of(tune) + bars * tune.bar
    onsets = onsets[onsets < end - 1e-6]
    durations = np.minimum(np.resize(tune.durations, len(onsets)), np.diff(onsets, append=end))
    pitches = np.resize(tune.pitches, len(onsets))
    return replace(tune, onsets=onsets, durations=durations, pitches=pitches, morphetic=None)


def leanings(style: Style, frame: Tune) -> Floats:
    """What the context model cannot know: the metre, the scale, the beginning and the end."""
    corpus, steps = in_mode(style.corpus, mode_of(frame))
    degrees = STEPS % 12
    counts = np.bincount(_weights(corpus) * 12 + steps % 12, minlength=8 * 12).reshape(8, 12)
    usual = (counts.sum(axis=0) + 1) / (counts.sum() + 12)
    favour = (counts + 20 * usual) / (counts.sum(axis=1, keepdims=True) + 20) / usual
    found = favour[_weights(Corpus.of([frame]))][:, degrees]
    idiomatic = (usual[degrees] > IDIOMATIC) & (frame.mode == mode_of(frame))
    found[:, ~np.isin(degrees, frame.scale) & ~idiomatic] *= FOREIGN
    openings = np.bincount(steps[corpus.firsts] - LOWEST, minlength=SIZE) / len(corpus)
    found[0] *= openings / style.melody[mode_of(frame)].rows[0] + 0.05
    found[-1, degrees != 0] *= UNFINISHED
    return np.asarray(found)


def _weights(corpus: Corpus) -> Ints:
    """Each note's accent, and whether it is long."""
    return np.asarray(2 * corpus.accents + (corpus.spans > TICKS))
