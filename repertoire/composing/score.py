"""A melody and its chords as a standard MIDI file."""

import io
from collections.abc import Iterable, Sequence
from fractions import Fraction

import mido

from repertoire.composing.chords import Held
from repertoire.listener.corpus import Corpus
from repertoire.tune import Tune

TICKS = 480
# By accent.
VELOCITIES = (74, 80, 86, 92)
CHORD_VELOCITY = 52
LOWEST_BASS, LOWEST_CHORD = 36, 48

Note = tuple[float, float, int, int]


def midi_bytes(tune: Tune, chords: Sequence[Held], tempo: int) -> bytes:
    """`tempo` is in quarter notes a minute."""
    song = mido.MidiFile(ticks_per_beat=TICKS)
    beats = Fraction(round(min(max(tune.bar * 4, 1), 255)), 4)
    key = tune.key.split()[0] + "m" * tune.minor
    song.add_track().extend(
        [
            mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(tempo)),
            mido.MetaMessage("key_signature", key=key),
            mido.MetaMessage(
                "time_signature", numerator=beats.numerator, denominator=4 * beats.denominator
            ),
        ]
    )
    velocities = [VELOCITIES[accent] for accent in Corpus.of([tune]).accents]
    melody = zip(tune.onsets, tune.durations, tune.pitches.tolist(), velocities, strict=True)
    song.add_track("Melody").extend(_messages(melody, 0))
    if chords:
        song.add_track("Chords").extend(_messages(_voiced(chords, tune.tonic), 1))
    file = io.BytesIO()
    song.save(file=file)
    return file.getvalue()


def _voiced(chords: Sequence[Held], tonic: int) -> Iterable[Note]:
    """A bass note, and the chord within one octave, so that its notes move little."""
    for onset, duration, degree in chords:
        tones = [(tonic + tone) % 12 for tone in degree.pitch_classes]
        for pitch in (LOWEST_BASS + tones[0], *(LOWEST_CHORD + tone for tone in tones)):
            yield onset, duration, pitch, CHORD_VELOCITY


def _messages(notes: Iterable[Note], channel: int) -> Iterable[mido.Message]:
    events = []
    for onset, duration, pitch, velocity in notes:
        start = round(onset * TICKS)
        end = max(round((onset + duration) * TICKS), start + 1)
        events += [(start, velocity, pitch), (end, 0, pitch)]
    now = 0
    for tick, velocity, pitch in sorted(events):
        kind = "note_on" if velocity else "note_off"
        yield mido.Message(kind, channel=channel, note=pitch, velocity=velocity, time=tick - now)
        now = tick
