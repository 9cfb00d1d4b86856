"""How a command that someone types stands to the copy that starts at boot."""

import subprocess
from pathlib import Path

from gallery.system.layout import BOOT, CONFIG, STATE, TARGET, UNITS
from wiring.files import state_folder
from wiring.problem import Problem


def _meant(config: Path | None, state: Path | None) -> bool:
    return not (config or state) and (UNITS / f"{BOOT}.wants" / TARGET).exists()


def places(config: Path | None, state: Path | None) -> tuple[Path | None, Path]:
    """The settings and the state folder of the copy to talk to."""
    return (CONFIG, STATE) if _meant(config, state) else (config, state_folder(state))


def refuse_a_second_copy(config: Path | None, state: Path | None) -> None:
    """It would have a state folder of its own, but fight for the camera and the card."""
    asked = ["systemctl", "is-active", TARGET]
    if _meant(config, state) and not subprocess.run(asked, capture_output=True).returncode:
        raise Problem(
            f"Melody Triangle is already running as a service. Run: sudo systemctl stop {TARGET}"
        )
