"""Draws the marks and the lingering of each part, with the corners in their unshuffled places."""

import io
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from numpy.typing import NDArray

from gallery.console.study.sitting import CORNERS, STEPS, Sitting

PLACES = np.array([(0.5, 0.75**0.5), (0, 0), (1, 0)])
TURNS = np.radians(np.arange(30, 390, 60))
HEXAGON = np.column_stack([np.cos(TURNS), np.sin(TURNS)]) / STEPS / 3**0.5
TITLES = {1: "Part one, alone", 2: "Part two, over a background"}
INK = "#1d1b2b"


def _placed(shares: Sequence[tuple[float, float]]) -> NDArray[np.float64]:
    entropy, redundancy = np.array(shares, dtype=float).reshape(-1, 2).T
    return np.asarray(np.column_stack([1 - entropy - redundancy, redundancy, entropy]) @ PLACES)


def _triangle(axes: Axes, title: str) -> Polygon:
    axes.set(xlim=(-0.12, 1.12), ylim=(-0.1, 0.98), aspect="equal")
    axes.set_title(title, color=INK, y=1)
    axes.set_axis_off()
    for name, (x, y) in zip(CORNERS, PLACES, strict=True):
        axes.text(x, y + (0.045 if y else -0.06), name, ha="center", va="center", color=INK)
    outline = Polygon(PLACES, fill=False, edgecolor=INK, zorder=2)
    axes.add_patch(outline)
    return outline


def _marks(axes: Axes, sittings: Sequence[Sitting], part: int) -> None:
    melodies = [m.melody for s in sittings for m in s.marks if s.trials[m.trial].part == part]
    _triangle(axes, f"{TITLES[part]}: {len(melodies)} marks")
    x, y = _placed([(one.entropy_share, one.redundancy_share) for one in melodies]).T
    axes.scatter(x, y, s=30, color="#c2366b", alpha=0.6, linewidths=0, zorder=3)


def _lingering(figure: Figure, axes: Axes, sittings: Sequence[Sitting], part: int) -> None:
    total: dict[tuple[float, float], float] = defaultdict(float)
    for trial in (trial for sitting in sittings for trial in sitting.trials if trial.part == part):
        for entropy, redundancy, seconds in trial.lingered():
            total[entropy, redundancy] += seconds
    outline = _triangle(axes, f"{TITLES[part]}: lingering")
    cells = PolyCollection(list(_placed(list(total))[:, None] + HEXAGON), cmap="YlOrRd")
    cells.set_array(list(total.values()))
    cells.set_clim(0, max([1.0, *total.values()]))
    axes.add_collection(cells).set_clip_path(outline)
    figure.colorbar(cells, axes.inset_axes((0.86, 0.45, 0.025, 0.42)), label="seconds")


def draw(sittings: Sequence[Sitting], kind: str) -> bytes:
    figure = Figure(figsize=(10, 9), dpi=130)
    figure.subplots_adjust(0.02, 0.02, 0.97, 0.95, 0.05, 0.12)
    for part, (left, right) in zip(TITLES, figure.subplots(2, 2), strict=True):
        _marks(left, sittings, part)
        _lingering(figure, right, sittings, part)
    figure.savefig(picture := io.BytesIO(), format=kind)
    return picture.getvalue()
