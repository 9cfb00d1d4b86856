"""Finds and opens sound cards through miniaudio. Run as a program, it lists them.

Only child processes import this: the native libraries write to standard error, and can hang.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import miniaudio
from miniaudio import Backend, MiniaudioError

from generator.synth.samples import BLOCK, RATE

# In miniaudio's own order, which puts a desktop's sound server before the bare card.
BACKENDS = [
    backend
    for backend in Backend
    if backend in miniaudio.get_enabled_backends() - {Backend.NULL, Backend.CUSTOM}
]
# What ALSA and PulseAudio offer when there is no card.
NOWHERE = ("Discard all samples", "Dummy Output")


class _Devices(miniaudio.Devices):  # type: ignore[misc]
    def _get_info(self, *_: object) -> dict[str, object]:
        """Asking for a card's formats opens it, and one busy card would fail the whole list."""
        return {}


def cards(wanted: str | None = None) -> Iterator[tuple[str, Backend, Any]]:
    """Name, backend and id of each card with `wanted` in its name. "" is the default cards."""
    for backend in BACKENDS:
        try:
            devices = _Devices([backend])
            listed = devices.get_playbacks()
        except MiniaudioError:
            continue
        real = [card for card in listed if not card["name"].startswith(NOWHERE)]
        if real and wanted == "":
            yield f"the default card ({devices.backend})", backend, None
            continue
        for card in real:
            name = f"{' '.join(card['name'].split())} ({devices.backend})"
            if (wanted or "").casefold() in name.casefold():
                yield name, backend, card["id"]


def open_card(wanted: str) -> tuple[str, Any] | None:
    """The name and device of the first such card that opens."""
    for name, backend, identity in cards(wanted):
        with suppress(MiniaudioError):
            return name, miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                sample_rate=RATE,
                buffersize_msec=1000 * BLOCK // RATE,
                device_id=identity,
                backends=[backend],
                app_name="melody-triangle",
            )
    return None


def names(wanted: str | None = None) -> list[str]:
    return list(dict.fromkeys(name for name, _, _ in cards(wanted)))


if __name__ == "__main__":
    print(json.dumps(names()))
