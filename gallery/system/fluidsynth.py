"""Runs FluidSynth as a service. Alone, it ends with its input and cannot feed a watchdog."""

import argparse
import os
import re
import select
import subprocess
import time
from pathlib import Path

from wiring.settings.music import Sound
from wiring.settings.watch import Watch
from wiring.supervision import Pulse

SOUND_FONT = Path("/usr/share/sounds/sf2/FluidR3_GM.sf2")
CARDS = Path("/proc/asound/cards")
ASK_S = 0.5


def alsa_device(cards: str, wanted: str) -> str | None:
    """`cards` is the kernel's list. Its ids last, while its numbers change."""
    listed = re.findall(r"^ *\d+ \[(\S+?) *\](.*\n.*)", cards, re.MULTILINE)
    # The built-in synth's names for a card go on after a comma.
    name = wanted.partition(",")[0].casefold()
    found = [card for card, about in listed if name in f"{card} {about}".casefold()]
    return f"plughw:CARD={found[0]}" if found else None


def _drivers(sound: Sound) -> list[str] | None:
    if sound.midi_system == "jack":
        return ["-a", "jack", "-m", "jack", "--connect-jack-outputs"]
    device = alsa_device(CARDS.read_text() if CARDS.exists() else "", sound.card)
    if not device:
        return None
    return [
        "-a",
        "alsa",
        "-m",
        "alsa_seq",
        "-o",
        f"audio.alsa.device={device}",
        "-z",
        "256",
        "-c",
        "4",
    ]


def _answers(synth: subprocess.Popen[bytes]) -> bool:
    """Asks FluidSynth's own shell. While it is frozen this waits, and so starves the watchdog."""
    assert synth.stdin
    assert synth.stdout
    try:
        synth.stdin.write(b"voice_count\n")
    except BrokenPipeError:
        return False
    select.select([synth.stdout], [], [])
    return bool(os.read(synth.stdout.fileno(), 4096))


def serve(watch: Watch, sound_font: Path) -> None:
    """Until it is stopped, or until FluidSynth or its card goes: the supervisor starts it again."""
    pulse = Pulse()

    def turn() -> bool:
        time.sleep(ASK_S)
        watch.refresh()
        return pulse.beat(time.monotonic())

    while not (drivers := _drivers(watch.settings.sound)):
        if not turn():
            return
    line = ["fluidsynth", *drivers, "-r", "48000", "-g", "0.6", str(sound_font)]
    with subprocess.Popen(line, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as synth:
        while _answers(synth) and turn() and _drivers(watch.settings.sound) == drivers:
            pass
        synth.kill()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path)
    parser.add_argument("--state-dir", type=Path, required=True)
    parser.add_argument("--sound-font", type=Path, default=SOUND_FONT)
    args = parser.parse_args()
    serve(Watch("fluidsynth", args.config, args.state_dir), args.sound_font)
