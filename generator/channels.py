"""Gives voices their MIDI channels, counted from 0. Knows nothing of notes."""

from collections.abc import Collection

from wiring.messages import Voice

DRUMS = 9
PITCHED = tuple(channel for channel in range(16) if channel != DRUMS)


def _fixed(voice: Voice) -> int | None:
    return voice.channel - 1 if voice.channel - 1 in PITCHED else None


class Channels:
    """A channel each while they last; after that, voices of one instrument share."""

    def __init__(self) -> None:
        self.of: dict[int, int] = {}
        # The longest unused comes first, so that a newcomer does not move an echo's pan.
        self._queue = list(PITCHED)

    def allot(self, voices: Collection[Voice]) -> None:
        before, self.of = self.of, {}
        users: dict[int, list[Voice]] = {channel: [] for channel in self._queue}

        def give(voice: Voice, channel: int) -> None:
            self.of[voice.id] = channel
            users[channel].append(voice)

        def drawbacks(voice: Voice, channel: int) -> tuple[bool, bool, bool, int, bool]:
            others = users[channel]
            return (
                bool(others),
                any(_fixed(other) is not None for other in others),
                any(other.instrument != voice.instrument for other in others),
                len(others),
                channel != before.get(voice.id),
            )

        for voice in voices:
            if (fixed := _fixed(voice)) is not None:
                give(voice, fixed)
        for voice in voices:
            if voice.id not in self.of and voice.id in before and not users[before[voice.id]]:
                give(voice, before[voice.id])
        for voice in voices:
            if voice.id not in self.of:
                give(voice, min(users, key=lambda channel: drawbacks(voice, channel)))
        self._queue.sort(key=lambda channel: bool(users[channel]))

    @property
    def spare(self) -> int:
        """For a sound that belongs to no voice."""
        return self._queue[0]
