"""Keeps a process alive for native code that can hang or crash. Knows nothing of notes.

Orders go to its standard input, whose end tells it to stop. It reports in lines of JSON, and is
replaced when those stop coming. Only `close` and `ask` wait for it.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

Report = dict[str, Any]

STARTING_S = 15.0  # a machine that is booting can be this slow
RESTART_S = 0.5
# For the exit status of one that is ending; short enough to delay no note.
ENDING_S = 0.03


def _start(line: Sequence[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *line],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA and JACK chatter at every try
        env=os.environ | {"JACK_NO_START_SERVER": "1", "OPENBLAS_NUM_THREADS": "1"},
        # Linux shares the cores out by session, so without real-time priority it still wakes soon.
        start_new_session=True,
    )


def ask(line: Sequence[str], otherwise: Any) -> Any:
    """The JSON that a module prints last, or `otherwise` if it hangs or crashes."""
    with _start(line) as process:
        try:
            return json.loads(process.communicate(timeout=STARTING_S)[0].splitlines()[-1])
        except (subprocess.TimeoutExpired, IndexError, ValueError):
            process.kill()
            return otherwise


class Child:
    """`line` is a module and its arguments. `stopped` is the trouble to report when it fails."""

    def __init__(self, line: Sequence[str], frozen_s: float, stopped: str) -> None:
        self.report: Report = {}
        #: The first order that each new process gets.
        self.greeting = b""
        self._line, self._frozen_s, self._stopped = line, frozen_s, stopped
        self._process: subprocess.Popen[bytes] | None = None
        self._unread = b""
        self._deadline = 0.0  # for its next report, or with no process for the restart
        self._begin(time.monotonic())

    def send(self, order: bytes) -> None:
        if self._process and self._process.stdin:
            # An order this short goes whole or not at all, and with a full pipe it would be late.
            with suppress(BrokenPipeError):
                self._process.stdin.write(order)

    def tend(self) -> list[Report]:
        """Call often. Gives the reports that are new."""
        now = time.monotonic()
        if self._process and self._process.stdout:
            if more := self._process.stdout.read(2**16):
                self._deadline = now + self._frozen_s
                return self._take(more)
            if more == b"" or now > self._deadline:
                if self.close(0 if more is None else ENDING_S):
                    self.report = {"trouble": self._stopped}
                self._deadline = now + RESTART_S
        elif now > self._deadline:
            self._begin(now)
        return []

    def close(self, patience_s: float) -> bool:
        """True unless it had ended of its own accord."""
        process, self._process, self._deadline = self._process, None, float("inf")
        if not (process and process.stdin and process.stdout):
            return False
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(patience_s)
        process.kill()
        # Stuck in a USB call, even a killed process can linger.
        with suppress(subprocess.TimeoutExpired):
            process.wait(ENDING_S)
        process.stdout.close()
        return process.returncode != 0

    def _begin(self, now: float) -> None:
        try:
            self._process = _start(self._line)
        except OSError as error:
            trouble = f"The sound cannot start: {error.strerror}. Restart the computer."
            self.report, self._deadline = {"trouble": trouble}, now + RESTART_S
            return
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            os.set_blocking(pipe.fileno(), False)
        self._deadline, self._unread = now + STARTING_S, b""
        self.send(self.greeting)

    def _take(self, more: bytes) -> list[Report]:
        *lines, self._unread = (self._unread + more).split(b"\n")
        reports = []
        for line in lines:
            with suppress(ValueError, TypeError):  # a blank line, or a library's chatter
                self.report = dict(json.loads(line))
                reports.append(self.report)
        return reports
