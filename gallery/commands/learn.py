"""`learn`: a style from a curator's tunes and chord charts."""

import argparse
import logging
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gallery import report
from wiring import files
from wiring.problem import Problem

if TYPE_CHECKING:
    from repertoire.style.learning import Lesson

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="tunes and chord charts, or folders")
    add("--out", type=Path, required=True, metavar="STYLE", help="the file to write: NAME.style")
    add("--credit", default="", metavar="TEXT", help="whose music this is, to keep in the style")
    add("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> None:
    from gallery.system.layout import CONFIG
    from repertoire.style.archive import is_style
    from repertoire.style.learning import learn
    from repertoire.style.material import read_material

    files.check_writable(args.out)
    if args.out.exists() and not is_style(args.out):
        raise Problem(f"{args.out} exists and is not a style. Give --out another name.")
    with report.progress("Reading") as tell:
        tunes, charts, skipped = read_material(args.paths, tell)
    report.name_skipped(skipped)
    with report.progress("Learning") as tell:
        lesson = learn(args.out.stem, tunes, charts, args.credit, tell)
    files.replace(args.out, bytes(lesson.style))
    style, validation = lesson.style, lesson.validation
    result = {
        "name": style.name,
        "mode": style.mode,
        "tunes": len(style.corpus),
        "duplicates": len(tunes) - len(style.corpus),
        "families": lesson.families,
        "notes": len(style.corpus.pitches),
        "two_part_tunes": lesson.pairs,
        "charts": len(charts),
        "borrowed": lesson.borrowed,
        "bits_per_note": validation and validation.bits_per_note,
        "folds": validation.folds if validation else 0,
        "notes_scored": validation.notes if validation else 0,
    }
    if args.json:
        report.print_json(result, skipped)
    else:
        report.print_table(f"Wrote {args.out}", ["What", "Learned"], _rows(lesson, result))
        log.info(
            "To choose it in the console, keep it as NAME.style beside the settings file, or where "
            "you run play without one. For an installed room: sudo install -m 644 %s %s",
            shlex.quote(str(args.out)),
            CONFIG.parent,
        )


def _rows(lesson: "Lesson", result: dict[str, Any]) -> list[tuple[str, str]]:
    from repertoire.style.learning import FEWEST_PAIRS

    style, validation = lesson.style, lesson.validation
    rows = {
        "Tunes": "{tunes:,}, mostly {mode}, with {notes:,} notes "
        "(duplicates left out: {duplicates:,})".format(**result),
        "Surprise": f"{validation.bits_per_note:.2f} bits a note, in tunes kept out of learning"
        if validation
        else "not measured, since that takes two different tunes",
        "Motifs": f"{len(style.motifs[style.mode])}",
        "A and B": f"the shipped measure, since {lesson.pairs} tunes have two sections "
        f"and it takes {FEWEST_PAIRS}"
        if "metric" in lesson.borrowed
        else f"from {lesson.pairs:,} tunes with two sections",
    }
    for mode, harmony in style.harmony.items():
        origin = "Billboard's" if f"{mode} chords" in lesson.borrowed else "from your files"
        example = " ".join(map(str, harmony.progressions[0].degrees))
        rows[f"Chords, {mode}"] = (
            f"{origin}: {len(harmony.progressions)} progressions, such as {example}"
        )
    return list(rows.items())
