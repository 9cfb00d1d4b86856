"""`compose`: a whole piece in a style, as a MIDI file."""

import argparse
import re
import secrets
from pathlib import Path

from gallery import report
from repertoire.text import plain
from wiring import files
from wiring.problem import Problem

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
    from repertoire.reading.keys import parse_key

    usual = re.fullmatch(r"[A-G][#b]? ?(?:m|min|minor|maj|major)?", text, re.IGNORECASE)
    if not (key := usual and parse_key(text)):
        raise argparse.ArgumentTypeError("must be a major or minor key, such as D, Bb or F#m")
    return key


def run(args: argparse.Namespace) -> None:
    from gallery.pieces import choose
    from repertoire.composing import frames
    from repertoire.composing.chords import harmonise
    from repertoire.composing.copying import longest_copy
    from repertoire.composing.methods import compose
    from repertoire.composing.score import midi_bytes
    from repertoire.listener.melody import STEPS
    from repertoire.style import Style

    if args.method == "viterbi" and args.no_chords:
        raise Problem("The viterbi method writes chords. Leave out --no-chords.")
    report.check_outputs(args.midi, inputs=[Path(args.style), args.tune])
    style = Style.load(args.style)
    seed = secrets.randbelow(1_000_000) if args.seed is None else args.seed
    given = args.tune and choose(args.tune)[0]
    tune = compose(style, args.method, seed, given, args.bars, args.key)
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
        report.print_json(result)
        return
    print(
        plain(f"Wrote {args.midi}:"),
        report.counted(frames.bars_of(tune), "bar"),
        "in {key}, by {method}, with --seed {seed}.\n"
        "Surprise to the style: {bits_per_note:.2f} bits a note.\n"
        "Longest stretch copied from its tunes: {longest_copy} of {notes} notes, "
        "from bar {longest_copy_bar}.".format(**result),
    )
