"""Says in one sentence how the installation is. Knows nothing of sockets or clocks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from wiring.messages import Fault, Snapshot
from wiring.settings import Settings
from wiring.settings.hours import Hours

# A process that has not spoken yet has this long to start.
STARTING_S = 15.0
PLAUSIBLE_YEARS = range(2025, 2075)
WITHOUT = {
    "generator": "nothing plays",
    "mapper": "nobody gets a melody",
    "tracker": "nobody is seen",
}
STARTING = "starting"


@dataclass(frozen=True)
class Status:
    sentence: str
    faults: tuple[Fault, ...]
    open: bool
    opens: datetime | None

    @property
    def well(self) -> bool:
        return not self.faults


def role(sender: str) -> str:
    return sender.partition(":")[0]


class Roll:
    """Who should be speaking. A process that is dead and one that is frozen are both silent."""

    def __init__(self, now: float) -> None:
        self._started = now
        self._known: set[str] = set()

    def missing(self, heard: Mapping[str, Snapshot], camera: bool, now: float) -> list[Fault]:
        if newcomers := {role(sender) for sender in heard.keys() - self._known}:
            # A new name in place of a silent one is a camera that was renamed.
            self._known = {s for s in self._known if role(s) not in newcomers} | set(heard)
        faults = []
        for name, loss in WITHOUT.items():
            known = sorted(sender for sender in self._known if role(sender) == name)
            if name == "tracker" and not camera:
                continue
            if not known and now - self._started < STARTING_S:
                faults.append(Fault(code=STARTING, sentence=f"Starting: waiting for the {name}."))
                continue
            faults += [
                Fault(
                    code=f"{name}_silent",
                    sentence=f"The {sender.replace(':', ' for ')} has stopped or frozen, so {loss}"
                    ": it should restart by itself, but if this stays, switch off and on again.",
                )
                for sender in known or [name]
                if sender not in heard
            ]
        return faults


def spoken(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def quiet_failures(
    settings: Settings, today: date, last_run: date | None, empty_day: date | None
) -> list[Fault]:
    """What is wrong although every process is content."""
    sentences = {}
    if today.year not in PLAUSIBLE_YEARS or (last_run and (last_run - today).days > 1):
        sentences["date"] = (
            f"The computer thinks it is {spoken(today)} {today.year}, so opening hours may be "
            "wrong: set its clock, or restart it if that date is right."
        )
    if settings.sound.mute:
        sentences["muted"] = "The sound is muted: switch Mute off in the console."
    elif not settings.sound.volume:
        sentences["muted"] = "The volume is at zero: turn it up in the console."
    if empty_day:
        sentences["no_visitors"] = (
            f"Nobody was seen all day on {spoken(empty_day)}: "
            "check that the camera still faces the floor, then walk through the triangle."
        )
    return [Fault(code=code, sentence=sentence) for code, sentence in sentences.items()]


def next_opening(hours: Hours, moment: datetime) -> datetime | None:
    days = (moment.date() + timedelta(days=ahead) for ahead in range(370))
    starts = (opens for day in days for opens, _ in sorted(hours.openings(day)))
    return next((opens for opens in starts if opens > moment), None)


def status(faults: Sequence[Fault], hours: Hours, moment: datetime) -> Status:
    """The first fault speaks for all. Several processes may report the same one."""
    ordered = sorted(dict.fromkeys(faults), key=lambda fault: fault.code == STARTING)
    is_open = hours.open_at(moment)
    opens = None if is_open else next_opening(hours, moment)
    if ordered:
        sentence = ordered[0].sentence
    elif is_open:
        sentence = "All is well."
    elif opens:
        day = "today" if opens.date() == moment.date() else f"on {spoken(opens)}"
        sentence = f"All is well: it is closed and silent now, and opens {day} at {opens:%H:%M}."
    else:
        sentence = "It is closed and silent, with no opening in the next year: see [hours]."
    return Status(sentence, tuple(ordered), is_open, opens)
