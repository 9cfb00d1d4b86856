"""What the mapper remembers of one visitor or token, and the voice that comes of it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from mapper.floor import Layout
from mapper.geometry import Point
from mapper.tempo import CHANGES, Tempo, playable
from wiring.instruments import INSTRUMENTS
from wiring.messages import Gesture, Token, Visitor, Voice

Key = tuple[str, str, int]

# Swaying, crouching and waving stay within this, and so never change the melody.
STRIDE_M = 0.18
# For this long after a stride the melody follows closely, to come to rest where the visitor does.
SETTLE_S = 0.6
STEP_M = 0.04
# Someone who has stood a while seems to slide aside when another passes in front of them.
RESTED_S, SETTING_OFF_M = 1.5, 0.27
# After a refit, a melody reaches its place in the new triangle over this much walking.
GLIDE_M = 1.0
STANDING, WALKING, CROUCHING = 0.75, 0.9, 0.45  # volumes
TOKEN_PANS = (0.0, -0.4, 0.4, -0.2, 0.2, -0.6, 0.6)


@dataclass(frozen=True)
class Presence:
    """The mapper's one input, whether from a tracker, TUIO, a screen or a script."""

    sender: str
    run: str
    what: Visitor | Token

    @property
    def key(self) -> Key:
        return self.sender, self.run, self.what.id


def rarest(options: Iterable[int], taken: Iterable[int]) -> int:
    """The first of the options that fewest others have."""
    return min(options, key=Counter(taken).__getitem__)


@dataclass(eq=False)
class Part:
    id: int
    seed: int
    colour: int
    instrument: int
    octave: int
    presence: Presence
    seen: float
    since: float  # when it last began to play or to wait
    waiting: bool = True
    spot: Point = (math.inf, math.inf)
    stride: Point = (math.inf, math.inf)
    moved: float = -math.inf
    # Entropy, redundancy and pan. Kept while the visitor stands, even if the triangle is refitted.
    place: tuple[float, ...] | None = None
    walked_m: float = 0.0  # since `place` was worked out
    glide_m: float = 0.0  # still to walk
    tempo: Tempo = field(default_factory=Tempo)
    off_beat: bool = False
    cue: Gesture | None = None
    cue_count: int = 0

    def follow(self, presence: Presence, now: float, others: Sequence["Part"]) -> None:
        before, what = self.presence, presence.what
        self.presence, self.seen = presence, now
        if isinstance(what, Token):
            self.instrument = what.instrument if what.instrument >= 0 else self.instrument
            return
        at = what.x, what.y
        if now - self.moved >= SETTLE_S:
            self.stride = self.spot
        if math.dist(self.stride, at) > (
            SETTING_OFF_M if now - self.moved > RESTED_S else STRIDE_M
        ):
            self.stride, self.moved = at, now
        if now - self.moved < SETTLE_S and math.dist(self.spot, at) > STEP_M:
            self.walked_m, self.spot = math.dist(self.spot, at), at
        # Gestures from before the mapper first saw this visitor are history.
        if before.key == presence.key and isinstance(before.what, Visitor):
            new = what.gesture_count - before.what.gesture_count
            for gesture in what.gestures[-new:] if new > 0 else ():
                self._obey(gesture, others)

    def _obey(self, gesture: Gesture, others: Sequence["Part"]) -> None:
        self.cue, self.cue_count = gesture, self.cue_count + 1
        if gesture in CHANGES:
            self.tempo.change(gesture)
        elif gesture == Gesture.RESET_TEMPO:
            self.tempo = Tempo()
        elif gesture == Gesture.OFF_BEAT:
            self.off_beat = not self.off_beat
        else:
            self.stand_apart(others, skip=1)

    def stand_apart(self, others: Sequence["Part"], skip: int = 0) -> None:
        """Keep the instrument unless `skip`, or take the next that fewer playing parts have."""
        count = len(INSTRUMENTS)
        self.instrument = rarest(
            ((self.instrument + step) % count for step in range(skip, count)),
            (other.instrument for other in others if other is not self and not other.waiting),
        )

    def voice(self, layout: Layout, pir: float, now: float) -> Voice:
        what = self.presence.what
        if isinstance(what, Token):
            ratio, own = playable(Fraction(what.faster, what.slower)), self._token(what, pir)
        else:
            ratio, own = self.tempo.ratio, self._visitor(what, layout, now) | {"pir": pir}
        return Voice(
            id=self.id,
            faster=ratio.numerator,
            slower=ratio.denominator,
            instrument=self.instrument,
            colour=self.colour,
            sender=self.presence.sender,
            owner=what.id,
            **own,
        )

    def _token(self, token: Token, pir: float) -> dict[str, Any]:
        beyond = max(token.entropy + token.redundancy - 1, 0) / 2
        return {
            "kind": "token",
            "entropy": max(token.entropy - beyond, 0),
            "redundancy": max(token.redundancy - beyond, 0),
            "pir": token.pir if token.pir >= 0 else pir,
            "off_beat": token.off_beat,
            "octave": token.octave,
            "volume": token.volume,
            "pan": TOKEN_PANS[self.colour % len(TOKEN_PANS)],
            "seed": token.seed or self.seed,
            "channel": token.channel,
        }

    def _placed(self, layout: Layout) -> tuple[float, ...]:
        if self.walked_m or not self.place:
            new: tuple[float, ...] = (*layout.point(self.spot), layout.pan(self.spot))
            if self.place and self.walked_m < self.glide_m:
                share = self.walked_m / self.glide_m
                new = tuple(a + share * (b - a) for a, b in zip(self.place, new, strict=True))
            self.place, self.glide_m, self.walked_m = new, max(self.glide_m - self.walked_m, 0), 0
        return self.place

    def _visitor(self, visitor: Visitor, layout: Layout, now: float) -> dict[str, Any]:
        entropy, redundancy, pan = self._placed(layout)
        volume = WALKING if now - self.moved < SETTLE_S else STANDING
        return {
            "entropy": entropy,
            "redundancy": redundancy,
            "off_beat": self.off_beat,
            "octave": self.octave - visitor.crouching,
            "volume": 0.0 if self.seen < now else CROUCHING if visitor.crouching else volume,
            "pan": pan,
            "seed": self.seed,
            "waiting": self.waiting,
            "cue": self.cue or "",
            "cue_count": self.cue_count,
            "x": self.spot[0],
            "y": self.spot[1],
        }
