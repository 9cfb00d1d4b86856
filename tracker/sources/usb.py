"""Which cameras are plugged in, from the USB ids that Linux lists. Loads no camera library."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

DEVICES = Path("/sys/bus/usb/devices")


@dataclass(frozen=True)
class Model:
    """Either `source` opens it, or `trouble` says why nothing does."""

    name: str
    vendor: str
    products: tuple[str, ...]
    source: str = ""
    trouble: str = ""


# The first that is plugged in wins, so a Kinect's motor counts only when its camera is absent.
MODELS = (
    Model("Kinect", "045e", ("02ae", "02bf"), "kinect"),
    Model("Xtion or Carmine", "1d27", ("0600", "0601", "0609"), "openni"),
    Model(
        "RealSense",
        "8086",
        ("0ad1", "0ad2", "0ad3", "0ad4", "0b07", "0b3a", "0b5b", "0b5c", "0b64"),
        "realsense",
    ),
    Model(
        "Kinect without its camera",
        "045e",
        ("02b0", "02c2", "02ad", "02be"),
        trouble="The Kinect has USB but no power. Plug in its own power supply.",
    ),
    Model(
        "Kinect v2",
        "045e",
        ("02c4", "02d8", "02d9"),
        trouble="This is a Kinect v2 (Xbox One), which is not supported. "
        "Use a Kinect for Xbox 360, an Xtion or a RealSense.",
    ),
)
NOTHING = (
    "No camera found. Check its USB cable, and that a Kinect's own power supply is plugged in."
)
CANNOT_OPEN = (
    "The camera is plugged in but cannot be opened: another program has it, "
    "or this user may not use it. Run: melody-triangle doctor"
)
GONE = "The camera has stopped. Check its USB cable and its power."


def attached(devices: Path = DEVICES) -> list[tuple[Model, Path]]:
    """Each known device, with its folder in sysfs (where `busnum` and `devnum` are), best first."""
    found = {}
    for vendor in devices.glob("*/idVendor"):
        with contextlib.suppress(OSError):  # unplugged this very moment
            product = vendor.with_name("idProduct")
            found[vendor.read_text().strip(), product.read_text().strip()] = vendor.parent
    return [
        (model, found[model.vendor, product])
        for model in MODELS
        for product in model.products
        if (model.vendor, product) in found
    ]


def plugged_in(devices: Path = DEVICES) -> str | None:
    """The source name of the camera that is plugged in."""
    return next((model.source for model, _ in attached(devices) if model.source), None)


def why_no_camera(devices: Path = DEVICES) -> str:
    """The cause and the next step, or nothing if a usable camera is plugged in."""
    return next((model.trouble for model, _ in attached(devices)), NOTHING)


def not_found(camera: str, devices: Path = DEVICES) -> str:
    """Why a driver sees no `camera`, as far as USB can tell."""
    if why := why_no_camera(devices):
        return why
    if (other := plugged_in(devices)) != camera:
        return f"There is no {camera} camera, but there is another. Use the source {other}."
    return CANNOT_OPEN
