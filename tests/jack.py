"""A private JACK server with no sound card, and real programs to plug into it.

    with Jack() as jack, jack.fluidsynth(), jack.capture(path):
        with running("generator", "--config", config, env=jack.env): ...  # config: jack.settings()
    samples, rate = read_wav(path)

The server misses cycles on a busy machine, so assert what was played and not exactly when.
"""

import contextlib
import fcntl
import gc
import os
import re
import signal
import subprocess
import tempfile
import weakref
from pathlib import Path

import mido
import numpy as np
import pytest

from tests.needs import program
from tests.waiting import running, until

SOUND_FONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")
RATE = 48000
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def _free_name():
    """JACK has room for eight servers, and a killed one's place is freed only by its own name."""
    for number in range(4):
        name = f"triangle-tests-{os.getuid()}-{number}"
        claim = os.open(Path(tempfile.gettempdir(), f"{name}.lock"), os.O_CREAT | os.O_RDWR)
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(claim)
        else:
            return name, claim
    gc.collect()  # a finished test may still hold one
    return None


class Jack:
    def __init__(self):
        pytest.importorskip("rtmidi", reason="needs python-rtmidi, the midi extra")
        self.name, claim = until(_free_name, 120)
        weakref.finalize(self, os.close, claim)
        self.env = os.environ | {
            "JACK_DEFAULT_SERVER": self.name,
            "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1",
        }
        self._held = contextlib.ExitStack()

    def __enter__(self):
        """Start the server. It may be started again after it was left."""
        with contextlib.ExitStack() as held:
            options = ["-R", "-S", "-n", self.name, "-d", "dummy", "-r", RATE, "-p", 512]
            # With SIGPIPE ignored, as in Python, a client that dies cannot take the server along.
            server = self._run("jackd", *options, restore_signals=False, **QUIET)
            self.server = held.enter_context(server)
            until(self.ports)
            self._held = held.pop_all()
        return self

    def __exit__(self, *_):
        self._held.close()
        for left in Path("/dev/shm").glob(f"jack*{self.name}_*"):  # by clients that were killed
            left.unlink(missing_ok=True)

    @staticmethod
    def settings(port="fluidsynth"):
        """TOML that sends the generator's notes to a port here. It ends inside [sound]."""
        return f'[sound]\nmidi_system = "jack"\nmidi_port = "{port}"\n'

    def ports(self):
        return self._ask("jack_lsp").stdout.splitlines()

    def port(self, *words):
        """Wait for a port with all these words in its name."""
        return until(lambda: [p for p in self.ports() if all(word in p for word in words)])[0]

    def connect(self, source, sink):
        until(lambda: self._ask("jack_connect", source, sink).returncode == 0)

    def connected(self, port):
        return len(self._ask("jack_lsp", "-c", port).stdout.splitlines()) > 1

    @contextlib.contextmanager
    def fluidsynth(self):
        """Dry, so that a note's pitch is gone when it ends."""
        if not SOUND_FONT.exists():
            pytest.skip("needs the sound font in timgm6mb-soundfont")
        options = ["-a", "jack", "-m", "jack", "-r", RATE, "-R", 0, "-C", 0, "-g", 1, SOUND_FONT]
        # It ends when its standard input does.
        with self._run("fluidsynth", *options, stdin=subprocess.PIPE, **QUIET) as synth:
            self.port("fluidsynth", "midi")
            self.port("fluidsynth", "right")
            yield synth

    @contextlib.contextmanager
    def capture(self, path):
        """Record FluidSynth to a WAV file for the length of a `with` block."""
        sides = [self.port("fluidsynth", side) for side in ("left", "right")]
        options = ["-f", path, "-d", 600, "-b", 16, "-B", 2**20, *sides]
        with self._run("jack_rec", *options, **QUIET):
            until(lambda: path.exists() and path.stat().st_size > 1000)
            yield

    @contextlib.contextmanager
    def monitor(self, name="monitor"):
        """A MIDI input port. Gives a function for the messages so far, timed in seconds."""
        line = [program("stdbuf"), "-oL", program("jack_midi_dump"), "-a", name]
        with tempfile.TemporaryDirectory() as folder:
            dump = Path(folder, "dump")
            with (
                dump.open("w") as file,
                running(line=line, env=self.env, stdout=file, stderr=subprocess.DEVNULL) as dumper,
            ):
                try:
                    self.port(name)
                    yield lambda: _messages(dump.read_text())
                finally:
                    dumper.send_signal(signal.SIGINT)

    def _run(self, name, *arguments, **options):
        return running(*arguments, line=[program(name)], env=self.env, **options)

    def _ask(self, name, *arguments):
        line = [program(name), *arguments]
        return subprocess.run(line, env=self.env, capture_output=True, text=True, timeout=60)


def _messages(dump):
    return [
        mido.Message.from_hex(data.strip(), time=int(frame) / RATE)
        for frame, data in re.findall(r"^ *(\d+):((?: [0-9a-f]{2}\b)+).*\n", dump, re.MULTILINE)
    ]


def read_wav(path):
    """What `capture` recorded, as frames of left and right from -1 to 1, and the rate."""
    # The recorder was stopped before it wrote the length into the header.
    data = path.read_bytes().partition(b"data")[2][4:]
    return np.frombuffer(data[: len(data) // 4 * 4], "<i2").reshape(-1, 2) / 2**15, RATE


def strength(samples, pitch):
    """The amplitude of the strongest partial within a quarter tone of a MIDI pitch."""
    mono = samples.mean(axis=1) * np.hanning(len(samples))
    spectrum = np.abs(np.fft.rfft(mono, 2**16 if len(mono) < 2**16 else None)) * 4 / len(mono)
    hertz = np.linspace(0, RATE / 2, len(spectrum))
    centre = 440 * 2 ** ((pitch - 69) / 12)
    return spectrum[(hertz > centre / 2 ** (1 / 24)) & (hertz < centre * 2 ** (1 / 24))].max()
