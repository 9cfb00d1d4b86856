"""Counts visits, as totals for each day. Knows nothing of files or clocks."""

from collections.abc import Collection, Hashable
from datetime import date, datetime

from pydantic import Field

from gallery.console.stored import Stored, Strict
from wiring.settings.hours import Hours

# Anything briefer is someone passing the edge, or a flicker.
VISIT_S = 2.0
# Longer than the mapper keeps a voice for someone who is hidden.
GONE_S = 10.0
DAYS_KEPT = 3660
# Staff switch on late and off early, so this much of the opening hours is a whole day.
WHOLE_SHARE, WHOLE_S = 0.75, 6 * 3600


class Day(Strict):
    visits: int = 0
    stayed_s: float = 0.0
    watched_s: float = 0.0


class Totals(Stored):
    days: dict[date, Day] = Field(default_factory=dict)
    last_run: date | None = None


class Visits:
    def __init__(self, totals: Totals) -> None:
        self.totals = totals
        self.last_run = totals.last_run
        self._here: dict[Hashable, tuple[float, float]] = {}

    def count(self, present: Collection[Hashable], today: date, now: float, step_s: float) -> None:
        """Call while open, with who has been there for the last `step_s`."""
        days = self.totals.days
        if today not in days:
            days[today] = Day()
            if len(days) > DAYS_KEPT:
                del days[next(iter(days))]
        day = days[today]
        day.watched_s += step_s
        self._here = {who: stay for who, stay in self._here.items() if now - stay[1] < GONE_S}
        for who in present:
            before = self._here.get(who, (0.0, now))[0]
            self._here[who] = before + step_s, now
            if before >= VISIT_S:
                day.stayed_s += step_s
            elif before + step_s >= VISIT_S:
                day.visits += 1
                day.stayed_s += before + step_s

    def empty_day(self, hours: Hours, moment: datetime) -> date | None:
        """The last whole open day, if nobody came then or since."""
        for when, day in reversed(self.totals.days.items()):
            if day.visits:
                break
            spans = hours.openings(when)
            length_s = sum((closes - opens).total_seconds() for opens, closes in spans)
            over = spans and all(closes <= moment for _, closes in spans)
            if over and day.watched_s >= min(WHOLE_SHARE * length_s, WHOLE_S):
                return when
        return None
