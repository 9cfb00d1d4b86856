from argparse import ArgumentParser, Namespace
from pathlib import Path

from gallery.arguments import CAMERA, add_camera, check_outputs, seconds


def add_arguments(parser: ArgumentParser) -> None:
    add_camera(parser, "a camera, or else the simulator")
    add = parser.add_argument
    add("--duration", type=seconds, default=0.0, metavar="S", help="stop after this many seconds")
    add("--port", type=int, metavar="P", help="the console's port")
    add("--midi-log", type=Path, metavar="F.mid", help="keep the notes that were sent")


def run(args: Namespace) -> int:
    from gallery.play import play
    from gallery.system.installed import refuse_a_second_copy
    from wiring.files import state_folder

    refuse_a_second_copy(args.config, args.state_dir)
    check_outputs(args.midi_log)
    options = {"camera": CAMERA, "console": ("port",)}
    asked = {
        section: {key: value for key in keys if (value := getattr(args, key)) is not None}
        for section, keys in options.items()
    }
    return play(args.config, state_folder(args.state_dir), asked, args.duration, args.midi_log)
