"""Knows whether a JACK server is there, which RtMidi does badly.

It goes on listing a dead server's ports, and loses 16 kB with each try to join an absent one.
Keeping a client of our own would tell us, but in JACK 2 a process's second client can stay mute
if another program leaves just as it joins.
"""

import ctypes
import select
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

NO_START_SERVER = 1


@cache
def _library(rtmidi_file: str) -> ctypes.CDLL:
    """Through RtMidi's own module, as its wheel brings a copy of the JACK library."""
    jack = ctypes.CDLL(rtmidi_file)
    jack.jack_client_open.restype = jack.jack_port_by_name.restype = ctypes.c_void_p
    return jack


@contextmanager
def _visit(rtmidi_file: str) -> Iterator[ctypes.c_void_p]:
    jack = _library(rtmidi_file)
    client = ctypes.c_void_p(jack.jack_client_open(b"melody-triangle", NO_START_SERVER, None))
    if not client:
        raise ConnectionError
    try:
        yield client
    finally:
        jack.jack_client_close(client)


@cache
def knock(rtmidi_file: str) -> None:
    """Raises ConnectionError until a server has answered."""
    with _visit(rtmidi_file):
        pass


def connected(rtmidi_file: str, name: str) -> bool:
    """RtMidi does not say when connecting fails, as it does to a program that is still starting."""
    jack = _library(rtmidi_file)
    with _visit(rtmidi_file) as client:
        port = ctypes.c_void_p(jack.jack_port_by_name(client, name.encode()))
        return bool(port and jack.jack_port_connected(port))


def sockets() -> set[int]:
    """Those that making a client adds are its lines to the server."""
    return {int(path.name) for path in Path("/dev/fd").iterdir() if path.is_socket()}


def hung_up(lines: set[int]) -> bool:
    watch = select.poll()
    for line in lines:
        watch.register(line, select.POLLHUP)
    return bool(watch.poll(0))
