"""`chain`: prints the Markov chain for a point in the triangle, as JSON."""

import argparse
import json
import math
import sys

from wiring.problem import Problem

# Someone who types 2.59 for log2 6 means the edge.
TYPED_ROUNDING = 0.006


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--entropy", type=float, required=True, metavar="H", help="entropy rate, in bits"
    )
    parser.add_argument(
        "--redundancy",
        type=float,
        required=True,
        metavar="R",
        help="in bits; H + R is at most log2 N",
    )
    parser.add_argument(
        "--pir",
        type=float,
        metavar="F",
        help="predictive information rate, from 0 (low) to 1 (the highest; the default)",
    )
    parser.add_argument("--symbols", type=int, metavar="N", help="2 to 16 (default: 8)")


def check_point(entropy: float, redundancy: float, symbols: int) -> None:
    side = math.log2(symbols)
    if not (entropy >= 0 and redundancy >= 0 and entropy + redundancy <= side + TYPED_ROUNDING):
        raise Problem(
            f"Entropy {entropy:g} with redundancy {redundancy:g} is outside the triangle. "
            f"With {symbols} symbols each must be between 0 and {side:.4g} bits, "
            f"and their sum at most {side:.4g}."
        )


def run(args: argparse.Namespace) -> None:
    from generator.chains import LOOPS_BELOW, SYMBOLS, chain_at, nearest_random
    from wiring.settings.layers import load

    music = load(args.config).music
    symbols = music.symbols if args.symbols is None else args.symbols
    pir = music.pir if args.pir is None else args.pir
    if symbols not in SYMBOLS:
        raise Problem(
            f"--symbols is {symbols}, but must be between {SYMBOLS[0]} and {SYMBOLS[-1]}."
        )
    if not 0 <= pir <= 1:
        raise Problem(f"--pir is {pir:g}, but must be between 0 and 1.")
    check_point(args.entropy, args.redundancy, symbols)
    if music.chains == "random":
        chain = nearest_random(args.entropy, args.redundancy, symbols)
        print('music.chains is "random": the nearest random chain, at any PIR.', file=sys.stderr)
    else:
        chain = chain_at(args.entropy, args.redundancy, pir, symbols)
        if math.dist((args.entropy, args.redundancy), (chain.entropy, chain.redundancy)) > 0.01:
            print(f"Below {LOOPS_BELOW} bit of entropy, this is the nearest loop.", file=sys.stderr)
    fields = {
        "entropy": chain.entropy,
        "redundancy": chain.redundancy,
        "pir": chain.pir,
        "stationary": chain.stationary.tolist(),
        "matrix": chain.matrix.tolist(),
    }
    # One row of the matrix to a line.
    print(json.dumps(fields).replace(', "', ',\n "').replace("], [", "],\n            ["))
