import math
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from gallery.arguments import SOURCE, check_outputs, seconds
from wiring.files import drafted
from wiring.problem import Problem


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE)
    add("--out", type=Path, metavar="F.jsonl", help="the track file (default: standard output)")
    add("--video", type=Path, metavar="F.mp4", help="draw depth, plan view, ids and gestures")
    add("--explain", action="store_true", help="say why each arm movement did or did not count")
    add("--duration", type=seconds, metavar="S", help="stop after this many seconds of frames")


def _check(args: Namespace) -> None:
    if args.video and args.video.suffix.casefold() != ".mp4":
        raise Problem(f"The video is MPEG-4, so {args.video} must end in .mp4.")
    check_outputs(None if str(args.out) == "-" else args.out, args.video)


def run(args: Namespace) -> None:
    from tracker.sources import open_source
    from tracker.trackfile import write_tracks
    from wiring.settings import layers

    layers.load(args.config)  # the tracker has no settings, but a mistake is never ignored
    _check(args)
    with ExitStack() as opened:
        enter = opened.enter_context
        source = enter(open_source(args.source))
        to_file = args.out and str(args.out) != "-"
        out = enter(enter(drafted(args.out)).open("w")) if to_file else sys.stdout
        video = args.video and enter(drafted(args.video))
        write_tracks(source, out, video, args.explain, args.duration or math.inf)
