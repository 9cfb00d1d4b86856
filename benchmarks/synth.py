"""The built-in synth's speed with 12 voices, beside FluidSynth playing the same notes."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import random
import resource
import shutil
import subprocess
import tempfile
import time
from collections import deque
from pathlib import Path

import mido
import numpy as np

from benchmarks.table import heading, row, verdict
from generator.notes import Note
from generator.synth import write_wav
from generator.synth.live import Live
from generator.synth.samples import BLOCK, RATE
from generator.synth.tones import tone
from wiring.instruments import PROGRAMS

SECONDS = 60
TARGET = 20
FONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")


def ensemble(rate):
    chance = random.Random(1)
    return [
        Note(n / rate, 0.9 / rate, 40 + 3 * v + chance.randrange(16), 64, v, v, v / 5.5 - 1)
        for n in range(round(SECONDS * rate))
        for v in range(12)
    ]


def to_file(notes, folder):
    tone.cache_clear()
    began = time.process_time()
    write_wav(notes, folder / "ours.wav", SECONDS)
    return time.process_time() - began


def live(notes):
    """The CPU seconds of each block, starting with no tone prepared."""
    tone.cache_clear()
    synth, waiting, costs = Live(), deque(notes), []
    for now in np.arange(0, SECONDS, BLOCK / RATE).tolist():
        began = time.process_time()
        while waiting and waiting[0].start < now + 0.06:
            synth.play(waiting.popleft())
        synth.render(BLOCK, now).tobytes()
        costs.append(time.process_time() - began)
    return costs


def fluidsynth(notes, folder):
    song = mido.MidiFile(ticks_per_beat=6000)
    for voice, program in enumerate(PROGRAMS.values()):
        channel, last = voice + (voice >= 9), 0
        track = song.add_track()
        track.append(mido.Message("program_change", channel=channel, program=program))
        for note in notes[voice::12]:
            for seconds, velocity in ((note.start, note.velocity), (note.end, 0)):
                tick = round(seconds * 12_000)
                fields = {"channel": channel, "note": note.pitch, "velocity": velocity}
                track.append(mido.Message("note_on", time=tick - last, **fields))
                last = tick
    song.save(folder / "song.mid")
    line = ["fluidsynth", "-niq", "-r", str(RATE), "-F", "theirs.wav", FONT, "song.mid"]
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(line, cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began


def main():
    ours = "To WAV", "Live", "Slowest 20 ms block"
    peer = "FluidSynth to WAV", "Ours over FluidSynth"
    heading("Notes a second, each of 12 voices", *ours, *peer, f"Target: {TARGET}x")
    with tempfile.TemporaryDirectory() as name:
        for rate in (0.5, 2, 4, 12):
            notes = ensemble(rate)
            ours, costs = SECONDS / to_file(notes, Path(name)), live(notes)
            playing = SECONDS / sum(costs)
            peer = "not installed", "-"
            if shutil.which("fluidsynth") and FONT.exists():
                theirs = SECONDS / fluidsynth(notes, Path(name))
                peer = f"{theirs:.0f}x", f"{ours / theirs:.1f}"
            speeds = f"{ours:.0f}x", f"{playing:.0f}x", f"{1000 * max(costs):.1f} ms"
            row(rate, *speeds, *peer, verdict(min(ours, playing) >= TARGET))


if __name__ == "__main__":
    main()
