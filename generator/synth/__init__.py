"""The built-in synth: notes in, samples out, to a file or (in `speaker`) to a sound card."""

from generator.synth.drums import KIT
from generator.synth.wav import write_wav

__all__ = ["KIT", "write_wav"]
