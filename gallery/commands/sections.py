"""`sections`: how A and B sections relate in a collection, and a new B for one of its tunes."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gallery import report
from repertoire.text import plain
from wiring.files import replace
from wiring.problem import Problem

if TYPE_CHECKING:
    from repertoire.sections import Pair

MIN_TUNES = 4
TEMPO = 120
# An SVM's time grows with the square of this; its accuracy hardly does.
SVM_TUNES = 1000
NAMES = {
    "default": "Default: weighted cues",
    "rhythm": "Paper: n-grams by bar, note lengths",
    "bars": "Paper: n-grams by bar",
    "whole": "Paper: n-grams of the whole section",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="tunes, or folders of them")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--plot", type=report.plot_name, metavar="F.png", help="draw how high the true B ranks")
    add(
        "--seed",
        type=report.between(0, 2**32),
        default=0,
        metavar="N",
        help="for the held-out tunes, and for composing (0)",
    )
    add(
        "--compose",
        metavar="TITLE",
        help="write a new B for the tune with this in its title, instead",
    )
    add("--midi", type=Path, metavar="F.mid", help="where --compose puts the A and its new B")
    add("--method", choices=NAMES, default="default", help="the metric that --compose uses")


def run(args: argparse.Namespace) -> None:
    from repertoire.reading import read_tunes
    from repertoire.sections import split, without_variants

    if (args.compose is None) != (args.midi is None) or (args.midi and args.plot):
        raise Problem("To compose, give both --compose TITLE and --midi F.mid, and no --plot.")
    report.check_outputs(args.midi, args.plot, inputs=args.paths)
    with report.progress("Reading") as tell:
        tunes, skipped = read_tunes(args.paths, tell)
    report.name_skipped(skipped)
    pairs = [pair for pair in map(split, tunes) if pair]
    distinct = without_variants(pairs)
    if len(distinct) < MIN_TUNES:
        raise Problem(
            f"This takes {MIN_TUNES} different tunes of 16, 32 or 64 bars, counting repeats, "
            f"but found {len(distinct)} among the {len(tunes):,} read. Add more tunes."
        )
    result: dict[str, Any] = {
        "tunes": len(tunes),
        "two_part": len(pairs),
        "distinct": len(distinct),
    }
    result |= _compose(pairs, distinct, args) if args.midi else _evaluate(distinct, args)
    if args.json:
        report.print_json(result, skipped)
    else:
        _print(result)


def _evaluate(pairs: list["Pair"], args: argparse.Namespace) -> dict[str, Any]:
    from repertoire.sections.evaluation import METHODS, classify, match, shuffled
    from repertoire.sections.mahalanobis import DESIGNS
    from repertoire.sections.plot import draw

    matchings, accuracies = {}, {}
    with report.progress("Learning") as tell:
        for done, name in enumerate(NAMES):
            tell(done, len(NAMES) + len(DESIGNS))
            matchings[name] = match(pairs, METHODS[name], args.seed)
        for done, design in enumerate(DESIGNS, len(NAMES)):
            tell(done, len(NAMES) + len(DESIGNS))
            accuracies[str(design)] = classify(shuffled(pairs, args.seed)[:SVM_TUNES], design)
    if args.plot:
        with report.plot(args.plot, 8, 5) as figure:
            draw(figure, {NAMES[name]: matching for name, matching in matchings.items()})
    default = matchings["default"]
    return {
        "top1": default.top1,
        "top_tenth": default.top_tenth,
        "candidates": default.candidates,
        "tested": len(default.ranks),
        "methods": {
            name: {
                "top1": matching.top1,
                "top_tenth": matching.top_tenth,
                "reverse_top1": float((matching.reverse_ranks == 1).mean()),
                "svm_accuracy": accuracies.get(name),
            }
            for name, matching in matchings.items()
        },
    }


def _compose(
    pairs: list["Pair"], distinct: list["Pair"], args: argparse.Namespace
) -> dict[str, Any]:
    import numpy as np

    from repertoire.composing.score import midi_bytes
    from repertoire.sections import Metric, compose_b, joined, without_variants
    from repertoire.sections.evaluation import METHODS

    named = [pair for pair in pairs if args.compose.casefold() in pair.tune.title.casefold()]
    if not named:
        raise Problem(f"No tune of 16, 32 or 64 bars has {args.compose!r} in its title.")
    chosen = min(named, key=lambda pair: len(pair.tune.title))
    # The metric must not have seen the real B.
    others = without_variants([chosen, *distinct])[1:]
    metric = METHODS[args.method](others)
    enough = metric.typical if isinstance(metric, Metric) else 0.0
    new = compose_b(chosen.a, metric, np.random.default_rng(args.seed), near_enough=enough)
    replace(args.midi, midi_bytes(joined(chosen.a, new), [], TEMPO))
    real, composed = metric.distances([chosen.a], [chosen.b, new])[0].tolist()
    return {
        "title": chosen.tune.title,
        "midi": str(args.midi),
        "real_distance": real,
        "composed_distance": composed,
    }


def _print(result: dict[str, Any]) -> None:
    print(
        "{tunes:,} tunes, {two_part:,} of them in two sections, "
        "{distinct:,} without duplicates and variants.\n".format(**result)
    )
    if "midi" in result:
        text = (
            "Wrote {midi}: the A of {title}, then a new B at distance {composed_distance:.1f}. "
            "The real B is at {real_distance:.1f}."
        )
        print(plain(text.format(**result)))
        return
    report.print_table(
        "Finding an A's own B among {candidates:,} unseen candidates ({tested:,} tests)".format(
            **result
        ),
        ["Method", ">First", ">Top tenth", ">A for B, first", ">SVM: A or B"],
        (
            [NAMES[name], *("" if score is None else f"{score:.1%}" for score in scores.values())]
            for name, scores in result["methods"].items()
        ),
    )
