"""What each instrument is made of. Only data: `tones` turns it into sound."""

from collections.abc import Iterable
from dataclasses import dataclass

# Frequency over the fundamental's, amplitude, and how many times faster it dies away.
Partial = tuple[float, float, float]


@dataclass(frozen=True, slots=True, eq=False)
class Timbre:
    partials: tuple[Partial, ...]
    ring: float  # seconds for middle C to fall by 60 dB while held
    attack: float
    release: float
    cutoff: float = 6000  # hertz; partials above it are softened
    knock: float = 0  # the noise of mallet, finger or breath at the start
    tremolo: tuple[float, float] = (0, 0)  # hertz, depth
    chorus: tuple[float, float] = (0, 0)  # cents, level of the copies on either side


def harmonics(amplitudes: Iterable[float], damping: float = 0) -> tuple[Partial, ...]:
    return tuple((n + 1, level, 1 + damping * n) for n, level in enumerate(amplitudes) if level)


HELD = 90.0  # the ring of whatever is blown or bowed

TIMBRES = {
    # Bars are carved so that their overtones lie two octaves, and a third over three octaves, up.
    "marimba": Timbre(
        ((1, 1, 1), (4, 0.55, 3.5), (9.9, 0.2, 9)),
        ring=1.8, attack=0.002, release=0.45, knock=0.05,
    ),
    "flute": Timbre(
        harmonics((1, 0.36, 0.16, 0.05, 0.025)),
        ring=HELD, attack=0.04, release=0.16, knock=0.025, tremolo=(5.2, 0.16),
    ),
    "harp": Timbre(
        harmonics((1, 0.5, 0.24, 0.1, 0.05, 0.04, 0.03, 0.015), damping=0.55),
        ring=3.6, attack=0.004, release=1.1, knock=0.015,
    ),
    # A tine's brief ping over a tone whose second harmonic swells as it settles.
    "electric piano": Timbre(
        ((1, 1, 1), (2, 0.75, 1.6), (2, -0.55, 7), (3, 0.4, 3.5), (4, 0.1, 4), (5, 0.14, 6),
         (7, 0.07, 9), (14, 0.13, 14)),
        ring=5, attack=0.002, release=0.2, cutoff=8000, chorus=(7, 0.14),
    ),
    # A tube closed at one end favours the odd harmonics.
    "clarinet": Timbre(
        harmonics((1, 0.03, 0.7, 0.06, 0.42, 0.07, 0.2, 0.04, 0.09, 0, 0.05, 0, 0.025)),
        ring=HELD, attack=0.025, release=0.11, cutoff=3200,
    ),
    # The overtones of a clamped steel tooth are not harmonic.
    "music box": Timbre(
        ((1, 1, 1), (2, 0.16, 1.2), (6.27, 0.45, 1.8), (8, 0.12, 2.5), (17.55, 0.24, 5)),
        ring=3.4, attack=0.0015, release=0.95, cutoff=9000, knock=0.02,
    ),
    "pizzicato": Timbre(
        harmonics((1, 0.8, 0.55, 0.36, 0.26, 0.15, 0.1, 0.07, 0.04), damping=0.3),
        ring=1.05, attack=0.005, release=0.25, cutoff=2800, knock=0.035, chorus=(9, 0.25),
    ),
    # Drawbars, with a percussive third harmonic, through a turning loudspeaker.
    "organ": Timbre(
        (*harmonics((1, 0.8, 0.3, 0.5, 0, 0.2, 0, 0.24)), (3, 0.45, 140)),
        ring=HELD, attack=0.008, release=0.07, cutoff=5000, tremolo=(6.6, 0.1),
    ),
    "vibraphone": Timbre(
        ((1, 1, 1), (4, 0.34, 2), (10, 0.06, 7)),
        ring=6, attack=0.003, release=0.9, knock=0.015, tremolo=(4.6, 0.38),
    ),
    # Plucked at a fifth of its length, a string lacks every fifth harmonic.
    "guitar": Timbre(
        harmonics(
            (1, 0.9, 0.62, 0.3, 0.04, 0.17, 0.22, 0.18, 0.09, 0, 0.06, 0.08, 0.06, 0.03),
            damping=0.3,
        ),
        ring=3.2, attack=0.002, release=0.3, cutoff=4200, knock=0.03,
    ),
    "kalimba": Timbre(
        ((1, 1, 1), (2, 0.2, 2), (3, 0.1, 3), (5.6, 0.4, 11), (14.2, 0.1, 22)),
        ring=2.1, attack=0.003, release=0.65, knock=0.11,
    ),
    "strings": Timbre(
        harmonics(n**-0.95 for n in range(1, 17)),
        ring=HELD, attack=0.075, release=0.42, cutoff=3400, chorus=(8, 0.36),
    ),
}  # fmt: skip
