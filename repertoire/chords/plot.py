"""Draws what follows what, and the cadences, in a figure that someone else makes and saves."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from repertoire.chords.chord import Degree
from repertoire.chords.songbook import Progression, Songbook
from repertoire.errors import Refusal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHORDS, CADENCES = 14, 20


def draw(figure: "Figure", book: Songbook, cadences: Sequence[Progression]) -> None:
    changes = book.progressions(1, 2)
    uses: Counter[Degree] = Counter()
    for change in changes:
        uses.update(dict.fromkeys(change.degrees, change.occurrences))
    common = sorted(degree for degree, _ in uses.most_common(CHORDS))
    if not common:
        raise Refusal("There is nothing to plot, since the chord never changes.")
    shares = {change.degrees: 100 * change.share for change in changes}
    grid = [[shares.get((a, b), 0) for b in common] for a in common]
    left, right = figure.subplots(1, 2)
    figure.colorbar(left.imshow(grid, cmap="Blues"), label="% of times that chord is played")
    left.set_xticks(range(len(common)), map(str, common), rotation=90)
    left.set_yticks(range(len(common)), map(str, common))
    left.set(title="What follows what", xlabel="to", ylabel="from")
    shown = cadences[:CADENCES][::-1]
    right.barh([str(cadence) for cadence in shown], [cadence.support for cadence in shown])
    right.set(title="Cadences", xlabel=f"songs, of {len(book.charts):,}")
    right.locator_params(axis="x", integer=True)
