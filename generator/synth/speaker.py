"""The built-in synth as an output. Knows nothing of samples.

The sound is made in a child process. There a card's driver can hang, crash or chatter without
harm, and no work in the generator can make the sound stutter.
"""

from collections.abc import Sequence

from generator.child import Child, ask
from generator.notes import Note
from generator.synth import link

FROZEN_S = 3.5
FADING_S = 0.3


class Speaker:
    """Plays on the card with `card` in its name, or on the default card."""

    def __init__(self, card: str = "") -> None:
        self._player = Child(["generator.synth.player", card], FROZEN_S, link.STOPPED)

    @property
    def name(self) -> str:
        card = self._player.report.get("card")
        return f"the built-in synth on {card}" if card else "the built-in synth"

    @property
    def trouble(self) -> str | None:
        return self._player.report.get("trouble")

    def play(self, notes: Sequence[Note]) -> None:
        self._player.tend()
        for note in notes:
            self._player.send(link.pack(note))

    def silence(self) -> None:
        self._player.send(link.SILENCE)

    def close(self) -> None:
        self._player.close(FADING_S)


def sound_cards() -> list[str]:
    """The names to choose a card by. Empty if there is none, or if the sound system hangs."""
    return list(ask(["generator.synth.cards"], []))
