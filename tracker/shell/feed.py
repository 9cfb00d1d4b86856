"""Brings frames to the work loop from a thread, so that no source can hold the loop up."""

import contextlib
import socket
import threading
import time
from collections import deque
from dataclasses import replace

from tracker.frames import Frame
from tracker.sources import Source, camera_in, open_source, plugged_in
from tracker.sources.usb import why_no_camera
from wiring.messages import Fault
from wiring.problem import Problem
from wiring.settings.room import Camera

RETRY_S = 1.0
# While recording, a slow frame may leave this many waiting. Otherwise only the newest counts.
MOST_WAITING = 8
# A replay that is later than this carries on from here, and does not rush to catch up.
LATE_S = 0.25
LONGEST_PAUSE_S = 5.0
BETWEEN_PASSES_S = 1 / 30


class Feed:
    """No frames at all, as for the source `none`. `bell` is readable while frames wait."""

    live = False
    #: The name of the camera that is open.
    holding: str | None = None
    state: bytes | None = None

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.fault: Fault | None = None
        self.bell, self._button = socket.socketpair()
        self.bell.setblocking(False)
        self._button.setblocking(False)
        self._frames: deque[Frame] = deque(maxlen=MOST_WAITING)
        self._stopped, self._taken = threading.Event(), threading.Event()
        self._ended = False
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._guarded, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        pass

    def _guarded(self) -> None:
        try:
            self._run()
        except Exception as error:
            self._error = error

    def _ring(self) -> None:
        with contextlib.suppress(OSError):
            self._button.send(b".")

    def _offer(self, frame: Frame) -> None:
        self._frames.append(frame)
        self._ring()

    @property
    def ended(self) -> bool:
        return self._ended and not self._frames

    def take(self, keep_up: bool) -> Frame | None:
        """The next frame, or with `keep_up` the newest."""
        if self._error:
            raise self._error
        with contextlib.suppress(BlockingIOError):
            self.bell.recv(4096)
        frame = None
        while self._frames and (keep_up or not frame):
            frame = self._frames.popleft()
        if self._frames:
            self._ring()
        if frame:
            self._taken.set()
        return frame

    def close(self) -> None:
        self._stopped.set()
        self._taken.set()
        self._thread.join(1)
        self.bell.close()
        self._button.close()


class LiveFeed(Feed):
    """Opens the camera again and again, until it is there."""

    live = True

    def _run(self) -> None:
        while not self._stopped.is_set():
            try:
                self._watch()
            except (Problem, OSError) as problem:
                self.fault = Fault(code="no_camera", sentence=str(problem)[:600])
            self.holding = None
            self._stopped.wait(RETRY_S)

    def _watch(self) -> None:
        if not (name := self.camera.source or plugged_in()):
            raise Problem(why_no_camera())
        with open_source(name) as source:
            self.fault, self.holding = None, name
            for frame in source:
                if self._stopped.is_set():
                    return
                self._offer(frame)


class Replay(Feed):
    """Gives every frame, on time if the tracker keeps up. Time still rises when it loops."""

    def __init__(self, camera: Camera, source: Source) -> None:
        self._source, self.state = source, source.state
        super().__init__(camera)

    def _run(self) -> None:
        last: float | None = None
        due = time.monotonic()
        with self._source as source:
            while True:
                shift = None
                for frame in source.frames(self.camera.start):
                    if shift is None:
                        shift = 0.0 if last is None else last + BETWEEN_PASSES_S - frame.t
                    t = frame.t + shift
                    pause = 0.0 if last is None else min(t - last, LONGEST_PAUSE_S)
                    due, last = due + pause / self.camera.speed, t
                    due = time.monotonic() if time.monotonic() - due > LATE_S else due
                    self._taken.clear()
                    if self._stopped.wait(due - time.monotonic()):
                        return
                    self._offer(replace(frame, t=t))
                    self._taken.wait()
                if shift is None:
                    raise Problem(f"{self.camera.source} has no frame that can be read.")
                if not (self.camera.loop or source.repeats):
                    self._ended = True
                    return


def open_feed(camera: Camera) -> Feed:
    if camera.source.casefold() == "none":
        return Feed(camera)
    if not camera.source or camera_in(camera.source):
        return LiveFeed(camera)
    with contextlib.ExitStack() as opened:
        source = opened.enter_context(open_source(camera.source))
        source.check_start(camera.start)
        opened.pop_all()
    return Replay(camera, source)
