"""Draws each part's marks and lingering as SVG, with the corners in their unshuffled places."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from gallery.console.study.sitting import CORNERS, STEPS, Sitting

Point = tuple[float, float]

SIDE = 380
HEIGHT = SIDE * math.sqrt(3) / 2
PLACES = ((SIDE / 2, 0.0), (0.0, HEIGHT), (SIDE, HEIGHT))
TITLES = {1: "Part one, alone", 2: "Part two, over a background"}
INK, HEAT = "#1d1b2b", "#c2185b"


def _at(entropy: float, redundancy: float) -> Point:
    return SIDE / 2 * (1 + entropy - redundancy), HEIGHT * (entropy + redundancy)


def _polygon(points: Iterable[Point], style: str = "") -> str:
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polygon points="{listed}" {style}/>'


def _text(x: float, y: float, words: str, size: int = 14) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size}">{words}</text>'


def _marks(sittings: Sequence[Sitting], part: int) -> Iterator[str]:
    melodies = [m.melody for s in sittings for m in s.marks if s.trials[m.trial].part == part]
    yield _text(SIDE / 2, -46, f"{TITLES[part]}: marks ({len(melodies)})", 17)
    for melody in melodies:
        x, y = _at(melody.entropy_share, melody.redundancy_share)
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5" fill="{HEAT}" opacity=".55"/>'


def _lingering(sittings: Sequence[Sitting], part: int) -> Iterator[str]:
    total: dict[Point, float] = defaultdict(float)
    for trial in (trial for sitting in sittings for trial in sitting.trials if trial.part == part):
        for entropy, redundancy, seconds in trial.lingered():
            total[entropy, redundancy] += seconds
    longest, reach = max([1.0, *total.values()]), SIDE / STEPS / math.sqrt(3)
    yield _text(SIDE / 2, -46, f"{TITLES[part]}: lingering", 17)
    yield f'<g clip-path="url(#triangle)" fill="{HEAT}">'
    for place, seconds in total.items():
        x, y = _at(*place)
        turns = (math.tau * sixth / 6 for sixth in range(6))
        hexagon = ((x + reach * math.sin(turn), y + reach * math.cos(turn)) for turn in turns)
        yield _polygon(hexagon, f'opacity="{seconds / longest:.3f}"')
    yield f'</g><rect x="{SIDE - 30}" y="30" width="12" height="120" fill="url(#heat)"/>'
    yield _text(SIDE - 24, 20, f"{longest:.0f} s", 12) + _text(SIDE - 24, 166, "0 s", 12)


def draw(sittings: Sequence[Sitting]) -> bytes:
    """Nothing that anyone typed goes into it."""
    frame = _polygon(PLACES, f'fill="none" stroke="{INK}"') + "".join(
        _text(x, y + (22 if y else -12), name) for name, (x, y) in zip(CORNERS, PLACES, strict=True)
    )
    panels = "".join(
        f'<g transform="translate({65 + 490 * column} {85 + 440 * row})">'
        f"{''.join(panel(sittings, part))}{frame}</g>"
        for row, part in enumerate(TITLES)
        for column, panel in enumerate((_marks, _lingering))
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 900" '
        f'font-family="sans-serif" text-anchor="middle" fill="{INK}">'
        f'<clipPath id="triangle">{_polygon(PLACES)}</clipPath>'
        f'<linearGradient id="heat" x2="0" y2="1"><stop stop-color="{HEAT}"/>'
        '<stop offset="1" stop-color="white"/></linearGradient>'
        f'<rect width="1000" height="900" fill="white"/>{panels}</svg>'
    ).encode()
