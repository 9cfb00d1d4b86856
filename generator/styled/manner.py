"""What all voices share while a style is on: its mode, its metre and the chord of the moment."""

import math
import random
from dataclasses import dataclass, field
from functools import cached_property

from generator.grid import HAIR
from generator.scales import MIDDLE, RANGES, is_drums, pitch_classes
from generator.styled.metre import Metre
from generator.styled.palette import Palette, palettes
from repertoire.chords import TONICS, Degree
from repertoire.style import Chords, Style
from repertoire.tune import MODES, pitch_class
from wiring.settings import Settings
from wiring.settings.music import Music, Styling

BARS_A_PHRASE = 2
# A phrase and its repeat share a chord, so form and harmony never disagree.
PHRASES_A_CHORD = 2
# Chords are drawn a round at a time, so that any beat's chord can be asked for in any order.
CHORDS_A_ROUND, ROUNDS_KEPT = 48, 4
# In bars: whoever opens a piece has this long to settle before its first bar line.
OPENING = 0.5
# The scale of cues and of the invitation, by mode.
PENTATONIC = {"major": "pentatonic", "minor": "minor pentatonic"}
# With these scales a style keeps the mode of its tunes. Any other picks the one with its third.
MODELESS = ("pentatonic", "chromatic", "percussion")
# What a chord's note outside the scale leaves of its weight, since voices seldom have that note.
FOREIGN = 0.2


class Rehearsed:
    """A style, with what is slow to find in it. It is made away from the notes."""

    def __init__(self, style: Style) -> None:
        self.style, self.metre = style, Metre.of(style)
        self._palettes: dict[tuple[str, int, bool], list[Palette]] = {}

    def palettes(self, mode: str, symbols: int, rest: bool) -> list[Palette]:
        if (asked := (mode, symbols, rest)) not in self._palettes:
            melody, motifs = self.style.melody[mode], self.style.motifs[mode]
            self._palettes[asked] = palettes(melody, motifs, *asked)
        return self._palettes[asked]


@dataclass(frozen=True)
class Manner:
    rehearsed: Rehearsed
    music: Music
    on: Styling
    origin: float
    """The beat on which the piece began: a bar line."""
    _rounds: dict[int, list[Degree]] = field(default_factory=dict, compare=False)

    @classmethod
    def of(
        cls, style: Rehearsed | None, settings: Settings, beat: float, before: "Manner | None"
    ) -> "Manner | None":
        """Goes on with the piece `before`, or else begins one just after `beat`."""
        if not style or not any(dict(settings.style).values()):
            return None
        bar = style.metre.bar
        origin = before.origin if before else bar * math.ceil(beat / bar + OPENING)
        # It counts in beats, so another tempo is no reason to let a form go.
        return cls(style, settings.music.model_copy(update={"tempo": 0}), settings.style, origin)

    @cached_property
    def melodic(self) -> bool:
        return self.on.melody and not is_drums(self.music)

    @cached_property
    def harmonic(self) -> bool:
        return self.on.harmony and not is_drums(self.music)

    @cached_property
    def tonic(self) -> int:
        return pitch_class(self.music.key)

    @cached_property
    def mode(self) -> str:
        if self.melodic and self.music.scale in MODELESS:
            return self.rehearsed.style.mode
        steps = {(pitch - self.tonic) % 12 for pitch in pitch_classes(self.music)}
        return "minor" if 3 in steps and 4 not in steps else "major"

    @cached_property
    def for_cues(self) -> Music:
        scale = PENTATONIC[self.mode] if self.melodic else self.music.scale
        return self.music.model_copy(update={"scale": scale})

    @property
    def phrase(self) -> int:
        """In beats."""
        return BARS_A_PHRASE * self.rehearsed.metre.bar

    def palette(self, seed: int) -> Palette:
        offered = self.rehearsed.palettes(self.mode, self.music.symbols, self.music.rest)
        return random.Random(f"palette {seed}").choice(offered)

    def pitches(self, palette: Palette, octave: int) -> list[int | None]:
        """By symbol, in the octave nearest to the register's middle that is within range."""
        steps = [self.tonic + step for step in palette.steps]
        octaves = round((MIDDLE - sum(steps) / len(steps)) / 12) + octave
        octaves = max(octaves, math.ceil((RANGES[0][0] - min(steps)) / 12))
        octaves = min(octaves, (RANGES[0][-1] - max(steps)) // 12)
        return [*(step + 12 * octaves for step in steps), *[None] * palette.rest]

    def chord_number(self, beat: float, slower: int = 1) -> int:
        return math.floor((beat - self.origin) / (PHRASES_A_CHORD * self.phrase * slower) + HAIR)

    def chord(self, beat: float) -> Degree:
        number = self.chord_number(beat)
        # Whoever opens a piece comes in before its first bar line.
        turn, place = divmod(0 if number == -1 else number, CHORDS_A_ROUND)
        if turn not in self._rounds:
            if len(self._rounds) > ROUNDS_KEPT:
                self._rounds.clear()
            progressions = self.rehearsed.style.harmony[self.mode].progressions
            dice = random.Random(f"chords {self.music.seed} {self.origin} {turn}")
            self._rounds[turn] = _round(progressions, self.mode, dice)
        return self._rounds[turn][place]


def draw(among: tuple[Chords, ...], mode: str, dice: random.Random) -> tuple[Degree, ...]:
    def foreign(chords: Chords) -> int:
        return len({note for one in chords.degrees for note in one.pitch_classes} - {*MODES[mode]})

    return dice.choices(among, [one.weight * FOREIGN ** foreign(one) for one in among])[0].degrees


def _round(progressions: tuple[Chords, ...], mode: str, dice: random.Random) -> list[Degree]:
    """Whole progressions, each taking over on the chord that the last one ends on, if one can."""
    chords: list[Degree] = []
    while len(chords) < CHORDS_A_ROUND:
        last = chords[-1] if chords else TONICS[mode]
        joining = tuple(one for one in progressions if one.degrees[0] == last)
        drawn = draw(joining or progressions, mode, dice)
        chords += drawn[1:] if chords and joining else drawn
    return chords
