"""Opening hours, in local time."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from wiring.settings.section import Section, setting

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY_MINUTES = 24 * 60
NOON = 12 * 60
# "2-6" is an afternoon to whoever types it, and no gallery opens this early.
EARLIEST = 7 * 60
MOST_CLOSED = 3660
_CLOCK = r"(\d{1,2})(?:[:.h]?([0-5]\d)(?::00)?)?\s*(?:h|([ap])\.?m\.?)?"
_TO = r"\s*(?:[-\u2010-\u2015\u2212]|to)\s*"
_SPAN = re.compile(_CLOCK + _TO + _CLOCK)
_DATE = r"(\d{4})[-/.]?(\d\d|\d(?=\D))[-/.]?(\d\d?)"
_DATES = re.compile(rf"{_DATE}(?:{_TO}{_DATE})?")
_HOW = 'must be like "10:00-17:30", "10:00-13:00, 14:00-18:00" or "closed", on the 24-hour clock'
_HOW_CLOSED = 'must be dates with the year first, like "2027-05-01, 2027-12-24 to 2028-01-02"'


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;&]|\band\b", text.casefold()) if part.strip()]


def _clock(hour: str, minute: str | None, half: str | None) -> tuple[int, bool]:
    """Minutes, and whether they could as well be meant after noon."""
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return 60 * hours + int(minute or 0), not half and hour[0] != "0" and hours < 12


def _span(text: str) -> tuple[int, int]:
    if not (match := _SPAN.fullmatch(text)):
        raise ValueError(_HOW)
    opens, opens_loosely = _clock(*match.groups()[:3])
    closes, closes_loosely = _clock(*match.groups()[3:])
    early = opens_loosely and (opens < EARLIEST or (match[6] == "p" and opens + NOON < closes))
    # "10-5" would run through a night.
    overnight = closes_loosely and closes <= opens < closes + NOON
    if early or overnight or max(opens, closes) > DAY_MINUTES:
        raise ValueError(_HOW)
    return opens, closes if closes > opens else closes + DAY_MINUTES


def _spans(text: str) -> list[tuple[int, int]]:
    """Minutes from the day's first midnight; an evening may run past its second."""
    return [] if text.casefold() == "closed" else [_span(part) for part in _parts(text)]


def _checked(text: str) -> str:
    _spans(text)
    return text


def _dates(value: Any) -> list[date]:
    days: set[int] = set()
    listed = value if isinstance(value, list | tuple) else [value]
    for part in _parts(",".join(map(str, listed))):
        numbers = [int(n) for n in found.groups() if n] if (found := _DATES.fullmatch(part)) else []
        try:
            first, last = (date(*end).toordinal() for end in (numbers[:3], numbers[-3:]))
        except (TypeError, ValueError):
            raise ValueError(_HOW_CLOSED) from None
        if not 0 <= last - first < MOST_CLOSED - len(days):
            raise ValueError("must run from the earlier date to the later, for ten years at most")
        days.update(range(first, last + 1))
    return [date.fromordinal(day) for day in sorted(days)]


def spelt(days: Iterable[date]) -> str:
    """Dates in order, as someone would type them."""
    runs = groupby(enumerate(days), lambda counted: counted[1].toordinal() - counted[0])
    ends = ([str(day) for _, day in run] for _, run in runs)
    return ", ".join(" to ".join(dict.fromkeys([run[0], run[-1]])) for run in ends)


Day = Annotated[str, AfterValidator(_checked)]


class Hours(Section):
    """Silent outside these. Once any day has hours, a day without them is closed."""

    monday: Day = setting("", 'Like "10:00-17:30", "10:00-13:00, 14:00-18:00" or "closed"')
    tuesday: Day = setting("", "As for Monday")
    wednesday: Day = setting("", "As for Monday")
    thursday: Day = setting("", "As for Monday")
    friday: Day = setting("", "As for Monday")
    saturday: Day = setting("", "As for Monday")
    sunday: Day = setting("", "As for Monday")
    closed: Annotated[tuple[date, ...], BeforeValidator(_dates)] = setting(
        (), 'Dates when it stays silent, like "2027-05-01, 2027-12-24 to 2028-01-02"'
    )

    def openings(self, day: date) -> list[tuple[datetime, datetime]]:
        if day in self.closed:
            return []
        text = getattr(self, DAYS[day.weekday()])
        all_day = not text and not any(_spans(getattr(self, name)) for name in DAYS)
        midnight = datetime.combine(day, time())
        return [
            (midnight + timedelta(minutes=opens), midnight + timedelta(minutes=closes))
            for opens, closes in ([(0, DAY_MINUTES)] if all_day else _spans(text))
        ]

    def open_at(self, moment: datetime) -> bool:
        days = (moment.date() - timedelta(days=1), moment.date())
        return any(opens <= moment < closes for day in days for opens, closes in self.openings(day))
