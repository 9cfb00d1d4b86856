"""MIDI files, through symusic."""

from pathlib import Path
from typing import Any

import numpy as np
import symusic

from repertoire.errors import Refusal
from repertoire.reading.melody import Part, Score
from repertoire.tune import Floats

# Parts of a quarter note, and how far off a time may be and still count as on that grid.
GRIDS = ((48, 1.0), (8, 0.02), (6, 0.02), (4, 0.035), (2, 0.05))


def snap(times: Floats) -> Floats:
    """Takes away the few ticks by which programs and players miss the grid."""
    snapped = times
    for parts, tolerance in GRIDS:
        nearest = np.round(times * parts) / parts
        snapped = np.where(np.abs(nearest - times) <= tolerance, nearest, snapped)
    return snapped


def parts_of(midi: Any) -> list[Part]:
    """Every track but the drums."""
    parts = []
    for track in midi.tracks:
        if not track.is_drum and track.note_num():
            notes = track.notes.numpy()
            starts = notes["time"] / midi.ticks_per_quarter
            onsets, ends = snap(np.stack([starts, starts + notes["duration"] / midi.tpq]))
            durations = np.maximum(ends - onsets, 1 / 48)
            parts.append(
                Part(track.name.strip("\0 "), onsets, durations, notes["pitch"].astype(np.int64))
            )
    if not parts and midi.note_num():
        raise Refusal("it has only drums")
    return parts


def read(path: Path) -> Score:
    data = path.read_bytes()
    # RIFF and MacBinary wrappers put a header of their own first.
    start = data.find(b"MThd", 0, 256)
    if start < 0:
        raise Refusal("it is not a MIDI file")
    midi: Any = symusic.Score.from_midi(data[start:])
    parts = parts_of(midi)
    bar, pickup = _metre(midi)
    # Only a lone tune that starts at once may have lost its pickup; arrangements keep to the grid.
    if pickup is None and (bar is None or len(parts) != 1 or parts[0].onsets.min() > 0):
        pickup = 0.0
    sharps = midi.key_signatures[0].key if len(midi.key_signatures) else None
    return Score(path.stem, str(path), parts, sharps=sharps, bar=bar, pickup=pickup)


def _metre(midi: Any) -> tuple[float | None, float | None]:
    """The bar length that lasts longest, and where it starts if that is not the beginning."""
    signs = [sign for sign in midi.time_signatures if sign.numerator and sign.denominator]
    if not signs:
        return None, None
    spans = np.diff([sign.time for sign in signs], append=midi.end())
    main = signs[int(spans.argmax())]
    return 4 * main.numerator / main.denominator, main.time / midi.tpq or None
