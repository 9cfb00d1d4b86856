"""Runs the whole installation from one terminal."""

import contextlib
import json
import logging
import math
import os
import select
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from gallery.replay import recorded_settings
from gallery.supervisor import PROGRAM, Child, stop
from generator.styled.cadence import LONGEST_S
from generator.styled.shelf import Shelf
from tracker.sources import path_in, plugged_in
from wiring.files import claim
from wiring.link import free_addresses
from wiring.problem import Problem
from wiring.service import HEARS
from wiring.settings import Settings, layers
from wiring.settings.network import Console
from wiring.supervision import Pulse, supervised

# After a recording's last frame, for the last notes to ring.
RING_S = 3.0
SILENCE_S = 5.0

log = logging.getLogger(__name__)


def choose_source(given: str) -> str:
    if given:
        return given
    if camera := plugged_in():
        log.info("Playing from the %s camera.", camera)
        return camera
    # A terminal may inherit INVOCATION_ID from a desktop that systemd started.
    if supervised() or ("INVOCATION_ID" in os.environ and not os.isatty(0)):
        log.info("No camera is plugged in. Waiting for one.")
        return ""
    log.info("No camera is plugged in, so the visitors come from the simulator.")
    return "simulator"


def _free_port(host: str, port: int) -> int:
    with socket.create_server((host, port)) as server:
        return int(server.getsockname()[1])


def _console_port(console: Console) -> int:
    try:
        return _free_port(console.host, console.port)
    except OSError as error:
        if {"host", "port"} & console.model_fields_set:
            raise Problem(
                f"The console cannot use {console.host}, port {console.port}: "
                f"{os.strerror(error.errno or 0)}. Stop any other copy, or give another --port."
            ) from None
        return _free_port(console.host, 0)


def _for_children(settings: Settings, asked: layers.Layer) -> layers.Layer:
    unset = [role for role in HEARS if role not in settings.network.model_fields_set]
    picked = {
        "network": dict(zip(unset, free_addresses(len(unset)), strict=True)),
        "console": {"port": _console_port(settings.console)},
        "camera": {"source": choose_source(settings.camera.source)},
    }
    return layers.merge(asked, picked)


def _check_style(name: str, config: Path | None, state: Path) -> None:
    try:
        Shelf(config, state).load(name)
    except Problem as problem:
        changes = state / layers.CHANGES
        if "style" not in layers.read_stored(changes).get("music", {}):
            raise
        raise Problem(
            f"{problem} It was chosen in the console; to undo that, take it out of {changes}."
        ) from None


def _silence(common: Sequence[str]) -> None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run([*PROGRAM, "generator", "--silence", *common], timeout=SILENCE_S)


def _supervise(
    children: Sequence[Child], pulse: Pulse, common: Sequence[str], duration: float, ring_s: float
) -> int:
    """`ring_s` is how long to go on after the tracker has ended, or 0 if it never should."""
    watched, until = list(children), math.inf
    while pulse.beat(now := time.monotonic()) and now < until:
        select.select([child.link for child in watched], [], [], 0.05)
        for child in watched:
            if (status := child.status()) is None:
                continue
            if status > 0 and not child.has_run:
                return status  # it has said why
            if status == 0 and ring_s and child.name == "tracker":
                log.info("The recording has ended.")
                watched.remove(child)
                until = until if duration else now + ring_s
                continue
            log.warning("The %s stopped, and is being started again.", child.name)
            if child.name == "generator":
                _silence(common)
            child.start()
        if duration and until == math.inf and all(child.has_run for child in children):
            until = now + duration
    return 0


def play(
    config: Path | None, state: Path, asked: layers.Layer, duration: float, midi_log: Path | None
) -> int:
    """`asked` holds the settings given on the command line. A `duration` of 0 has no end."""
    pulse = Pulse()
    settings = layers.load(config, state, asked)
    recorded = recorded_settings(
        settings.camera.source, settings.camera.start, Shelf(config, state)
    )
    settings = layers.load(config, state, asked, recorded)
    if not supervised():  # a service plays on, and has a fault
        _check_style(settings.music.style, config, state)
    common = ["--state-dir", str(state), *(["--config", str(config)] if config else [])]
    own = {"generator": ["--midi-log", str(midi_log)] if midi_log else []}
    with claim(state, "play"), tempfile.TemporaryDirectory() as sockets:
        for role in HEARS:
            claim(state, role).close()
        environment = {
            layers.FROM_PLAY: json.dumps(_for_children(settings, asked)),
            layers.RECORDED: json.dumps(recorded),
        }
        children = [
            Child([role, *common, *own.get(role, [])], environment, Path(sockets)) for role in HEARS
        ]
        ends = bool(settings.camera.source) and path_in(settings.camera.source).exists()
        try:
            ring_s = RING_S + LONGEST_S * bool(settings.music.style)
            return _supervise(
                children, pulse, common, duration, ring_s * (ends and not settings.camera.loop)
            )
        finally:
            stop(children)
