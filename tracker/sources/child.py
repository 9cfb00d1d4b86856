"""The process that runs a camera's driver. It sends frames, then None or what went wrong."""

import contextlib
import ctypes
import importlib
import os
import pickle
import signal
import socket
import sys

from wiring.problem import Problem

SET_PARENT_DEATH_SIGNAL = 1


def main(driver: str, device: str, parent: str) -> None:
    # Elsewhere, the next frame that cannot be sent ends it.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if os.getppid() != int(parent):
        return
    link, ending = socket.socket(fileno=0), None
    try:
        frames = importlib.import_module(f"tracker.sources.{driver}").frames(device)
        with contextlib.closing(frames):
            for frame in frames:
                link.sendall(pickle.dumps(frame, pickle.HIGHEST_PROTOCOL))
    except Problem as problem:
        ending = str(problem)
    except Exception as error:
        ending = f"The {driver} driver failed: {' '.join(str(error).split())[:300]}"
    link.sendall(pickle.dumps(ending))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    finally:
        os._exit(0)  # OpenNI2 can crash as it unloads
