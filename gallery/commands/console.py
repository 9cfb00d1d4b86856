"""`melody-triangle console`: the web pages, the health address and the webhook."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="P", help="the pages' port; 0 for any free one")
    parser.add_argument(
        "--pair", action="store_true", help="only print the QR code that pairs a phone"
    )


def run(args: argparse.Namespace) -> None:
    from gallery.console import pairing

    if args.pair:
        from gallery.system.installed import places

        pairing.show(*places(args.config, args.state_dir), args.port)
        return

    import asyncio

    from gallery.console.server import serve
    from wiring.service import Service

    asyncio.run(serve(Service("console", args.config, args.state_dir), args.port))
