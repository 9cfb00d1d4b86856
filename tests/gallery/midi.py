"""Reads what a MIDI file holds, with mido and nothing of ours."""

from collections import Counter

import mido


def voices(path):
    """The pitches of each track that has any. Fails if a note is left sounding."""
    found = []
    for track in mido.MidiFile(path).tracks:
        held = Counter()
        for message in track:
            if message.type in ("note_on", "note_off"):
                on = message.type == "note_on" and message.velocity > 0
                held[message.channel, message.note] += 1 if on else -1
        assert not any(held.values())
        found.append([m.note for m in track if m.type == "note_on" and m.velocity])
    return [pitches for pitches in found if pitches]
