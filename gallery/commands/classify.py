"""`classify`: the style that each piece is most like."""

import argparse
from pathlib import Path

from gallery import report
from repertoire.text import plain
from wiring.problem import Problem

AT_ONCE = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="tunes, or folders of them")
    add("--style", action="append", required=True, help="a style file, or folk; once for each")
    add("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> None:
    from repertoire.listener.classifying import classify
    from repertoire.reading import read_tunes
    from repertoire.style import Style

    names = list(dict.fromkeys(args.style))
    styles = [Style.load(name) for name in names]
    with report.progress("Reading") as tell:
        tunes, skipped = read_tunes(args.paths, tell)
    report.name_skipped(skipped)
    if not tunes:
        raise Problem("No tune was found. Name ABC, MIDI, kern or MusicXML files.")
    verdicts = []
    with report.progress("Listening") as tell:
        for done in range(0, len(tunes), AT_ONCE):
            tell(done, len(tunes))
            verdicts += classify(tunes[done : done + AT_ONCE], [s.listener for s in styles])
    judged = list(zip(tunes, verdicts, strict=True))
    if args.json:
        pieces = [
            {"title": tune.title, "source": tune.source, "style": names[best], "margin": margin}
            | {"bits_per_note": dict(zip(names, bits.tolist(), strict=True))}
            for tune, (best, bits, margin) in judged
        ]
        report.print_json({"pieces": pieces}, skipped)
        return
    report.print_table(
        "Surprise in bits a note, and the style with the least",
        ["Piece", *(f">{plain(name)}" for name in names), "Style", ">By bits in all"],
        (
            [tune.title, *(f"{value:.2f}" for value in bits), names[best], f"{margin:.0f}"]
            for tune, (best, bits, margin) in judged
        ),
    )
