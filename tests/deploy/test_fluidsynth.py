import contextlib
import socket
import sys

import psutil
import pytest

from gallery.system.fluidsynth import alsa_device
from tests.jack import QUIET, SOUND_FONT, Jack
from tests.needs import program
from tests.waiting import private_config, running

CARDS = """\
 0 [PCH            ]: HDA-Intel - HDA Intel PCH
                      HDA Intel PCH at 0xf7f10000 irq 33
 1 [Device         ]: USB-Audio - USB Audio Device
                      C-Media USB Audio Device at usb-0000:00:14.0-2, full speed
"""


@pytest.mark.parametrize(
    ("wanted", "device"),
    [("", "plughw:CARD=PCH"), ("usb audio device, USB Audio", "plughw:CARD=Device"), ("x1", None)],
)
def test_the_card_is_chosen_by_name(wanted, device):
    assert alsa_device(CARDS, wanted) == device


def test_the_watchdog_is_fed_only_while_fluidsynth_answers(tmp_path):
    program("fluidsynth")
    config = private_config(tmp_path, Jack.settings())
    line = [sys.executable, "-m", "gallery.system.fluidsynth", "--sound-font", SOUND_FONT]
    with Jack() as jack, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as watchdog:
        watchdog.bind(f"\0{jack.name}")
        watchdog.settimeout(30)
        env = jack.env | {"NOTIFY_SOCKET": f"@{jack.name}"}
        arguments = ("--config", config, "--state-dir", tmp_path)
        with running(*arguments, line=line, env=env, **QUIET) as wrapper:
            assert b"READY=1" in watchdog.recv(99)
            assert b"WATCHDOG=1" in watchdog.recv(99)
            jack.port("fluidsynth", "midi")
            (synth,) = psutil.Process(wrapper.pid).children()
            synth.suspend()
            watchdog.settimeout(2)
            fed = []
            with contextlib.suppress(TimeoutError):
                while len(fed) < 10:
                    fed.append(watchdog.recv(99))
            synth.kill()
            assert len(fed) < 10
            assert wrapper.wait(30) is not None
