"""Each way to write a melody, from a style and perhaps a given tune."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from repertoire.composing import frames
from repertoire.composing.answer import answer
from repertoire.composing.repeats import find_sources
from repertoire.composing.samplers import Plan, gibbs, metropolis, walk
from repertoire.errors import Refusal
from repertoire.style import Style
from repertoire.tune import Key, Tune

BARS, SECTION_BARS = 16, 8
MOST_BARS, MOST_SECTION_NOTES = 2_000, 512
# Each sweep's power. Rising, it turns away more of the changes for the worse.
GIBBS_SWEEPS, METROPOLIS_SWEEPS = np.linspace(0.8, 1.2, 12), np.linspace(0.8, 1.2, 36)


class Request(NamedTuple):
    style: Style
    rng: np.random.Generator
    mode: str
    given: Tune | None
    bars: int | None


def _frame(request: Request) -> Tune:
    style, rng, mode, given, bars = request
    if not given:
        return _bounded(frames.drawn_rhythm(style, mode, bars or BARS, rng))
    return _bounded(frames.lasting(given, bars) if bars else given)


def _bounded(tune: Tune) -> Tune:
    if len(tune) > frames.MOST_NOTES or frames.bars_of(tune) > MOST_BARS:
        raise Refusal(
            f"A piece may have up to {frames.MOST_NOTES:,} notes in {MOST_BARS:,} bars, not "
            f"{len(tune):,} in {frames.bars_of(tune):,}. Give a shorter tune, or fewer bars."
        )
    return tune


def _drawn(
    request: Request, sampler: Callable[..., np.ndarray] | None = None, *, repeats: bool = False
) -> Tune:
    """A random walk, improved by `sampler`."""
    style, rng, frame = request.style, request.rng, _frame(request)
    plan = Plan.free(style.melody[frames.mode_of(frame)], frames.leanings(style, frame))
    symbols = frames.symbols_of(frame)
    if repeats:
        sources = find_sources(frame)
        plan = replace(plan, sources=sources, shifts=symbols - symbols[sources])
    lines = walk(plan, rng, np.full((1, len(frame)), -1))
    lines = sampler(plan, rng, lines) if sampler else lines
    return frames.filled(frame, lines[0], frames.home_of(frame))


def _pattern(request: Request) -> Tune:
    model = request.given or frames.model_piece(request.style, request.mode, request.rng)
    return _drawn(request._replace(given=model), partial(gibbs, sweeps=GIBBS_SWEEPS), repeats=True)


def _kept(request: Request) -> Tune:
    return _frame(request) if request.given else _drawn(request)


def _answered(request: Request) -> Tune:
    given, bars = request.given, request.bars or SECTION_BARS
    bars = min(bars, frames.bars_of(given)) if given else bars
    a = _kept(request._replace(bars=bars))
    if len(a) > MOST_SECTION_NOTES:
        raise Refusal(f"A has {len(a):,} notes, but may have {MOST_SECTION_NOTES}. Lower --bars.")
    b = answer(request.style, a, request.rng)
    onsets = (a.onsets + bars * a.bar * np.arange(4)[:, None]).ravel()
    pitches = np.concatenate([a.pitches, a.pitches, b.pitches, b.pitches])
    return replace(b, onsets=onsets, durations=np.tile(a.durations, 4), pitches=pitches)


METHODS: dict[str, Callable[[Request], Tune]] = {
    "pattern": _pattern,
    "walk": _drawn,
    "gibbs": partial(_drawn, sampler=partial(gibbs, sweeps=GIBBS_SWEEPS)),
    "metropolis": partial(_drawn, sampler=partial(metropolis, sweeps=METROPOLIS_SWEEPS)),
    "viterbi": _kept,
    "answer": _answered,
}


def compose(
    style: Style,
    method: str,
    seed: int,
    given: Tune | None = None,
    bars: int | None = None,
    key: Key | None = None,
) -> Tune:
    """A melody with downbeats at whole bars from time 0. A given tune keeps its own key."""
    mode = key[1] if key else style.mode
    given = given and frames.aligned(given)
    tune = METHODS[method](Request(style, np.random.default_rng(seed), mode, given, bars))
    if key and not given:
        shift = (key[0] - tune.tonic + 6) % 12 - 6
        tune = replace(tune, pitches=(tune.pitches + shift).clip(0, 127), tonic=key[0])
    return tune
