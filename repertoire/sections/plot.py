"""Draws how high the true B ranks, in a figure that someone else makes and saves."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from repertoire.sections.evaluation import Matching

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw(figure: "Figure", matchings: Mapping[str, Matching]) -> None:
    """A curve for each method, by name."""
    candidates = max(matching.candidates for matching in matchings.values())
    ranks = range(1, candidates + 1)
    axes = figure.subplots()
    for name, matching in matchings.items():
        axes.step(ranks, [100 * matching.within(rank) for rank in ranks], where="post", label=name)
    axes.plot(ranks, [100 * rank / candidates for rank in ranks], "k:", label="Chance")
    axes.set(xscale="log", xlim=(1, candidates), ylim=(0, 101))
    axes.set(xlabel=f"rank among {candidates:,} candidates", ylabel="% of tunes")
    axes.set_title("The true B is ranked this high or higher")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2)
