"""Where an installed system keeps things, and the files that it is made of. Writes nothing."""

from collections.abc import Collection
from importlib.resources import files
from pathlib import Path
from string import Template

from tracker.sources.usb import MODELS

HOME = Path("/opt/melody-triangle")
CURRENT = HOME / "current"
PROGRAM = CURRENT / "bin/melody-triangle"
COMMAND = Path("/usr/local/bin/melody-triangle")
CONFIG = Path("/etc/melody-triangle/settings.toml")
STATE = Path("/var/lib/melody-triangle")
UNITS = Path("/etc/systemd/system")
TARGET = "melody-triangle.target"
BOOT = "multi-user.target"
USER = "melody-triangle"

PROCESSES = ("tracker", "mapper", "generator", "console")
UNIT_PIECES = {
    "tracker": ("common", "tracker"),
    "mapper": ("common", "mapper"),
    "generator": ("common", "generator", "sound"),
    "console": ("common", "console"),
    "fluidsynth": ("common", "fluidsynth", "sound"),
    "kiosk": ("kiosk",),
}
PACKAGES = (
    "alsa-utils", "ca-certificates", "libfreenect0.5", "libopenni2-0", "libusb-1.0-0",
    "python3-venv", "udev",
)  # fmt: skip
OPTIONS = {
    "fluidsynth": ("fluidsynth", "fluid-soundfont-gm"),
    "kiosk": ("cage", "chromium", "curl", "fonts-dejavu-core", "kbd", "libpam-systemd", "xwayland"),
}
# python-rtmidi has no wheel for Python 3.13, so there it is compiled.
RTMIDI_BUILD = ("g++", "libasound2-dev", "pkg-config", "python3-dev")


def unit(name: str) -> Path:
    return UNITS / f"melody-triangle-{name}.service"


def _unit_text(pieces: Collection[str], **values: str) -> str:
    units = files("deploy") / "units"
    text = "".join((units / f"{piece}.ini").read_text() for piece in pieces)
    return Template(text).substitute(values)


def _udev_rules() -> str:
    rules = [
        f'SUBSYSTEM=="usb", ATTR{{idVendor}}=="{model.vendor}", ATTR{{idProduct}}=="{product}", '
        'GROUP="video", MODE="0660", TAG+="uaccess", ATTR{power/control}="on"\n'
        for model in MODELS
        for product in model.products
    ]
    return "# Depth cameras: open to the video group, and never put to sleep.\n" + "".join(rules)


def system_files(options: Collection[str], console_port: int) -> dict[Path, str]:
    """Every file that the installer owns, and so may replace or remove."""
    values = {
        "program": str(PROGRAM),
        "python": str(PROGRAM.with_name("python")),
        "state": str(STATE),
        "places": f"--config {CONFIG} --state-dir {STATE}",
        "page": f"http://127.0.0.1:{console_port}/projection",
    }
    users = f'u {USER} - "Melody Triangle" {STATE}\nm {USER} audio\nm {USER} video\n'
    if "kiosk" in options:
        users += 'u melody-kiosk - "Melody Triangle projection" /run/melody-kiosk\n'
    return {
        **{
            unit(name): _unit_text(UNIT_PIECES[name], name=name, **values)
            for name in (*PROCESSES, *options)
        },
        UNITS / TARGET: _unit_text(["target"]),
        Path("/etc/sysusers.d/melody-triangle.conf"): users,
        Path("/etc/udev/rules.d/70-melody-triangle.rules"): _udev_rules(),
        Path("/etc/modprobe.d/melody-triangle.conf"): (
            "# This driver would take the Kinect as a webcam.\nblacklist gspca_kinect\n"
        ),
    }


def links(options: Collection[str]) -> dict[Path, Path]:
    """What `systemctl enable` would make, which needs no running systemd, and the command."""
    wanted = {UNITS / TARGET: BOOT}
    wanted |= {unit(name): TARGET for name in (*PROCESSES, *options)}
    enabled = {UNITS / f"{by}.wants" / path.name: path for path, by in wanted.items()}
    return enabled | {COMMAND: PROGRAM}
