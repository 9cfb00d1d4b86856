from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from gallery.arguments import SOURCE

CAMERA = ("source", "speed", "loop", "start")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        nargs="?",
        metavar="SOURCE",
        help=f"{SOURCE}; none for the screen alone (default: the camera that is plugged in)",
    )
    add("--speed", type=float, metavar="X", help="replay a recording this many times faster")
    add("--loop", action=BooleanOptionalAction, help="replay a recording again when it ends")
    add("--start", type=float, metavar="S", help="begin this many seconds into a recording")


def run(args: Namespace) -> None:
    from tracker.shell.loop import serve
    from wiring.settings import layers

    asked = {key: value for key in CAMERA if (value := getattr(args, key)) is not None}
    layers.check({"camera": asked})
    serve(args.config, args.state_dir, asked)
