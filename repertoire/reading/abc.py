"""Plays ABC tunes through the abc2midi program that comes with symusic."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from repertoire.errors import Refusal
from repertoire.reading.abc_text import BARLINE_CONTROL, Written
from repertoire.reading.files import MAX_MEGABYTES
from repertoire.reading.melody import Score
from repertoire.reading.metre import with_missing
from repertoire.reading.midi import parts_of, snap

ABC2MIDI = Path(symusic.__file__).parent / "bin" / "abc2midi"
# Starting the program costs more than a tune does.
BATCH = 100
# It carries some settings on to the next tune, so a tune that has any is played alone.
LINGERING = re.compile(r"%%(?!MIDI chordattack)|^[VP]:|\[[VP]:|K:.*(?:=|clef|[+-]8)", re.MULTILINE)
UNPLAYABLE = "it has no notes that abc2midi can play; check its header, repeats and length"
PATIENCE_S = 5.0
MAX_CHARACTERS = 50_000


def perform(tunes: Sequence[Written], with_symbols: bool = False) -> Iterator[Any]:
    """For each tune in turn, a symusic score or the Refusal that says why there is none."""
    for start in range(0, len(tunes), BATCH):
        batch = tunes[start : start + BATCH]
        faults = [_fault(tune) for tune in batch]
        sound = [t.bare(with_symbols) for t, fault in zip(batch, faults, strict=True) if not fault]
        played = iter(_convert(sound))
        yield from (Refusal(fault) if fault else next(played) for fault in faults)


def _fault(tune: Written) -> str:
    if "K" not in tune.fields:
        return "it has no K: line, which must end the header of an ABC tune"
    if sum(map(len, tune.body)) > MAX_CHARACTERS:
        return f"the tune is longer than {MAX_CHARACTERS:,} characters; split it"
    return "" if tune.body else "it has no notes"


def _convert(texts: list[str]) -> list[Any]:
    played: dict[str, Any] = {}
    waiting = [text for text in texts if not LINGERING.search(text)]
    while waiting:
        results = _run(waiting)
        # A crash loses the tunes after it, and may have come from the tunes before it.
        lost = next((n for n, result in enumerate(results) if result is None), len(results))
        played |= zip(waiting[:lost], results, strict=False)
        waiting = waiting[lost + 1 :]
    results = [played[text] if text in played else _run([text])[0] for text in texts]
    return [Refusal(UNPLAYABLE) if result is None else result for result in results]


def _run(texts: list[str]) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        book = "".join(f"X:{number}\n{text}\n\n" for number, text in enumerate(texts, 1))
        Path(folder, "t.abc").write_text(book, encoding="ascii", errors="ignore")
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [ABC2MIDI, "t.abc", "-silent", "-NCOM"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=PATIENCE_S,
            )
        return [_load(Path(folder, f"t{number}.mid")) for number in range(1, len(texts) + 1)]


def _load(path: Path) -> Any:
    try:
        fits = path.stat().st_size < MAX_MEGABYTES << 20
        midi: Any = symusic.Score.from_midi(path.read_bytes()) if fits else None
    except (OSError, RuntimeError, ValueError):
        return None
    # When abc2midi gives up within a tune, it leaves a track without notes.
    return midi if midi is not None and midi.note_num() else None


def controls(midi: Any, number: int) -> list[tuple[float, int]]:
    """The time and value of each change of one controller, in the first voice that has any."""
    for track in midi.tracks:
        changes = track.controls.numpy()
        if (mine := changes["number"] == number).any():
            times = snap(changes["time"][mine] / midi.tpq)
            return list(zip(times.tolist(), changes["value"][mine].tolist(), strict=True))
    return []


def score_of(tune: Written, midi: Any) -> Score:
    if isinstance(midi, Refusal):
        raise midi
    barlines = np.unique([time for time, _ in controls(midi, BARLINE_CONTROL)])
    inner = barlines[barlines > 0]
    bar = tune.bar
    # The written metre stands unless the bars plainly have another length.
    if len(inner) > 2:
        lengths = np.diff(inner).round(3)
        usual = float(np.sort(lengths)[len(lengths) // 2])
        if bar is None or (np.mean(lengths == usual) > 0.6 and np.mean(lengths == bar) < 0.1):
            bar = usual
    pickup = float(inner[0]) if len(inner) and bar and inner[0] < bar else 0.0
    title = tune.title or Path(tune.source).stem
    drawn = (with_missing(barlines, bar) if bar else barlines) if len(inner) else None
    parts = parts_of(midi)
    return Score(title, tune.source, parts, tune.key, None, bar, pickup, drawn, tune.names_mode)
