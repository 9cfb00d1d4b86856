"""Checks the set-up, and says in plain words what to do. Changes nothing."""

import contextlib
import ctypes.util
import importlib.util
import json
import os
import pwd
import shutil
import socket
import stat
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from gallery.console import pairing
from gallery.console.diagnosis import PLAUSIBLE_YEARS
from gallery.console.wording import Wording
from gallery.system import layout
from generator.midi.ports import survey
from generator.styled.shelf import Shelf
from generator.synth.speaker import sound_cards
from tracker.core import Tracker
from tracker.shell.keeper import ROOM
from tracker.sources import camera_in, open_source, usb
from wiring.files import claimed
from wiring.link import listen
from wiring.problem import Problem
from wiring.service import HEARS
from wiring.settings import Settings, layers
from wiring.settings.watch import last_good

LEAST_FREE_BYTES = 500 * 10**6
LIBRARIES = {"kinect": ("freenect", "libfreenect0.5"), "openni": ("OpenNI2", "libopenni2-0")}


@dataclass(frozen=True)
class Finding:
    topic: str
    well: bool
    sentence: str


def may_use(node: os.stat_result, user: str) -> bool:
    """By the file's group, since a service gets none of the rights of whoever is logged in."""
    groups = os.getgrouplist(user, pwd.getpwnam(user).pw_gid)
    both = stat.S_IRGRP | stat.S_IWGRP if node.st_gid in groups else stat.S_IROTH | stat.S_IWOTH
    return node.st_mode & both == both


@dataclass
class Doctor:
    """Each check says how things are, or raises Problem with what to do."""

    config: Path | None
    state: Path
    devices: Path = usb.DEVICES
    nodes: Path = Path("/dev/bus/usb")
    now: Callable[[], datetime] = datetime.now

    def __post_init__(self) -> None:
        self._settings = Settings()

    def findings(self) -> Iterator[Finding]:
        checks = {
            "Settings": self.settings,
            "Camera": self.camera,
            "USB rights": self.rights,
            "Libraries": self.libraries,
            "Calibration": self.calibration,
            "MIDI": self.midi,
            "Sound": self.sound,
            "Ports": self.ports,
            "Disk": self.disk,
            "Clock": self.clock,
            "Running": self.health,
        }
        for topic, check in checks.items():
            try:
                yield Finding(topic, True, check())
            except Problem as problem:
                yield Finding(topic, False, str(problem))
            except OSError as error:
                again = " Run this with sudo." * isinstance(error, PermissionError)
                yield Finding(topic, False, f"{error.filename}: {error.strerror}.{again}")

    @property
    def _driver(self) -> str | None:
        source = self._settings.camera.source
        return camera_in(source) if source else usb.plugged_in(self.devices)

    @cached_property
    def _running(self) -> bool:
        return any(claimed(self.state, role) for role in HEARS)

    def settings(self) -> str:
        # The other checks go by what is playing, even when the file has a mistake.
        with contextlib.suppress(Problem, OSError):
            self._settings = layers.check(layers.read_stored(last_good(self.state, "console")))
        self._settings = layers.load(self.config)
        self._settings = layers.load(self.config, self.state)
        (wording := Wording()).refresh(self._settings.console.wording)
        if wording.faults:
            raise Problem(wording.faults[0].sentence)
        Shelf(self.config, self.state).load(self._settings.music.style)
        return f"{self.config} is in order." if self.config else "The defaults are in use."

    def camera(self) -> str:
        source = self._settings.camera.source
        if source == "none":
            return "None is wanted."
        if source and not self._driver:
            with open_source(source):
                return f"Not a camera but {source}, which opens."
        for model, _ in usb.attached(self.devices):
            if model.source == self._driver:
                return f"Found: {model.name}."
        raise Problem(
            usb.why_no_camera(self.devices)
            or f"The camera that is plugged in is no {source}. Change camera.source."
        )

    def rights(self) -> str:
        folders = [at for model, at in usb.attached(self.devices) if model.source == self._driver]
        if not folders:
            return "There is no camera to check."
        bus, device = (int((folders[0] / name).read_text()) for name in ("busnum", "devnum"))
        node = self.nodes / f"{bus:03}" / f"{device:03}"
        as_service = self.state == layout.STATE
        if may_use(node.stat(), layout.USER) if as_service else os.access(node, os.R_OK | os.W_OK):
            return "The camera may be opened."
        raise Problem(
            f"{node} may not be opened. Run the installer, which adds the udev rules, "
            "then unplug the camera and plug it in again."
        )

    def libraries(self) -> str:
        missing = {
            driver: f"sudo apt install {package}"
            for driver, (library, package) in LIBRARIES.items()
            if not ctypes.util.find_library(library)
        }
        if not importlib.util.find_spec("pyrealsense2"):
            missing["realsense"] = 'pip install ".[realsense]"'
        if self._driver in missing:
            raise Problem(f"This camera's library is missing. Run: {missing[self._driver]}")
        found = [driver for driver in (*LIBRARIES, "realsense") if driver not in missing]
        return f"Present for: {', '.join(found)}." if found else "None, and none is needed yet."

    def calibration(self) -> str:
        path = self.state / ROOM
        if not path.exists():
            return "None is stored yet. A camera finds the floor by itself."
        try:
            Tracker(path.read_bytes())
        except Problem as problem:
            raise Problem(f"{problem} Recalibrate in the console, and check the tape.") from None
        return "A stored calibration opens."

    def midi(self) -> str:
        sound = self._settings.sound
        report = survey(sound)
        if not sound.midi_port:
            return f"Not in use. Ports on offer: {', '.join(report['offered']) or 'none'}."
        if report["trouble"]:
            raise Problem(report["trouble"])
        return f'There is a port with "{sound.midi_port}" in its name.'

    def sound(self) -> str:
        sound = self._settings.sound
        if sound.mute or not sound.volume:
            raise Problem("It is muted, or its volume is zero. Turn it up in the console.")
        if sound.midi_port or sound.virtual_port:
            return "Notes go out as MIDI."
        cards = sound_cards()
        if not cards:
            raise Problem("No sound card was found. Plug one in, or choose a MIDI port.")
        if not any(sound.card.casefold() in card.casefold() for card in cards):
            raise Problem(
                f'No card is called "{sound.card}". Set sound.card from: {"; ".join(cards)}'
            )
        return f"Cards: {'; '.join(cards)}."

    def ports(self) -> str:
        if self._running:
            return "They are held by the copy that is running."
        for link in HEARS:
            listen(getattr(self._settings.network, link)).close()
        console = self._settings.console
        try:
            socket.create_server((console.host, console.port)).close()
        except OSError:
            raise Problem(
                f"The console cannot use {console.host}, port {console.port}. "
                "Stop the program that has it, or change them under [console]."
            ) from None
        return "They are free."

    def disk(self) -> str:
        folder = next(at for at in (self.state, *self.state.absolute().parents) if at.exists())
        free = shutil.disk_usage(folder).free
        if free < LEAST_FREE_BYTES:
            raise Problem(f"Only {free // 10**6} MB is free. Delete from {self.state}/recordings.")
        if not os.access(folder, os.W_OK):
            raise Problem(f"{folder} cannot be written to. Use sudo, or another --state-dir.")
        return f"{free / 10**9:.0f} GB is free."

    def clock(self) -> str:
        now = self.now().astimezone()
        said = f"{now:%A} {now.day} {now:%B %Y, %H:%M} ({now:%Z})"
        if now.year not in PLAUSIBLE_YEARS:
            raise Problem(
                f"The clock is not set: it says {said}. Run: sudo timedatectl set-ntp true"
            )
        return f"It is {said}. If not, opening hours will be wrong."

    def health(self) -> str:
        if not self._running:
            if self.state == layout.STATE:
                raise Problem(f"It is stopped. Run: sudo systemctl restart {layout.TARGET}")
            return "Not now."
        console = self._settings.console
        installed = self.state == layout.STATE
        home = pairing.address(pairing.LOOPBACK[0] if installed else console.host, console.port)
        address = f"{home}health"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(address, timeout=5) as answer:
                return f"{json.load(answer)['sentence']} The console is at {home}curator"
        except urllib.error.HTTPError as error:
            faults = json.load(error)["faults"] if error.code == 503 else []
            raise Problem(" ".join(fault["sentence"] for fault in faults) or error) from None
        except OSError:
            if not installed:
                return "Yes, on the port that it printed."
            raise Problem(
                f"No answer at {address}. Switch off and on again. If that does not help, "
                f"this says why: journalctl -e -u {layout.unit('console').name}"
            ) from None
