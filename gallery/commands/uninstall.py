from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would be done")
    parser.add_argument(
        "--root", type=Path, metavar="DIR", help="touch only files, and below this folder"
    )


def run(args: Namespace) -> None:
    from gallery.system.installer import uninstall
    from gallery.system.machine import Machine

    uninstall(Machine(args.root, args.dry_run))
