"""The files that a settings file names, which must come along when it is installed."""

import os
from pathlib import Path

from gallery.system.layout import CONFIG
from wiring.problem import Problem
from wiring.settings import layers

# A style may be named without its ending.
NAMED = {**dict.fromkeys(layers.PATHS, ("",)), ("music", "style"): (".style", "")}
HIDDEN = ("/home", "/root", "/tmp", "/var/tmp", "/run/user")


def belongings(config: Path) -> dict[Path, Path]:
    """Each file or folder, by where it goes, so that the settings mean the same there."""
    written = layers.as_written(config)
    found: dict[Path, Path] = {}
    for (section, key), endings in NAMED.items():
        name = written.get(section, {}).get(key, "").strip()
        path = Path(name)
        if name.startswith("~") or ".." in path.parts or any(map(path.is_relative_to, HIDDEN)):
            raise Problem(
                f"{config}: the services could not reach {name}, which {section}.{key} names. "
                f"Put it beside {config.name} and name it from there, and it is installed too."
            )
        if path.parts and not path.is_absolute():
            there = [name + end for end in endings if os.path.lexists(config.parent / (name + end))]
            found |= {CONFIG.parent / one: config.parent / one for one in there[:1]}
    return found
