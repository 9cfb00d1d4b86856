"""Tunes as a standard MIDI file. Knows nothing of paths."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import symusic

from repertoire.tune import Tune

TICKS = 480


def midi_bytes(tunes: Sequence[Tune], tempo: float = 120.0) -> bytes:
    """A track for each tune, in the first one's metre. A pickup is padded to a whole bar."""
    first = tunes[0]
    earliest = min(tune.onsets[0] for tune in tunes)
    origin = first.pickup + first.bar * np.floor((earliest - first.pickup) / first.bar + 1e-9)
    unit = next((unit for unit in (4, 8, 16) if first.bar * unit % 4 == 0), 32)
    score: Any = symusic.Score(TICKS)
    score.tempos.append(symusic.Tempo(0, qpm=tempo))
    score.time_signatures.append(symusic.TimeSignature(0, round(first.bar * unit / 4), unit))
    for tune in tunes:
        track: Any = symusic.Track(tune.part)
        for onset, duration, pitch in zip(tune.onsets, tune.durations, tune.pitches, strict=True):
            start, length = round((onset - origin) * TICKS), max(round(duration * TICKS), 1)
            track.notes.append(symusic.Note(start, length, int(pitch), 80))
        score.tracks.append(track)
    return bytes(score.dumps_midi())
