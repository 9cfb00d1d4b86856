"""Looks at a source before anything starts, for mistakes and for the settings stored in it."""

import logging

from generator.styled.shelf import Shelf
from tracker.sources import camera_in, open_source
from wiring.problem import Problem
from wiring.settings import layers

# Not the camera's: they name the source that was recorded.
HEARD = ("floor", "music", "style")

log = logging.getLogger(__name__)


def recorded_settings(name: str, start: float, shelf: Shelf) -> layers.Layer:
    """What makes a replay sound as the room did. A source that cannot play raises Problem."""
    # These need no look, which would delay the first note by loading NumPy.
    if name.casefold() in ("", "none", "simulator") or camera_in(name):
        return {}
    with open_source(name) as source:
        source.check_start(start)
        stored = source.settings or {}
    layer = {section: stored[section] for section in HEARD if section in stored}
    try:
        style = layers.check(layer, name).music.style
    except Problem as problem:
        log.warning("%s Playing without the settings stored in it.", problem)
        return {}
    if style and not shelf.find(style):
        log.warning("It was recorded in the style %r, which is not here.", style[:200])
        layer["music"] = layer["music"] | {"style": ""}
    if layer:
        log.info("Using the settings stored in %s, except where you have set others.", name)
    return layer
