"""The study's results as CSV: a row for each mark, each place lingered in, or each participant."""

from collections.abc import Iterator, Sequence

from gallery.console.answers import spreadsheet
from gallery.console.study.sitting import Heard, Sitting

Row = Sequence[object]
WHO = ("sitting", "participant", "score", "axes")
TRIAL = (*WHO, "trial", "part", "tempo_ratio", "background_area")
HEARD = tuple(Heard.model_fields)


def _who(sitting: Sitting) -> Row:
    return sitting.id, sitting.participant, sitting.score, " ".join(sitting.axes)


def _trial(sitting: Sitting, number: int) -> Row:
    trial = sitting.trials[number]
    area = trial.background and trial.background.area
    return *_who(sitting), number + 1, trial.part, trial.faster / trial.slower, area


def _heard(heard: Heard | None) -> Row:
    return [*vars(heard).values()] if heard else [None] * len(HEARD)


def _marks(sitting: Sitting) -> Iterator[Row]:
    for mark in sitting.marks:
        setting = mark.time, mark.tempo, mark.scale, mark.key
        yield *_trial(sitting, mark.trial), *setting, *_heard(mark.melody), *_heard(mark.background)


def _lingering(sitting: Sitting) -> Iterator[Row]:
    for number, trial in enumerate(sitting.trials):
        context = _trial(sitting, number)
        yield from ((*context, *cell) for cell in trial.lingered())


def _participant(sitting: Sitting) -> Iterator[Row]:
    yield *_who(sitting), sitting.started, sitting.finished, len(sitting.marks)


TABLES = {
    "marks": (
        (*TRIAL, "time", "tempo", "scale", "key", *HEARD, *(f"background_{n}" for n in HEARD)),
        _marks,
    ),
    "lingering": ((*TRIAL, "entropy_share", "redundancy_share", "seconds"), _lingering),
    "participants": ((*WHO, "started", "finished", "marks"), _participant),
}


def table(name: str, sittings: Sequence[Sitting]) -> bytes:
    columns, rows = TABLES[name]
    return spreadsheet(columns, (row for sitting in sittings for row in rows(sitting)))
