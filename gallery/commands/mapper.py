from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the settings."""


def run(args: Namespace) -> None:
    from mapper.shell import serve
    from wiring.service import Service

    serve(Service("mapper", args.config, args.state_dir))
