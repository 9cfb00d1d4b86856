"""The `melody-triangle` program. Loads only the command that was asked for, so help is instant."""

import argparse
import importlib
import logging
import os
import sys
from pathlib import Path

from repertoire.errors import Refusal
from wiring.problem import Problem

COMMANDS = {
    "play": "Start the whole installation, and sound",
    "render": "Make the same music offline, as MIDI or WAV",
    "track": "Write the visitors in a source to a track file",
    "record": "Store depth frames for replay",
    "chain": "Print the Markov chain for a point in the triangle",
    "doctor": "Check the set-up, and say what to do",
    "install": "Run the installation at boot, under systemd",
    "uninstall": "Take the services away, keeping settings and calibration",
    "patterns": "Find the repeated themes and sections of a melody",
    "sections": "Learn how A and B sections relate in a tune collection",
    "chords": "Mine frequent and characteristic chord progressions",
    "learn": "Build a style from tunes",
    "compose": "Write a whole piece in a style",
    "classify": "Say which of several styles each piece is most like",
    "tracker": "Run the tracker alone: depth in, visitors out",
    "mapper": "Run the mapper alone: visitors in, voices out",
    "generator": "Run the generator alone: voices in, notes out",
    "console": "Run the web console alone",
}


def parser_for(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="melody-triangle", description="Music made by people moving through a room."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.")
        if name == chosen:
            module = importlib.import_module(f"gallery.commands.{name}")
            module.add_arguments(command)
            command.add_argument("--config", type=Path, metavar="FILE", help="settings, in TOML")
            command.add_argument(
                "--state-dir", type=Path, metavar="DIR", help="where calibration and changes stay"
            )
            command.set_defaults(run=module.run)
    return parser


def main() -> int:
    # Before NumPy loads: a pool of BLAS threads only delays notes and frames.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    args = parser_for(next(iter(sys.argv[1:]), None)).parse_args()
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        return int(args.run(args) or 0)
    except (Problem, Refusal) as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        # The reader has all it wants, as with `head`. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"{error.filename}: {error.strerror}." if error.filename else error, file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
