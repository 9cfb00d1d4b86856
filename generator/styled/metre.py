"""A style's bar and its commonest rhythms, on the room's grid. Knows nothing of pitch.

A slot is a voice's own step, and stands for the style's commonest note. A pulse is the slots from
one strong beat to the next. A cell is a rhythm that fills a pulse, so no rhythm loses the beat.
"""

from dataclasses import dataclass

import numpy as np

from generator.grid import NOTES_A_BEAT
from repertoire.listener.corpus import TICKS
from repertoire.style import Style

CELLS = 4
# For tunes with too few rhythms of their own, as the slots that they leave out.
STAND_INS = ({1}, {2}, {1, 2}, {3})
SIXTEENTHS = 4
# Which of the five slots after a downbeat are stressed, and which are not.
WALTZ, JIG = np.array([-4, 6, -4, 6, -4]), np.array([-3, -3, 12, -3, -3])

Cell = tuple[float, ...]


@dataclass(frozen=True)
class Metre:
    pulse: int
    """In slots: 4 as in a reel, 3 as in a jig, or 6 as in a waltz."""
    cells: tuple[Cell, ...]
    """Onsets in slots, from 0. The first cell is even, and the rest go from common to rare."""

    @property
    def bar(self) -> int:
        """In beats."""
        return 4 if self.pulse == 4 else 3

    @property
    def strong(self) -> float:
        """Beats from one strong beat to the next."""
        return self.pulse / NOTES_A_BEAT

    @classmethod
    def of(cls, style: Style) -> "Metre":
        pulse = _pulse(style)
        plain = [
            tuple(float(slot) for slot in range(pulse) if slot not in left_out)
            for left_out in (set(), *STAND_INS)
        ]
        cells = dict.fromkeys([plain[0], *_commonest(style, pulse), *plain])
        return cls(pulse, tuple(cells)[:CELLS])


def _pulse(style: Style) -> int:
    rhythm = style.rhythm
    slots = round(rhythm.bar / rhythm.lengths[0])
    if slots % 3 or not slots:
        return 4
    if slots % 2:
        return 3
    places = (np.arange(1, 6) * rhythm.lengths[0] * SIXTEENTHS).round().astype(int)
    accents = rhythm.accents.take(places, mode="wrap")
    return 6 if round(accents @ WALTZ, 6) > round(accents @ JIG, 6) else 3


def _commonest(style: Style, pulse: int) -> list[Cell]:
    """Of the pulses that start with a note and keep to half slots, in tunes of the usual bar."""
    corpus, half = style.corpus, round(style.rhythm.lengths[0] * TICKS / 2)
    usual = (corpus.bars == style.rhythm.bar * TICKS).repeat(corpus.sizes)
    pulses, places = np.divmod(corpus.onsets, 2 * half * pulse)
    opens = np.flatnonzero(pulses != corpus.earlier(pulses))
    astray = 2 * pulse
    bits = 1 << np.where(usual & (places % half == 0), places // half, astray)
    masks = np.bitwise_or.reduceat(bits, opens)
    counts = np.bincount(masks[(masks < 1 << astray) & (masks % 2 == 1)])
    return [
        tuple(place / 2 for place in range(astray) if mask >> place & 1)
        for mask in np.argsort(-counts, kind="stable")[:CELLS]
        if counts[mask]
    ]
