"""Opening hours, in local time."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from wiring.settings.section import Section, setting

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY_MINUTES = 24 * 60
_CLOCK = r"(\d{1,2})(?:[:.h]([0-5]\d))?\s*(am|pm)?"
_SPAN = re.compile(rf"{_CLOCK}\s*(?:[-\u2013\u2014]|to)\s*{_CLOCK}")
_HOW = 'must be like "10:00-17:30", "10:00-13:00, 14:00-18:00" or "closed", on the 24-hour clock'


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return 60 * hours + int(minute or 0)


def _spans(text: str) -> list[tuple[int, int]]:
    """Minutes from the day's first midnight; an evening may run past its second."""
    if text.casefold() in ("", "closed"):
        return []
    spans = []
    for part in re.split(r"[,;]", text.casefold()):
        if not (match := _SPAN.fullmatch(part.strip())):
            raise ValueError(_HOW)
        opens, closes = _minutes(*match.groups()[:3]), _minutes(*match.groups()[3:])
        # "10-5" and "2-5pm" mean the afternoon, but would read as hours that run through a night.
        unclear = (closes <= opens < 13 * 60 and not match[6]) or (match[6] and not match[3])
        if unclear or max(opens, closes) > DAY_MINUTES:
            raise ValueError(_HOW)
        spans.append((opens, closes if closes > opens else closes + DAY_MINUTES))
    return spans


def _checked(text: str) -> str:
    _spans(text)
    return text


def _dates(value: Any) -> Any:
    listed = value if isinstance(value, list | tuple) else [value]
    try:
        return [date.fromisoformat(str(day).strip()) for day in listed]
    except ValueError:
        raise ValueError("must be dates with the year first, like [2027-12-25]") from None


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
        (), "Dates when it stays silent, like [2027-12-25, 2027-12-26]"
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
