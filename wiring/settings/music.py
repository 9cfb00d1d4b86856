"""Settings for what is played and where it sounds."""

from typing import Annotated, Literal

from pydantic import Field

from wiring.settings.section import Section, setting

Scale = Literal[
    "pentatonic", "minor pentatonic", "major", "dorian", "phrygian", "lydian", "mixolydian",
    "minor", "locrian", "harmonic minor", "chromatic", "own", "percussion",
]  # fmt: skip
Key = Literal[
    "C", "C#", "Db", "D", "D#", "Eb", "E", "F", "F#", "Gb", "G", "G#", "Ab", "A", "A#", "Bb", "B"
]  # fmt: skip
Steps = Annotated[
    tuple[Annotated[int, Field(ge=0, le=11)], ...], Field(min_length=2, max_length=12)
]


class Music(Section):
    """What all voices share."""

    tempo: float = setting(96.0, "A voice starts at two notes a beat", 30, 240, "beats a minute")
    style: str = setting(
        "", 'The name of a style, such as "folk", or its file; empty for the plain triangle'
    )
    scale: Scale = setting("pentatonic", "The notes that symbols stand for")
    key: Key = setting("C", "The first note of the scale")
    own_scale: Steps = setting(
        (0, 2, 3, 7, 8), 'The scale called "own", from 0 to 11 above the key', unit="semitones"
    )
    symbols: int = setting(8, "How many different notes a voice has", 2, 16)
    rest: bool = setting(False, "Make one symbol a rest")
    pir: float = setting(1.0, "Predictive information rate, from the least to the most", 0, 1)
    chains: Literal["solved", "random"] = setting(
        "solved", "Solve for each chain, or take the nearest of 5,000 random ones as the paper did"
    )
    voices: int = setting(12, "Visitors who sound at once; more than this take turns", 1, 15)
    turn: float = setting(20.0, "How long a turn lasts while others wait", 2, 600, "seconds")
    cues: bool = setting(True, "Answer each gesture with a short sound")
    invitation: float = setting(
        0.0, "Time between quiet invitations in an empty room; 0 for none", 0, 3600, "seconds"
    )
    seed: int = setting(1, "The same seed and visitors give the same music", 0, 2**31 - 1)


class Styling(Section):
    """What follows the style, once music.style names one."""

    melody: bool = setting(True, "Take notes and loops from the style's tunes")
    rhythm: bool = setting(True, "Vary the lengths of notes, as predictably as their pitches")
    dynamics: bool = setting(True, "Vary the loudness of notes, as predictably as their pitches")
    harmony: bool = setting(True, "Share slow chords, and close with a cadence when all have left")
    form: bool = setting(True, "Repeat and answer the phrase of someone who stays (AABB)")


class Sound(Section):
    """Where notes go."""

    volume: float = setting(0.8, "Overall loudness", 0, 1)
    mute: bool = setting(False, "Play nothing")
    card: str = setting("", "Part of the name of the built-in synth's card; empty for the default")
    midi_port: str = setting("", "Part of the name of a MIDI port; empty for the built-in synth")
    midi_system: Literal["default", "jack"] = setting("default", "Where MIDI ports are looked for")
    virtual_port: bool = setting(False, 'Offer a MIDI port called "Melody Triangle" to a DAW')
    send_program: bool = setting(True, "Send program changes")
    send_pan: bool = setting(True, "Send pan messages")
    send_volume: bool = setting(True, "Send volume messages")
    clock: Literal["off", "send", "follow"] = setting("off", "MIDI clock")
    clock_port: str = setting(
        "", "Part of the name of the MIDI port whose clock is followed; empty for a virtual one"
    )
