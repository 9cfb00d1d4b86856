import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gallery.arguments import SOURCE, seconds
from wiring.problem import Problem


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE)
    add("out", type=Path, metavar="OUT", help="a new file, such as room.mcap")
    add("--duration", type=seconds, metavar="S", help="stop after this many seconds of frames")


def run(args: Namespace) -> None:
    from gallery.system.layout import places
    from tracker.recording.record import record
    from wiring.settings import layers

    config, state = places(args.config, args.state_dir)
    settings = layers.load(config)
    outcome = record(args.source, args.out, args.duration or math.inf, state, settings)
    if outcome.trouble:
        raise Problem(outcome.sentence(args.out))
    print(outcome.sentence(args.out))
