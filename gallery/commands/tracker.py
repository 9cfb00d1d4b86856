from argparse import ArgumentParser, Namespace

from gallery.arguments import CAMERA, add_camera


def add_arguments(parser: ArgumentParser) -> None:
    add_camera(parser, "the camera that is plugged in")


def run(args: Namespace) -> None:
    from tracker.shell.loop import serve
    from wiring.settings import layers

    asked = {key: value for key in CAMERA if (value := getattr(args, key)) is not None}
    layers.check({"camera": asked})
    serve(args.config, args.state_dir, asked)
