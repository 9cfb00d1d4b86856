"""Which note comes next for one voice: a walk on its chain. Knows nothing of time or loudness."""

import math
import random

from generator.chains import Chain, chain_at, nearest_random
from generator.mapping import mapping
from wiring.messages import Melody, Voice
from wiring.settings.music import Music

NEVER = 1e-9


def chain_for(voice: Voice, music: Music) -> Chain:
    # Shares that add up to more than 1 are brought back to the triangle's edge.
    bits = math.log2(music.symbols) / max(1.0, voice.entropy + voice.redundancy)
    entropy, redundancy = voice.entropy * bits, voice.redundancy * bits
    if music.chains == "random":
        return nearest_random(entropy, redundancy, music.symbols)
    return chain_at(entropy, redundancy, voice.pir, music.symbols)


def described(voice: Voice, chain: Chain, before: Melody | None) -> Melody:
    return Melody(
        voice=voice.id,
        number=(before.number + 1) % 2**31 if before else 0,
        entropy=float(chain.entropy),
        redundancy=float(chain.redundancy),
        pir=float(chain.pir),
        matrix=tuple(chain.matrix.ravel().tolist()),
    )


class Tune:
    def __init__(self, seed: int) -> None:
        self._dice = random.Random(seed)
        self._symbol: int | None = None
        self._asked: tuple[object, ...] = ()
        self._rows: list[list[float]] = []
        self._shares: list[float] = []
        self._mapped: tuple[Music, int] | None = None
        self._pitches: list[int | None] = []
        self.melody: Melody | None = None

    def next(self, voice: Voice, music: Music, entering: bool) -> int | None:
        """A pitch, or None for a rest. A voice that is `entering` never rests."""
        self._lock_on(voice, music)
        if self._mapped != (music, voice.octave):
            self._mapped = music, voice.octave
            self._pitches = mapping(music, voice.seed, voice.octave)
        symbols, last = range(music.symbols), self._symbol
        if entering or last is None or last not in symbols or self._shares[last] < NEVER:
            # Straight into the chain's own notes, with no lead-in from outside a loop.
            sounding = (symbol for symbol in symbols if self._pitches[symbol] is not None)
            self._symbol = max(sounding, key=lambda symbol: round(self._shares[symbol], 6))
        else:
            self._symbol = self._dice.choices(symbols, self._rows[last])[0]
        return self._pitches[self._symbol]

    def _lock_on(self, voice: Voice, music: Music) -> None:
        """Once a note at most, however often the visitor moves."""
        asked = voice.entropy, voice.redundancy, voice.pir, music.symbols, music.chains
        if asked == self._asked:
            return
        self._asked, chain = asked, chain_for(voice, music)
        if (rows := chain.matrix.tolist()) == self._rows:
            return
        self._rows, self._shares = rows, chain.stationary.tolist()
        self.melody = described(voice, chain, self.melody)
