"""Takes tunes from the parts of a score. Knows nothing of file formats."""

import re
from dataclasses import dataclass, replace

import numpy as np

from repertoire.errors import Refusal
from repertoire.reading.keys import find_key, meant_key
from repertoire.reading.metre import find_bar, find_pickup
from repertoire.tune import Floats, Ints, Key, Tune

MAX_NOTES = 500_000

# Nobody strikes the notes of a chord at quite the same instant.
TOGETHER = 0.05
MELODY_NAMES = re.compile(r"melod|vocal|voice$|lead(?! g)|sopran|tune|solo|right", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    """The notes of one track, staff or voice, in any order."""

    name: str
    onsets: Floats
    durations: Floats
    pitches: Ints
    morphetic: Ints | None = None

    def take(self, notes: np.ndarray) -> "Part":
        morphetic = None if self.morphetic is None else self.morphetic[notes]
        onsets, durations = self.onsets[notes], self.durations[notes]
        return Part(self.name, onsets, durations, self.pitches[notes], morphetic)


@dataclass(frozen=True)
class Score:
    """What a file says. What it leaves unsaid is None."""

    title: str
    source: str
    parts: list[Part]
    key: Key | None = None
    sharps: int | None = None
    bar: float | None = None
    pickup: float | None = None
    barlines: Floats | None = None
    names_mode: bool = True
    """False if `key` is major only because the file gives no mode."""


def check_size(notes: int) -> None:
    if notes > MAX_NOTES:
        raise Refusal(f"it has more than {MAX_NOTES:,} notes; split it")


def top_line(part: Part) -> Part:
    """The highest note at each onset, less those that move under a held one."""
    order = np.lexsort((-part.pitches, part.onsets))
    onsets, pitches = part.onsets[order], part.pitches[order]
    ends = onsets + part.durations[order]
    if (onsets[1:] < ends[:-1] - 1e-6).any():
        order = order[_uncovered(onsets.tolist(), ends.tolist(), pitches.tolist())]
    line = part.take(order)
    gaps = np.diff(line.onsets, append=np.inf)
    return replace(line, durations=np.where(line.durations > gaps + 1e-6, gaps, line.durations))


def _uncovered(onsets: list[float], ends: list[float], pitches: list[int]) -> list[int]:
    kept = [0]
    for note in range(1, len(onsets)):
        last = kept[-1]
        if onsets[note] - onsets[last] < TOGETHER:
            if pitches[note] > pitches[last]:
                kept[-1] = note
        # Legato playing overlaps a little; a covered note is mostly under the held one.
        elif pitches[note] >= pitches[last] or ends[last] <= (onsets[note] + ends[note]) / 2:
            kept.append(note)
    return kept


def _tunefulness(line: Part, span: float) -> float:
    """In semitones of height: a melody is high, varied and mostly present, or named as one."""
    presence = min(1.0, float(np.minimum(np.diff(line.onsets), 2.0).sum() + 1) / span)
    variety = min(len(np.unique(line.pitches)), 7) / 7
    height = min(float(line.pitches.mean()), 79.0)
    return height + 24 * presence + 24 * variety + 24 * bool(MELODY_NAMES.search(line.name))


def tunes_of(score: Score, parts: bool) -> list[Tune]:
    """The score's melody, or else each of its parts, the highest first."""
    sounding = [part for part in score.parts if len(part.pitches)]
    if not sounding:
        raise Refusal("it has no notes")
    check_size(sum(len(part.pitches) for part in sounding))
    lines = [top_line(part) for part in sounding]
    melody = lines[0]
    if len(lines) > 1:
        span = max(line.onsets[-1] for line in lines) - min(line.onsets[0] for line in lines) + 1
        melody = max(lines, key=lambda line: _tunefulness(line, span))
        lines.sort(key=lambda line: -line.pitches.mean())
    tonic, mode = _key_of(score, sounding)
    bar = score.bar or find_bar(melody.onsets)
    pickup = score.pickup
    if pickup is None:
        end = float(melody.onsets[-1] + melody.durations[-1])
        pickup = find_pickup(melody.onsets, end, melody.pitches, bar)
    return [
        Tune(
            score.title,
            score.source,
            line.onsets,
            line.durations,
            line.pitches,
            tonic,
            mode,
            bar,
            pickup % bar,
            None if score.barlines is None else np.unique(score.barlines),
            line.morphetic,
            (line.name or f"part {number}") if parts else "",
        )
        for number, line in enumerate(lines if parts else [melody], 1)
    ]


def _key_of(score: Score, parts: list[Part]) -> Key:
    if score.key and score.names_mode:
        return score.key
    pitches = np.concatenate([part.pitches for part in parts])
    durations = np.concatenate([part.durations for part in parts])
    onsets = np.concatenate([part.onsets for part in parts])
    closing = onsets + durations > onsets.max() + 1e-6
    final = int(pitches[closing].min(initial=127))
    if score.key:
        return meant_key(score.key[0], pitches, durations, final)
    return find_key(pitches, durations, final, score.sharps)
