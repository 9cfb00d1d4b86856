from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from gallery.arguments import SOURCE, seconds


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        nargs="?",
        metavar="SOURCE",
        help=f"{SOURCE}; none for the screen alone (default: a camera, or else the simulator)",
    )
    add("--duration", type=seconds, default=0.0, metavar="S", help="stop after this many seconds")
    add("--port", type=int, metavar="P", help="the console's port")
    add("--midi-log", type=Path, metavar="F.mid", help="keep the notes that were sent")
    add("--speed", type=float, metavar="X", help="replay a recording this many times faster")
    add("--loop", action=BooleanOptionalAction, help="replay a recording again when it ends")
    add("--start", type=float, metavar="S", help="begin this many seconds into a recording")


def run(args: Namespace) -> int:
    from gallery.play import play
    from wiring.files import state_folder

    options = {"camera": ("source", "speed", "loop", "start"), "console": ("port",)}
    asked = {
        section: {key: value for key in keys if (value := getattr(args, key)) is not None}
        for section, keys in options.items()
    }
    return play(args.config, state_folder(args.state_dir), asked, args.duration, args.midi_log)
