"""Where frames come from. Importing this is quick: a source's libraries load when it is opened.

with open_source("kinect") as source:
    for frame in source: ...
"""

from pathlib import Path

from tracker.sources.source import Source
from tracker.sources.usb import plugged_in
from wiring.problem import Problem

__all__ = ["Source", "open_source", "plugged_in"]


def open_source(name: str) -> Source:
    """A name or a file that cannot be a source raises Problem here, and not while iterating."""
    from tracker.sources.folder import Folder

    kind, _, scene = name.casefold().partition(":")
    if kind == "simulator":
        from tracker.sources.simulated import Simulated

        return Simulated(scene)
    path = Path(name).expanduser()
    if path.is_dir():
        return Folder(path)
    raise Problem(f"There is no recording at {name}.")
