"""`compose`: a whole piece in a style, as a MIDI file."""

import argparse
import json
import re
import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from gallery import report
from wiring import files
from wiring.problem import Problem

if TYPE_CHECKING:
    from repertoire.tune import Tune

METHODS = {
    "pattern": "new notes with the rhythm and repeats of a model piece (the default)",
    "walk": "one note after another",
    "gibbs": "a walk whose notes are redrawn, each given all the others",
    "metropolis": "a walk improved by small changes",
    "viterbi": "only the chords, under --tune or else a walk",
    "answer": "a B section for an A, played AABB",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--style", required=True, help="a style file, or folk")
    add("--midi", type=Path, required=True, metavar="F.mid", help="the file to write")
    add(
        "--method",
        choices=METHODS,
        default="pattern",
        metavar="METHOD",
        help="; ".join(f"{name}: {what}" for name, what in METHODS.items()),
    )
    start = parser.add_mutually_exclusive_group().add_argument
    start("--tune", type=Path, metavar="FILE", help="the model piece, the melody, or the A section")
    start("--key", type=_key, help="such as D, Bb or F#m (one of the style's)")
    add(
        "--bars",
        type=report.between(2, 256),
        metavar="N",
        help="the length (the model piece's, or 16); for answer, of each section (8)",
    )
    add(
        "--tempo",
        type=report.between(20, 400),
        default=120,
        metavar="N",
        help="quarter notes a minute (120)",
    )
    add("--no-chords", action="store_true", help="write the melody alone")
    add("--seed", type=report.between(0, 2**63), metavar="N", help="to get the same piece again")
    add("--json", action="store_true", help="print JSON instead of sentences")


def _key(text: str) -> tuple[int, str]:
    from repertoire.tune import pitch_class

    if not (key := re.fullmatch(r"([A-Ga-g][#b]?) ?(?:(m|min|minor)|maj|major)?", text)):
        raise argparse.ArgumentTypeError("must be a key such as D, Bb or F#m")
    return pitch_class(key[1]), "minor" if key[2] else "major"


def _read(path: Path) -> "Tune":
    from repertoire.reading import read_tunes

    tunes, skipped = read_tunes(path)
    if not tunes:
        cause = skipped[0].reason if skipped else "it holds no tune"
        raise Problem(report.plain(f"{path} cannot be used: {cause}."))
    if len(tunes) > 1:
        taken = f"Taking the first of {len(tunes):,} tunes: {tunes[0].title}"
        print(report.plain(taken), file=sys.stderr)
    return tunes[0]


def run(args: argparse.Namespace) -> None:
    from repertoire.composing import frames
    from repertoire.composing.chords import harmonise
    from repertoire.composing.copying import longest_copy
    from repertoire.composing.methods import compose
    from repertoire.composing.score import midi_bytes
    from repertoire.listener.melody import STEPS
    from repertoire.style import Style

    if args.method == "viterbi" and args.no_chords:
        raise Problem("The viterbi method writes chords. Leave out --no-chords.")
    files.check_writable(args.midi)
    inputs = [Path(args.style), args.tune or Path(args.style)]
    if args.midi.exists() and any(path.exists() and path.samefile(args.midi) for path in inputs):
        raise Problem(f"{args.midi} is also the input. Give --midi another name.")
    style = Style.load(args.style)
    seed = secrets.randbelow(1_000_000) if args.seed is None else args.seed
    tune = compose(style, args.method, seed, args.tune and _read(args.tune), args.bars, args.key)
    chords = [] if args.no_chords else harmonise(style, tune)
    files.replace(args.midi, midi_bytes(tune, chords, args.tempo))
    copy = longest_copy(tune.pitches, style.corpus)
    bits = style.melody[frames.mode_of(tune)].bits(STEPS[frames.symbols_of(tune)])
    result = {
        "method": args.method,
        "seed": seed,
        "key": tune.key,
        "bars": frames.bars_of(tune),
        "notes": len(tune),
        "bits_per_note": float(bits.mean()),
        "longest_copy": copy.notes,
        "longest_copy_bar": int(tune.onsets[copy.start] // tune.bar) + 1,
        "chords": [str(held.degree) for held in chords],
    }
    if args.json:
        print(json.dumps(result, indent=2))
        return
    print(
        report.plain(f"Wrote {args.midi}:"),
        "{bars} bars in {key}, by {method}, with --seed {seed}.\n"
        "Surprise to the style: {bits_per_note:.2f} bits a note.\n"
        "Longest stretch copied from its tunes: {longest_copy} of {notes} notes, "
        "from bar {longest_copy_bar}.".format(**result),
    )
