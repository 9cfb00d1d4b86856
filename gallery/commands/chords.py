"""`chords`: frequent and characteristic progressions, and cadences."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gallery import report
from wiring.problem import Problem

if TYPE_CHECKING:
    from repertoire.chords import Progression, Songbook

Row = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="chord charts, or folders of them")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--plot", type=report.plot_name, metavar="F.png", help="draw the changes and the cadences")
    many = report.between(1, 1_000_000)
    add("--top", type=many, default=15, metavar="N", help="rows in each table (15)")
    add(
        "--min-support",
        type=many,
        metavar="SONGS",
        help="songs that must have a progression (5%% of them, and at least 2)",
    )
    add(
        "--max-length",
        type=report.between(2, 32),
        metavar="CHORDS",
        help="the longest progression (8, or 4 with gaps)",
    )
    add(
        "--artist-songs",
        type=many,
        default=3,
        metavar="SONGS",
        help="songs that an artist needs to be studied (3)",
    )
    add(
        "--artist-support",
        type=many,
        default=2,
        metavar="SONGS",
        help="songs of an artist that must have a progression (2)",
    )
    add("--by-folder", action="store_true", help="take each file's folder as its artist")
    add(
        "--detail",
        choices=("triads", "sevenths", "full"),
        default="triads",
        help="how finely chords are told apart; full keeps bass notes (triads)",
    )
    add("--to", metavar="DEGREE", help="the chord that cadences lead to (I and Im)")
    add("--gaps", action="store_true", help="let other chords come between those of a progression")
    add("--keep-repeats", action="store_true", help="also list progressions that go round again")


def run(args: argparse.Namespace) -> None:
    from repertoire.chords import Songbook
    from repertoire.reading import read_charts

    report.check_outputs(args.plot, inputs=args.paths)
    with report.progress("Reading") as tell:
        charts, skipped = read_charts(args.paths, tell)
    report.name_skipped(skipped)
    if not charts:
        raise Problem("No chords were found. A chart is a text file like: | C Am | F G7 |")
    if args.by_folder:
        charts = [replace(c, artist=Path(c.source).absolute().parent.name) for c in charts]
    book = Songbook(charts, args.detail, gaps=args.gaps)
    result: Row = {"songs": len(book.charts), "duplicates": len(charts) - len(book.charts)}
    result |= _mine(book, args)
    if args.json:
        report.print_json(result, skipped)
    else:
        _print(result, args)


def _row(progression: "Progression") -> Row:
    return progression._asdict() | {"degrees": [str(degree) for degree in progression.degrees]}


def _mine(book: "Songbook", args: argparse.Namespace) -> Row:
    from repertoire.chords import TONICS, Degree
    from repertoire.chords.plot import draw

    try:
        goals = [Degree.typed(args.to)] if args.to else list(TONICS.values())
    except ValueError:
        raise Problem(f"--to is {args.to!r}, but must be a degree like I, VIm or bVII.") from None
    songs = len(book.charts)
    support = args.min_support or max(min(2, songs), songs // 20)
    length = args.max_length or (4 if args.gaps else 8)
    with report.progress("Mining") as tell:
        frequent = book.progressions(support, length, cut_repeats=not args.keep_repeats)
        tell(1, 3)
        cadences = [cadence for goal in goals for cadence in book.cadences(goal, support, length)]
        cadences.sort(key=lambda cadence: -cadence.support)
        tell(2, 3)
        signatures = book.signatures(args.artist_songs, args.artist_support, length)
    if args.plot:
        with report.plot(args.plot, 12, 5.5) as figure:
            draw(figure, book, cadences[: args.top])
    return {
        "min_support": support,
        "progressions_found": len(frequent),
        "progressions": [_row(progression) for progression in frequent[: args.top]],
        "cadences": [_row(cadence) for cadence in cadences[: args.top]],
        "characteristic": [
            {"artist": artist, "songs": book.artists[artist], **_row(progression)}
            | {"elsewhere": elsewhere, "chi_squared": chi_squared, "p": p}
            for artist, found in signatures.items()
            for progression, elsewhere, chi_squared, p in found
        ],
        **{
            name: [
                {"artist": artist, "songs": book.artists[artist], **_row(favourite)}
                | {"chi_squared": chi_squared, "p": p}
                for artist, (favourite, chi_squared, p) in book.habits(
                    goals[0], before=before, min_songs=args.artist_songs
                ).items()
            ]
            for name, before in (("approaches", True), ("departures", False))
        },
    }


COLUMNS = {
    "artist": ("Artist", str),
    "degrees": ("Progression", " ".join),
    "songs": (">Of", str),
    "support": (">Songs", str),
    "elsewhere": (">Others", str),
    "occurrences": (">Times", str),
    "confidence": (">Confidence", "{:.0%}".format),
    "share": (">Share", "{:.0%}".format),
    "chi_squared": (">Chi-squared", "{:.1f}".format),
    "p": (">p", "{:.1g}".format),
}
COUNTED = "degrees support occurrences confidence share"
TESTED = "artist degrees share chi_squared p"
TABLES = {
    "progressions": ("Frequent progressions", COUNTED),
    "cadences": ("Cadences", COUNTED),
    "characteristic": (
        "Characteristic progressions",
        "artist degrees support songs elsewhere chi_squared p",
    ),
    "approaches": ("Unusual ways to reach {}, with each artist's commonest", TESTED),
    "departures": ("Unusual ways to leave {}, with each artist's commonest", TESTED),
}


def _print(result: Row, args: argparse.Namespace) -> None:
    print(
        f"Songs: {result['songs']:,} (duplicates left out: {result['duplicates']:,}). "
        f"Progressions in at least {result['min_support']}: {result['progressions_found']:,}.\n"
    )
    for name, (title, keys) in TABLES.items():
        rows = result[name]
        artists = list(dict.fromkeys(row.get("artist") for row in rows))
        shown = set(artists[: args.top])
        if rows:
            report.print_table(
                title.format(args.to or "I"),
                [COLUMNS[key][0] for key in keys.split()],
                (
                    [COLUMNS[key][1](row[key]) for key in keys.split()]
                    for row in rows
                    if row.get("artist") in shown
                ),
            )
        if len(artists) > args.top:
            print(f"{len(artists) - args.top} more artists: raise --top, or use --json.\n")
    if not result["progressions"]:
        print("No progression is that widespread. Lower --min-support.")
    if not result["characteristic"]:
        print(
            f"Nothing marks out an artist. That takes {args.artist_songs} songs with the same "
            "'Artist:' line (or --by-folder), and other songs to compare them with."
        )
