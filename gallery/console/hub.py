"""The console's work loop: hears the other processes and judges their health. Knows no browser."""

from collections import deque
from datetime import datetime
from typing import Any

from gallery.console import diagnosis
from gallery.console.changes import Changes
from gallery.console.keeper import Keeper
from gallery.console.requests import Requests
from gallery.console.tape import Tape
from gallery.console.tokens import Tokens
from gallery.console.visits import Totals, Visits
from gallery.console.wording import Wording
from generator.notes import Note
from generator.styled.shelf import Shelf
from wiring.messages import E, Entry, Fault, Health, Picture, Played, Voice, Watching
from wiring.service import Service

JUDGE_S = 0.2
LIST_S = 1.0
SAVE_S = 60.0
MOST_FRESH = 512
# A longer step means that the console itself was stopped, and saw nothing.
LONGEST_STEP_S = 2.0


class Hub:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.keeper = Keeper()
        self._totals = service.state / "visits.json"
        self.visits = Visits(self.keeper.resume(Totals, self._totals))
        self.tokens, self.tape, self.wording = Tokens(), Tape(), Wording()
        self.shelf = Shelf(service.config, service.state)
        self.styles, self._listed = list(self.shelf.listed()), service.now
        self.requests = Requests(service.outbox.run)
        self.changes = Changes(service.state, self.shelf)
        self.changed = self.changes.shown()
        self._settings = service.settings
        # Notes and the depth picture wait here until the pages are next told.
        self.fresh: deque[Note] = deque(maxlen=MOST_FRESH)
        self.picture = b""
        self._pictured: Picture | None = None
        self.watching = False
        self.webhook_trouble = ""
        self.off_the_network: list[Fault] = []
        self._roll = diagnosis.Roll(service.now)
        self._judged = self._saved = service.now
        self.status = self._judge()

    def all(self, kind: type[E]) -> list[E]:
        return [entry for snapshot in self.service.heard.values() for entry in snapshot.all(kind)]

    def one(self, kind: type[E]) -> E | None:
        return next(iter(self.all(kind)), None)

    def turn(self) -> bool:
        """False once the process should end."""
        going = self.service.turn(0)
        now, heard = self.service.now, self.service.heard
        self.fresh.extend(self.tape.hear(heard.get("generator"), heard.get("mapper"), now))
        if self.watching and (picture := self.one(Picture)) and picture is not self._pictured:
            self._pictured, self.picture = picture, picture.jpeg
        self.requests.hear(heard)
        self.speak()
        if self.service.settings is not self._settings:
            self._settings, self.changed = self.service.settings, self.changes.shown()
        if now - self._listed >= LIST_S:
            self.styles, self._listed = list(self.shelf.listed()), now
        if now - self._judged >= JUDGE_S:
            self._count(min(now - self._judged, LONGEST_STEP_S))
            self.status, self._judged = self._judge(), now
        if now - self._saved >= SAVE_S or not going:
            self._saved = now
            self.visits.totals.last_run = datetime.now().date()
            self.keeper.keep(self._totals, self.visits.totals)
        return going

    def speak(self) -> None:
        told: dict[str, list[Entry]] = {
            "mapper": [*self.tokens.all()],
            "tracker": [*self.requests.waiting_for("tracker"), *[Watching()] * self.watching],
            "generator": [*self.requests.waiting_for("generator")],
        }
        for receiver, entries in told.items():
            self.service.outbox.send(getattr(self.service.network, receiver), entries)

    @property
    def _has_camera(self) -> bool:
        return self.service.settings.camera.source != "none"

    def _visitors(self) -> list[int]:
        """The voice of someone who has gone waits for them a while, at no volume."""
        return [voice.id for voice in self.all(Voice) if voice.kind == "visitor" and voice.volume]

    def _count(self, step_s: float) -> None:
        if "mapper" in self.service.heard and self.status.open:
            self.visits.count(self._visitors(), datetime.now().date(), self.service.now, step_s)

    def _judge(self) -> diagnosis.Status:
        service, moment = self.service, datetime.now()
        settings = service.settings
        empty_day = self.visits.empty_day(settings.hours, moment) if self._has_camera else None
        quiet = diagnosis.quiet_failures(settings, moment.date(), self.visits.last_run, empty_day)
        silent = self._roll.missing(service.heard, self._has_camera, service.now)
        self.wording.refresh(settings.console.wording)
        own = service.faults(
            [*quiet, *self.keeper.faults, *self.wording.faults, *self.off_the_network]
        )
        return diagnosis.status([*silent, *self.all(Fault), *own], settings.hours, moment)

    def health(self) -> dict[str, Any]:
        status = self.status
        dropped = {
            sender: health.dropped
            for sender, snapshot in self.service.heard.items()
            if (health := snapshot.one(Health))
        }
        return {
            "version": 1,
            "well": status.well,
            "sentence": status.sentence,
            "faults": [vars(fault) for fault in status.faults],
            "open": status.open,
            "opens": status.opens and status.opens.isoformat(timespec="minutes"),
            "visitors": len(self._visitors()),
            "voices": len(self.all(Voice)),
            "notes_in_last_second": len(self.all(Played)),
            "processes": {
                sender: {"dropped": count}
                for sender, count in (dropped | {"console": self.service.inbox.dropped}).items()
            },
            "webhook_trouble": self.webhook_trouble,
        }
