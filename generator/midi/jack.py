"""Knows whether a JACK server is there, which RtMidi does badly.

It goes on listing a dead server's ports, and loses 16 kB with each try to join an absent one.
"""

import atexit
import ctypes
import os
from functools import cache

NO_START_SERVER = 1
# The library cannot join a new server while clients of the old one exist, so the process ends.
_LEAVE = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: os._exit(1))


@cache
def _library(rtmidi_file: str) -> ctypes.CDLL:
    """Through RtMidi's own module, as its wheel brings a copy of the JACK library."""
    jack = ctypes.CDLL(rtmidi_file)
    jack.jack_client_open.restype = ctypes.c_void_p
    return jack


@cache
def join(rtmidi_file: str) -> None:
    """Tie this process's life to the server's. Raises ConnectionError while there is none."""
    jack = _library(rtmidi_file)
    client = ctypes.c_void_p(jack.jack_client_open(b"melody-triangle", NO_START_SERVER, None))
    if not client:
        raise ConnectionError
    jack.jack_on_shutdown(client, _LEAVE, None)
    atexit.register(jack.jack_client_close, client)
