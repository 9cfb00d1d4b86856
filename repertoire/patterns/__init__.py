"""Repeated motifs, themes and sections of a melody, and the work that an excerpt comes from."""

from repertoire.errors import Refusal
from repertoire.patterns.parents import PAPER, excerpt, rank_parents
from repertoire.patterns.pattern import Pattern, mirex, transposition
from repertoire.patterns.themes import Themes, find_themes
from repertoire.patterns.wavelets import Wavelets, find_clusters
from repertoire.progress import Progress
from repertoire.tune import Tune

__all__ = [
    "PAPER",
    "Pattern",
    "Themes",
    "Wavelets",
    "excerpt",
    "find_patterns",
    "mirex",
    "rank_parents",
    "transposition",
]

MOST_NOTES = 100_000
DEFAULT = Themes()


def find_patterns(
    tune: Tune, settings: Themes | Wavelets = DEFAULT, progress: Progress | None = None
) -> list[Pattern]:
    """The most important first.

    By default a pattern has two or more occurrences, which never overlap one another, though one
    pattern may lie inside another. `Wavelets` gives the paper's method, which promises neither.
    """
    if len(tune) > MOST_NOTES:
        raise Refusal(
            f"{tune.source} has {len(tune):,} notes, but patterns are found in up to "
            f"{MOST_NOTES:,}. Split it into movements."
        )
    if isinstance(settings, Themes):
        return find_themes(tune, settings)
    return find_clusters(tune, settings, progress) if len(tune) else []
