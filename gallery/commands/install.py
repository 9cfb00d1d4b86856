from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from gallery.commands import uninstall
from wiring.problem import Problem

OPTIONS = {
    "fluidsynth": "sound through FluidSynth instead of the built-in synth",
    "kiosk": "show the projection full screen at boot",
}


def add_arguments(parser: ArgumentParser) -> None:
    uninstall.add_arguments(parser)
    for name, summary in OPTIONS.items():
        parser.add_argument(f"--{name}", action=BooleanOptionalAction, help=summary)


def run(args: Namespace) -> None:
    from gallery.system.installer import install
    from gallery.system.layout import STATE
    from gallery.system.machine import Machine

    if args.state_dir:
        raise Problem(f"The services keep their state in {STATE}. Copy yours there afterwards.")
    install(
        Machine(args.root, args.dry_run),
        {name: getattr(args, name) for name in OPTIONS},
        args.config,
    )
