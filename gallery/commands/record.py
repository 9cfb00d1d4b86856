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
    from gallery.system.installed import places
    from tracker.recording.record import record
    from tracker.sources import camera_in
    from wiring.settings import layers

    config, state = places(args.config, args.state_dir)
    # The console's corners belong to the camera's room, and to no other source.
    settings = layers.load(config, state if camera_in(args.source) else None)
    outcome = record(args.source, args.out, args.duration or math.inf, state, settings)
    if outcome.trouble:
        raise Problem(outcome.sentence(args.out))
    print(outcome.sentence(args.out))
