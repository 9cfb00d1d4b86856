"""`generator`: voices in, notes out."""

import argparse
from pathlib import Path

from gallery.arguments import check_outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--midi-log", type=Path, metavar="F.mid", help="keep what was played, written on stopping"
    )
    parser.add_argument(
        "--silence", action="store_true", help="only send all-sound-off to the MIDI port, and end"
    )


def run(args: argparse.Namespace) -> None:
    if args.silence:
        from generator.midi.ports import silence_port

        silence_port(args.config, args.state_dir)
        return

    from generator.shell import Shell
    from wiring.service import Service

    check_outputs(args.midi_log)
    Shell(Service("generator", args.config, args.state_dir), args.midi_log).run()
