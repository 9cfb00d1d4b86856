"""One participant's time in the study. Knows nothing of sockets, files or clocks."""

import json
import random
from typing import Annotated, Literal

from pydantic import Field

from gallery.console.stored import Stored, Strict
from wiring.messages import Melody, Share, Voice
from wiring.settings.music import Music

Corner = Literal["repetition", "periodicity", "noise"]
CORNERS: tuple[Corner, ...] = ("repetition", "periodicity", "noise")
TEMPOS = ((1, 2), (1, 1), (2, 1))
# Entropy rate and redundancy, as shares of log2 N.
BACKGROUNDS = {
    "repetition": (0.1, 0.1),
    "periodicity": (0.1, 0.8),
    "noise": (0.8, 0.1),
    "middle": (0.35, 0.35),
}
# Lingering is summed on a lattice with this many steps along each edge.
STEPS = 16
NOTES_A_BEAT = 2
MOST_MARKS = 1000

TrialNumber = Annotated[int, Field(ge=0, lt=len(TEMPOS) + len(BACKGROUNDS))]
Score = Annotated[float, Field(ge=-1e6, le=1e6)] | None


class Background(Strict):
    area: str
    entropy: Share
    redundancy: Share
    seed: int


class Trial(Strict):
    part: Literal[1, 2]
    faster: int = 1
    slower: int = 1
    seed: int
    background: Background | None = None
    lingering: dict[Annotated[str, Field(pattern=r"^\d\d?,\d\d?$")], float] = Field(
        default_factory=dict
    )

    def linger(self, entropy: float, redundancy: float, seconds: float) -> None:
        across = round(entropy * STEPS)
        cell = f"{across},{min(round(redundancy * STEPS), STEPS - across)}"
        self.lingering[cell] = round(self.lingering.get(cell, 0) + seconds, 3)

    def lingered(self) -> list[tuple[float, float, float]]:
        """Entropy share, redundancy share and seconds."""
        # A copy, since an export may read this on its thread while the participant moves.
        cells = [(*map(int, cell.split(",")), s) for cell, s in self.lingering.copy().items()]
        return [(across / STEPS, up / STEPS, seconds) for across, up, seconds in cells]


class Heard(Strict):
    """A melody as the generator played it. The triangle's shuffle never enters here."""

    entropy_share: float
    redundancy_share: float
    entropy_bits: float
    redundancy_bits: float
    pir_bits: float
    notes_a_minute: float
    seed: int
    # Its rows in JSON. It is only ever exported, and text loads many times faster than numbers.
    matrix: str


def heard(voice: Voice, melody: Melody, music: Music) -> Heard:
    size = max(round(len(melody.matrix) ** 0.5), 1)
    flat = [round(p, 7) for p in melody.matrix]
    rows = [flat[at : at + size] for at in range(0, len(flat), size)]
    return Heard(
        entropy_share=round(voice.entropy, 4),
        redundancy_share=round(voice.redundancy, 4),
        entropy_bits=round(melody.entropy, 4),
        redundancy_bits=round(melody.redundancy, 4),
        pir_bits=round(melody.pir, 4),
        notes_a_minute=music.tempo * NOTES_A_BEAT * voice.faster / voice.slower,
        seed=voice.seed,
        matrix=json.dumps(rows, separators=(",", ":")),
    )


class Mark(Strict):
    trial: TrialNumber
    time: str
    tempo: float
    scale: str
    key: str
    melody: Heard
    background: Heard | None


class Sitting(Stored):
    id: str
    started: str
    participant: str
    score: Score = None
    finished: bool = False
    axes: list[Corner] = Field(description="The corners at the top, the left and the right")
    trials: list[Trial]
    marks: list[Mark] = Field(default_factory=list)


def plan(id: str, started: str, participant: str, chance: random.Random) -> Sitting:
    def seed() -> int:
        return chance.randrange(1, 2**31)

    alone = [Trial(part=1, faster=up, slower=down, seed=seed()) for up, down in TEMPOS]
    together = [
        Trial(
            part=2,
            seed=seed(),
            background=Background(area=area, entropy=entropy, redundancy=redundancy, seed=seed()),
        )
        for area, (entropy, redundancy) in BACKGROUNDS.items()
    ]
    trials = [trial for part in (alone, together) for trial in chance.sample(part, len(part))]
    axes = chance.sample(CORNERS, len(CORNERS))
    return Sitting(id=id, started=started, participant=participant, axes=axes, trials=trials)
