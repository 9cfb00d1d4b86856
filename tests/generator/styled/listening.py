"""Plays voices in a style, and counts what a listener could count from the notes alone."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from generator.ensemble import Ensemble
from generator.styled.manner import Rehearsed
from repertoire.listener.families import find_families
from repertoire.style.motifs import find_motifs
from wiring.messages import Voice
from wiring.settings import Settings
from wiring.settings.music import Styling

SWITCHES = tuple(Styling.model_fields)
TEMPO = 60  # so that seconds are beats


def only(*switches):
    return {name: name in switches for name in SWITCHES}


def settings(switches=(), **music):
    return Settings(music={"tempo": TEMPO} | music, style=dict(switches))


def stay(rehearsed, entropy, redundancy, beats, switches=(), seed=1, **music):
    """The notes of one voice that keeps its place. Without a style, the plain triangle's."""
    ensemble = Ensemble(settings(switches, seed=seed, **music))
    ensemble.restyle(rehearsed, 0)
    ensemble.hear([Voice(id=1, entropy=entropy, redundancy=redundancy, seed=seed)], 0)
    return ensemble.advance(beats)


def pitches(notes):
    return np.array([note.pitch for note in notes])


def _block_entropy(line, length):
    counts = np.unique(sliding_window_view(line, length), axis=0, return_counts=True)[1]
    return -(counts / counts.sum() * np.log2(counts / counts.sum())).sum()


def measures(line, order=1):
    """Entropy rate and redundancy in bits, given so many notes before."""
    rate = _block_entropy(line, order + 1) - _block_entropy(line, order)
    return max(rate, 0), _block_entropy(line, 1) - rate


def grid(steps):
    return [(h / steps, r / steps) for h in range(steps + 1) for r in range(steps + 1 - h)]


def halves(style):
    """A style from half of the tunes, and a judge from the others. Variants keep together."""
    families = np.unique(find_families(style.corpus), return_inverse=True)[1]
    taught, others = (style.corpus.take(np.flatnonzero(families % 2 == half)) for half in (0, 1))
    motifs = {mode: find_motifs(taught, mode) for mode in style.motifs}
    player = replace(style, corpus=taught, motifs=motifs)
    return Rehearsed(player), replace(style, corpus=others).melody["major"]


def cost(judge, line):
    """Bits a note in C major, in whichever octave suits the line best."""
    return min(judge.bits(line - home).mean() for home in (48, 60, 72))


def saving(rehearsed, judge, point, seed, switches=(), beats=300):
    """The styled melody's cost, and the plain one's in the major scale, in the same register.

    The plain voice stands where its entropy rate is the one counted from the styled melody, given
    three notes, and where it uses as many different notes.
    """
    styled = pitches(stay(rehearsed, *point, beats, switches, seed, scale="major"))
    matched = np.array(measures(styled, 3)) / 3
    plain = pitches(stay(None, *matched.clip(0, 1), beats, seed=seed, scale="major"))
    return cost(judge, styled), cost(judge, plain)
