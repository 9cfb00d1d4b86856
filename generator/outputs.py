"""Sends notes where the settings say: to MIDI ports, or else to the built-in synth."""

from collections.abc import Sequence

from generator.midi.ports import Ports, switches, wanted
from generator.notes import Note, Output
from generator.synth.speaker import Speaker
from wiring.messages import Fault
from wiring.settings.music import Sound


def _card(sound: Sound) -> str | None:
    """None when notes leave as MIDI."""
    return None if sound.midi_port or sound.virtual_port else sound.card


class Outputs:
    def __init__(self, sound: Sound) -> None:
        self._sound = sound
        self.ports = Ports(sound)
        self._speaker = None if _card(sound) is None else Speaker(sound.card)

    @property
    def chosen(self) -> Output:
        return self._speaker or self.ports

    def configure(self, sound: Sound) -> None:
        before, self._sound = self._sound, sound
        if wanted(sound) != self.ports.wanted:
            self.ports.close()
            self.ports = Ports(sound)
        self.ports.switch(switches(sound))
        if _card(sound) != _card(before):
            if self._speaker:
                self._speaker.close()
            self._speaker = None if _card(sound) is None else Speaker(sound.card)

    def play(self, notes: Sequence[Note]) -> None:
        self.chosen.play(notes)
        if self._speaker:
            self.ports.play([])  # it still lists the ports, and may hear a clock

    def faults(self) -> list[Fault]:
        troubles = {
            "no_sound": self.chosen.trouble,
            "no_clock": self.ports.clock_trouble,
        }
        return [Fault(code=code, sentence=why[:600]) for code, why in troubles.items() if why]

    def close(self) -> None:
        self.ports.close()
        if self._speaker:
            self._speaker.close()
