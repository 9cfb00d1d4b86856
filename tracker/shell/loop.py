"""The tracker's work loop: frames from the feed through the core, and out to everyone."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from tracker.core import Sight, Tracker
from tracker.frames import Frame
from tracker.offline import resume
from tracker.pictures import thumbnail
from tracker.shell.feed import Feed, open_feed
from tracker.shell.keeper import Keeper
from tracker.shell.outputs import TuioOutput
from tracker.shell.recordings import Recordings
from wiring.messages import MAX_VISITORS, Entry, Fault, Picture, Watching
from wiring.problem import Problem
from wiring.service import Service
from wiring.settings.room import Camera
from wiring.supervision import unattended

WAIT_S = 0.025
PICTURE_S = 0.2
# Visitors whom a camera last saw this long ago are gone.
STALE_S = 0.7


class Loop:
    """`asked` has the camera settings from the command line, which win over those in files."""

    def __init__(self, service: Service, asked: dict[str, Any]) -> None:
        self._service, self._asked = service, asked
        self._settings = service.settings
        self._keeper = Keeper(service.state)
        self._open(self._camera(), patient=unattended())
        self._recordings = Recordings(service.state)
        self._tuio = TuioOutput(service.settings)

    def _camera(self) -> Camera:
        return self._settings.camera.model_copy(update=self._asked)

    def _begin(self, feed: Feed) -> None:
        self._feed = feed
        self._tracker = self._keeper.load() if feed.live else resume(feed.state)
        self._sight, self._seen = Sight(), -math.inf
        self._pictures: list[Picture] = []
        self._pictured = -math.inf

    def _end(self) -> None:
        if self._feed.live and self._sight.mount:
            self._keeper.store(self._tracker)
        self._feed.close()

    def _follow_settings(self) -> None:
        if self._settings is self._service.settings:
            return
        self._settings = self._service.settings
        old, new = self._feed.camera, self._camera()
        if (old.source, old.start) == (new.source, new.start):
            self._feed.camera = new
            return
        self._recordings.stop("the source was changed")
        self._end()
        self._open(new, patient=True)

    def _open(self, camera: Camera, patient: bool) -> None:
        try:
            self._begin(open_feed(camera))
        except Problem as problem:
            if not patient:
                raise
            self._begin(Feed(camera))
            self._feed.fault = Fault(code="no_camera", sentence=str(problem)[:600])

    def _obey(self, action: str) -> None:
        if action == "start_recording":
            self._recordings.start(self._tracker, self._settings)
        elif action == "stop_recording":
            self._recordings.stop()
        elif action == "recalibrate":
            # Its replay could not give the same tracks.
            self._recordings.stop("the tracker was recalibrated")
            self._tracker, self._sight = Tracker(), Sight()
            if self._feed.live:
                self._keeper.store(self._tracker)

    def _tell_of_visitors(self, new: bool) -> list[Entry]:
        service, sight = self._service, self._sight
        visitors = sight.visitors[:MAX_VISITORS]
        entries = [*visitors, *filter(None, [sight.mount]), *sight.areas]
        service.outbox.send(service.network.mapper, entries)
        self._tuio.send(visitors, self._settings, service.now, new)
        return entries

    def _after(self, frame: Frame) -> None:
        """What can wait until the mapper has been told."""
        now, console = self._service.now, self._service.heard.get("console")
        self._recordings.add(frame)
        if self._feed.live and self._sight.mount:
            self._keeper.now_and_then(self._tracker, self._sight.mount.calibration, now)
        if console and console.one(Watching) and now >= self._pictured + PICTURE_S:
            self._pictured = max(self._pictured + PICTURE_S, now - PICTURE_S / 2)
            self._pictures = [Picture(jpeg=thumbnail(frame, self._sight, self._tracker.pixel))]

    def _turn(self) -> None:
        service, recordings = self._service, self._recordings
        self._follow_settings()
        for request in service.requests():
            self._obey(request.action)
        if frame := self._feed.take(keep_up=not recordings.entries):
            self._sight, self._seen = self._tracker.step(frame), service.now
        elif self._feed.live and service.now - self._seen > STALE_S:
            self._sight, self._pictures = replace(self._sight, visitors=(), faults=()), []
        entries = self._tell_of_visitors(new=bool(frame))
        if frame:
            self._after(frame)
        if not ((console := service.heard.get("console")) and console.one(Watching)):
            self._pictures = []
        recordings.tend(self._tracker, self._settings, self._feed.holding)
        faults = self._feed.fault, self._keeper.fault, recordings.fault, self._tuio.fault
        service.report(
            [*entries, *recordings.entries, *self._pictures],
            filter(None, [*self._sight.faults, *faults]),
        )

    def run(self) -> None:
        try:
            while not self._feed.ended and self._service.turn(WAIT_S, self._feed.bell):
                self._turn()
            self._sight = replace(self._sight, visitors=())
            self._tell_of_visitors(new=True)
            self._end()
        finally:
            self._recordings.close()
            self._keeper.close()


def serve(config: Path | None, state: Path | None, asked: dict[str, Any]) -> None:
    Loop(Service("tracker", config, state), asked).run()
