"""The built-in synth as an output. Knows nothing of samples.

The sound is made in a child process. There a card's driver can hang, crash or chatter without
harm, and no work in the generator can make the sound stutter.
"""

import json
import os
import selectors
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from generator.notes import Note
from generator.synth import link

STARTING_S = 15.0  # a machine that is booting can be this slow
FROZEN_S = 3.5
RESTART_S = 0.5


class Speaker:
    """Plays on the card with `card` in its name, or on the default card."""

    def __init__(self, card: str = "") -> None:
        self._report = link.Report(card=None, trouble=None)
        self._closed = threading.Event()
        self._player: subprocess.Popen[bytes] | None = None
        notes, pipe = os.pipe()
        os.set_blocking(pipe, False)
        self._pipe = os.fdopen(pipe, "wb", buffering=0)
        self._keeper = threading.Thread(
            target=self._keep_playing, args=(card, notes), name="speaker", daemon=True
        )
        self._keeper.start()

    @property
    def name(self) -> str:
        card = self._report["card"]
        return f"the built-in synth on {card}" if card else "the built-in synth"

    @property
    def trouble(self) -> str | None:
        return self._report["trouble"]

    def play(self, notes: Sequence[Note]) -> None:
        for note in notes:
            self._send(link.pack(note))

    def silence(self) -> None:
        self._send(link.SILENCE)

    def close(self) -> None:
        self._closed.set()
        self._pipe.close()  # the player fades out and ends
        self._keeper.join(0.3)
        if self._player:
            self._player.kill()
        self._keeper.join(1)

    def _send(self, record: bytes) -> None:
        if not self._closed.is_set():
            self._pipe.write(record)  # dropped if the pipe is full, when it would be late anyway

    def _keep_playing(self, card: str, notes: int) -> None:
        while not self._closed.is_set():
            try:
                self._player = _start("player", card, stdin=notes)
            except OSError as error:
                trouble = f"The synth cannot start: {error.strerror}. Restart the computer."
                self._report = link.Report(card=None, trouble=trouble)
            else:
                with self._player as player:
                    self._follow(player)
                    player.kill()
                if player.returncode and not self._closed.is_set():
                    self._report = link.Report(card=None, trouble=link.STOPPED)
            self._closed.wait(RESTART_S)
        os.close(notes)

    def _follow(self, player: subprocess.Popen[bytes]) -> None:
        """Take the player's reports until it ends or freezes."""
        assert player.stdout
        patience = STARTING_S
        with selectors.DefaultSelector() as selector:
            selector.register(player.stdout, selectors.EVENT_READ)
            while selector.select(patience) and (line := player.stdout.readline()):
                with suppress(ValueError):  # a blank line, or a driver's chatter
                    self._report = json.loads(line)
                patience = FROZEN_S
        with suppress(subprocess.TimeoutExpired):
            player.wait(0.1)


def sound_cards() -> list[str]:
    """The names to choose a card by. Empty if there is none, or if the sound system hangs."""
    with _start("cards", stdin=subprocess.DEVNULL) as lister:
        try:
            return list(json.loads(lister.communicate(timeout=STARTING_S)[0].splitlines()[-1]))
        except (subprocess.TimeoutExpired, IndexError, ValueError):
            lister.kill()
            return []


def _start(module: str, *arguments: str, stdin: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"generator.synth.{module}", *arguments],
        bufsize=0,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"JACK_NO_START_SERVER": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
