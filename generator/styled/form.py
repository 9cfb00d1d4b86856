"""AABB for someone who stays: keeps a phrase, repeats it, and answers it. Knows no position."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from generator.grid import HAIR, NOTES_A_BEAT
from generator.styled.course import Course, Step
from repertoire.sections import Section

CANDIDATES = 16
# The nearest B of all is A. One that changes less than this share of A's notes is a last resort.
LEAST_NEW = 0.35
PER_ECHO = 100.0


def _shifted(phrase: Sequence[Step], beats: float) -> list[Step]:
    return [step._replace(beat=step.beat + beats, due=step.due + beats) for step in phrase]


def aabb(
    course: Course, last: Step, beat: float, dice: random.Random
) -> Iterator[tuple[Step, str, bool]]:
    """Each note from `beat` on, with its section and whether that is being repeated."""
    length = course.manner.phrase * course.pace.slower
    end, a = beat + length, []
    while beat < end - HAIR:
        last = course.after(last, beat, dice)
        a.append(last := last._replace(due=min(last.due, end)))
        beat = last.due
        yield last, "A", False
    # B is worked out a little at each note, and chosen at another note by each voice, so that
    # voices which began together never hold up the beat.
    again, later = _shifted(a, length), _shifted(a, 2 * length)
    pause = dice.randint(len(a) // 4 + 1, max(len(a) - 1, 1))
    candidates: list[list[Step]] = []
    for place, step in enumerate(again[:pause], 1):
        while len(candidates) < CANDIDATES * place / pause:
            candidates.append(_walk(course, later, dice))
        yield step, "A", True
    b = _answer(course, later, candidates, length)
    yield from ((step, "A", True) for step in again[pause:])
    yield from ((step, "B", False) for step in b)
    yield from ((step, "B", True) for step in _shifted(b, length))


def _answer(
    course: Course, a: list[Step], candidates: list[list[Step]], length: float
) -> list[Step]:
    """The one that is as far from A as the style's B sections usually are."""
    lines = np.array([[step.symbols[-1] for step in phrase] for phrase in (a, *candidates)])
    costs = PER_ECHO * np.maximum(LEAST_NEW - (lines[1:] != lines[0]).mean(axis=1), 0)
    sections = [section(course, phrase, length) for phrase in (a, *candidates)]
    if all(len(one.pitches) > 1 for one in sections):
        style = course.manner.rehearsed.style
        costs += np.abs(style.distances(sections[0], sections[1:]) - style.metric.typical)
    # Rounded, so that ties fall the same way on every machine.
    return candidates[int(costs.round(3).argmin())]


def _walk(course: Course, a: list[Step], dice: random.Random) -> list[Step]:
    """Many real B sections end as A does, so past some point it stays with A once it meets it."""
    joins = dice.randint(len(a) // 3, len(a))
    symbols, b = a[-1].symbols, []
    for place, step in enumerate(a):
        symbols = course.onward(symbols, step.beat, step.due, dice)
        b.append(step._replace(symbols=symbols))
        if place >= joins and symbols[-1] == step.symbols[-1]:
            break
    return b + a[len(b) :]


def section(course: Course, phrase: Sequence[Step], length: float) -> Section:
    """As it would be written at a voice's first pace, whatever its own."""
    manner, scale = course.manner, 1 / (NOTES_A_BEAT * course.pace.step)
    notes = [
        (step.beat - phrase[0].beat, step.due - step.beat, pitch)
        for step in phrase
        if (pitch := course.pitches[step.symbols[-1]]) is not None
    ]
    onsets, lengths, pitches = np.array(notes).reshape(-1, 3).T
    bar = manner.rehearsed.metre.bar
    bars = round(length * scale / bar)
    return Section(
        onsets * scale, lengths * scale, pitches.astype(int), bar, bars, manner.tonic, manner.mode
    )
