"""Decides what the webhook is told, and when. Knows nothing of the network or clocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from gallery.console.diagnosis import STARTING
from gallery.console.stored import Stored
from wiring.messages import Fault

# A process that keeps crashing is well for a moment each time. That is one fault, not many.
SETTLE_S = 10.0
MOST_FAULTS = 64


class Told(Stored):
    """Stored, since switching off and on is how most faults end."""

    sentences: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Alert:
    event: Literal["fault", "recovered"]
    code: str
    sentence: str


class Alerts:
    def __init__(self, told: Told, now: float) -> None:
        self.told = told
        self._seen = dict.fromkeys(told.sentences, (now, now))

    def due(self, faults: Iterable[Fault], after_s: float, now: float) -> list[Alert]:
        """Each alert stays due until it is `delivered`, or no longer true."""
        present = {fault.code: fault.sentence for fault in faults}
        starting = present.pop(STARTING, None)
        self._seen = {
            code: (first, last)
            for code, (first, last) in self._seen.items()
            if starting or code in present or now - last < min(after_s, SETTLE_S)
        }
        for code in present:
            if code in self._seen or len(self._seen) < MOST_FAULTS:
                self._seen[code] = self._seen.get(code, (now, now))[0], now
        told = self.told.sentences
        return [
            *(Alert("recovered", code, told[code]) for code in told if code not in self._seen),
            *(
                Alert("fault", code, present[code])
                for code, (first, _) in self._seen.items()
                if code in present and code not in told and now - first >= after_s
            ),
        ]

    def delivered(self, alert: Alert) -> None:
        if alert.event == "fault":
            self.told.sentences[alert.code] = alert.sentence
        else:
            del self.told.sentences[alert.code]
