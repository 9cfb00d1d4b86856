"""`patterns`: a melody's repeated themes and sections, or the work that an excerpt comes from."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gallery import report
from repertoire.text import plain
from wiring import files
from wiring.problem import Problem

if TYPE_CHECKING:
    from repertoire.patterns import Pattern, Wavelets
    from repertoire.tune import Tune

Row = dict[str, Any]

DISTANCES = ("cityblock", "euclidean", "dtw")
# Each sets the field of `Wavelets` that it is named after.
PAPER_OPTIONS: dict[str, Row] = {
    "representation": {"choices": ("pitch", "wavelet", "absolute"), "help": "(absolute)"},
    "segmentation": {"choices": ("constant", "zero-crossings", "maxima"), "help": "(maxima)"},
    "distance": {"choices": DISTANCES, "help": "between segments (cityblock)"},
    "unit_distance": {"choices": DISTANCES, "help": "between units (as --distance)"},
    "scale": {"type": float, "metavar": "QUARTERS", "help": "of the segmentation (1)"},
    "threshold": {"type": float, "metavar": "SHARE", "help": "for equal segments (0.001)"},
    "shortest": {"type": float, "metavar": "QUARTERS", "help": "the shortest unit (3)"},
    "concatenate": {"action": argparse.BooleanOptionalAction, "help": "join segments (yes)"},
    "trivial": {"action": argparse.BooleanOptionalAction, "help": "keep inner units (yes)"},
}
NOTES_SHOWN = 6
STARTS_SHOWN = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="MIDI, ABC, kern, MusicXML or a note list")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--mirex", type=Path, metavar="F.txt", help="write the patterns in MIREX's format")
    add(
        "--plot", type=report.plot_name, metavar="F.png", help="draw the patterns on the piano roll"
    )
    add("--top", type=report.between(1, 100), metavar="N", help="the most to report (8)")
    add("--tune", metavar="N", help="which tune of a tunebook: its X: number or title (the first)")
    add("--part", type=int, metavar="N", help="which part, from the highest (the melody)")
    add(
        "--parents",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="take FILE for an excerpt, and say which of these works it comes from",
    )
    paper = parser.add_argument_group("the paper's wavelet method, which any of these selects")
    paper.add_argument("--paper", action="store_true", help="with the paper's settings")
    for name, option in PAPER_OPTIONS.items():
        paper.add_argument(f"--{name.replace('_', '-')}", **option)


def run(args: argparse.Namespace) -> None:
    if args.parents and (args.mirex or args.plot):
        raise Problem("--mirex and --plot show patterns. Leave them out with --parents.")
    report.check_outputs(args.mirex, args.plot, inputs=[args.file])
    (_classify if args.parents else _discover)(args)


def _paper(args: argparse.Namespace, base: "Wavelets") -> "Wavelets | None":
    given = {name: value for name in PAPER_OPTIONS if (value := getattr(args, name)) is not None}
    return replace(base, **given) if given or args.paper else None


def _chosen(args: argparse.Namespace, *, parts: bool) -> list["Tune"]:
    from gallery.pieces import choose

    piece = choose(args.file, args.tune, parts=parts or args.part is not None)
    if args.part is None:
        return piece
    if not 1 <= args.part <= len(piece):
        raise Problem(f"--part is {args.part}, but must be from 1 to {len(piece)}.")
    return [piece[args.part - 1]]


def _discover(args: argparse.Namespace) -> None:
    from repertoire.patterns import Themes, Wavelets, find_patterns, mirex
    from repertoire.patterns.plot import draw

    settings = _paper(args, Wavelets(clusters=args.top or Wavelets.clusters))
    (tune,) = _chosen(args, parts=False)
    with report.progress("Comparing") as tell:
        patterns = find_patterns(tune, settings or Themes(most=args.top or Themes.most), tell)
    if args.plot:
        with report.plot(args.plot, 13, 1 + 1.3 * max(len(patterns), 1)) as figure:
            figure.suptitle(plain(tune.title))
            draw(figure, tune, patterns)
    if args.mirex:
        files.replace(args.mirex, mirex(tune, patterns).encode())
    rows = [_row(tune, pattern) for pattern in patterns]
    notes = report.counted(len(tune), "note")
    if args.json:
        head = {"title": tune.title, "source": tune.source, "notes": len(tune)}
        report.print_json(head | {"patterns": rows})
    elif rows:
        report.print_table(
            f"{tune.title}: {notes}",
            (">Pattern", ">Notes", ">Times", ">Compression", "Opens with", "Starts at"),
            (_cells(number, row) for number, row in enumerate(rows, 1)),
        )
        print("Starts are in quarter notes. (+7) is 7 semitones higher, and ~ is varied.")
    else:
        print(plain(f"{tune.title}: no repeat stands out in its {notes}."))


def _row(tune: "Tune", pattern: "Pattern") -> Row:
    from repertoire.patterns import transposition

    first = pattern.occurrences[0]
    return {
        "compression": pattern.compression,
        "pitches": tune.pitches[first].tolist(),
        "occurrences": [
            {
                "first_note": notes.start,
                "notes": len(notes),
                "start": round(float(tune.onsets[notes[0]]), 5),
                "end": round(float(tune.onsets[notes[-1]] + tune.durations[notes[-1]]), 5),
                "transposition": transposition(tune, first, notes),
            }
            for notes in pattern.occurrences
        ],
    }


def _cells(number: int, row: Row) -> list[object]:
    from repertoire.tune import note_name

    starts = [
        f"{round(each['start'], 2):.10g}" + ("~" if shift is None else f"({shift:+})" * bool(shift))
        for each in row["occurrences"]
        for shift in [each["transposition"]]
    ]
    if len(starts) > STARTS_SHOWN:
        starts[STARTS_SHOWN:] = [f"and {len(starts) - STARTS_SHOWN:,} more"]
    opening = " ".join(map(note_name, row["pitches"][:NOTES_SHOWN]))
    counts = len(row["pitches"]), len(row["occurrences"])
    return [number, *counts, f"{row['compression']:.2f}", opening, ", ".join(starts)]


def _classify(args: argparse.Namespace) -> None:
    from gallery.pieces import by_source
    from repertoire.patterns import PAPER, Themes, rank_parents
    from repertoire.reading import read_tunes

    settings = _paper(args, PAPER)
    parts = _chosen(args, parts=True)
    with report.progress("Reading") as tell:
        tunes, skipped = read_tunes(args.parents, tell, parts=True)
    report.name_skipped(skipped)
    # An excerpt that is kept among the works would only find itself.
    itself = Path(parts[0].source).resolve()
    works = {
        name: work for name, work in by_source(tunes).items() if Path(name).resolve() != itself
    }
    with report.progress("Comparing") as tell:
        (ranked,) = rank_parents([parts], works, settings, tell)
    rows = [
        {"title": works[source][0].title, "source": source, "share": share}
        for source, share in ranked[: args.top or Themes.most]
    ]
    if args.json:
        report.print_json({"title": parts[0].title, "works": len(works), "parents": rows}, skipped)
    elif rows:
        report.print_table(
            f"{parts[0].title}: the likeliest of {len(works):,} works",
            ("Work", ">Evidence", "File"),
            ((row["title"], f"{row['share']:.1%}", row["source"]) for row in rows),
        )
    else:
        print("The excerpt has no figure in common with any of the works.")
