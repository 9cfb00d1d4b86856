"""Installs, upgrades and removes the services. Settings and the state folder always stay."""

import json
import os
import re
import subprocess
import time
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote

from gallery.system import layout
from gallery.system.belongings import belongings
from gallery.system.layout import CONFIG, CURRENT, HOME, OPTIONS, STATE, TARGET
from gallery.system.machine import Machine
from wiring.problem import Problem
from wiring.settings import layers
from wiring.settings.reference import commented_file

PYTHON = Path("/usr/bin/python3")
CLONE = Path(__file__).parents[2]
EXTRAS = ("midi", "realsense") if os.uname().machine == "x86_64" else ("midi",)
NO_PORT, FLUIDSYNTH_PORT = '# midi_port = ""', 'midi_port = "FLUID"'


def _origin() -> str:
    """What pip would install this same program from."""
    package = metadata.distribution("melody-triangle")
    told = json.loads(package.read_text("direct_url.json") or "{}")
    name, url = f"melody-triangle[{','.join(EXTRAS)}]", told.get("url", "")
    if git := told.get("vcs_info"):
        return f"{name} @ git+{url}@{git['commit_id']}"
    if url.startswith("file://") and not (path := Path(unquote(url[len("file://") :]))).exists():
        raise Problem(
            f"This program came from {path}, which is gone. "
            "Put it back, or run deploy/install.sh in a clone."
        )
    return f"{name} @ {url}" if url else f"{name}=={package.version}"


def _packages(machine: Machine, options: Collection[str]) -> None:
    wanted = [*layout.PACKAGES, *(name for option in options for name in OPTIONS[option])]
    if re.fullmatch(r"python3\.1[3-9]", PYTHON.resolve().name):
        wanted += layout.RTMIDI_BUILD
    if machine.real:
        asked = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", *wanted]
        if subprocess.run(asked, capture_output=True).stdout == b"installed " * len(wanted):
            return
    machine.run("apt-get", "update", "-qq")
    install = ("apt-get", "install", "-y", "-qq", "--no-install-recommends")
    machine.run(*install, *wanted, env={"DEBIAN_FRONTEND": "noninteractive"})
    if "fluidsynth" in options:
        # Debian starts another for whoever logs in. It takes the card, and opens a network shell.
        machine.run("systemctl", "--global", "disable", "fluidsynth.service", may_fail=True)


def _program(machine: Machine) -> Path:
    """Into a new folder, so that an upgrade that fails leaves the old one playing."""
    uv, release = HOME / "tools/bin/uv", HOME / "releases" / time.strftime("%Y%m%d-%H%M%S")
    told = {"UV_CACHE_DIR": str(HOME / "cache"), "UV_COMPILE_BYTECODE": "1"}
    if not uv.exists():
        machine.run(PYTHON, "-m", "venv", HOME / "tools")
        machine.run(uv.with_name("pip"), "install", "--quiet", "uv")
    # Otherwise uv would take an earlier build of the same folder from its cache.
    afresh = "--quiet", "--reinstall-package=melody-triangle"
    if (CLONE / "uv.lock").exists():
        machine.run(
            *(uv, "sync", *afresh, "--frozen", "--no-dev", "--no-editable"),
            *(f"--extra={extra}" for extra in EXTRAS),
            *("--python", PYTHON, "--project", CLONE),
            env=told | {"UV_PROJECT_ENVIRONMENT": str(release)},
        )
    else:
        origin = _origin()
        machine.run(uv, "venv", "--quiet", "--python", PYTHON, release, env=told)
        machine.run(uv, "pip", "install", *afresh, "--python", release, origin, env=told)
    machine.run("sync")  # on the disk before anything points to it
    return release


def _settings(machine: Machine, source: Path | None, port: str, fluidsynth: bool | None) -> None:
    """The curator's file is written once. Only the FluidSynth option changes a line of it."""
    before = source.read_bytes().decode(errors="surrogateescape") if source else commented_file()
    text = before
    if fluidsynth and not port:
        text = text.replace(NO_PORT, FLUIDSYNTH_PORT)
        if FLUIDSYNTH_PORT not in text:
            print(f"To hear FluidSynth, put {FLUIDSYNTH_PORT} under [sound] in {CONFIG}.")
    elif fluidsynth is False:
        text = text.replace(FLUIDSYNTH_PORT, NO_PORT)
    if text != before or source != machine.at(CONFIG):
        machine.write(CONFIG, text)


def _remove_files(machine: Machine, keep: Collection[Path] = ()) -> None:
    for path in [*layout.links(OPTIONS), *layout.system_files(OPTIONS, 0)]:
        if path not in keep:
            machine.remove(path)


def _stop(machine: Machine, names: Collection[str]) -> None:
    units = [layout.unit(name).name for name in names if machine.at(layout.unit(name)).exists()]
    if units and machine.booted:
        machine.run("systemctl", "stop", *units)


def install(machine: Machine, asked: Mapping[str, bool | None], config: Path | None) -> None:
    """An option not `asked` for or against stays as it was. `config` starts a first install off."""
    os.umask(0o022)  # the service user must be able to read what root writes
    named = {}
    if machine.at(CONFIG).exists():
        print(f"Keeping the settings in {machine.at(CONFIG)}" + f", not {config}" * bool(config))
        config = machine.at(CONFIG)
    elif config:
        named = belongings(config)
    settings = layers.load(config)
    options = [
        name
        for name, wish in asked.items()
        if wish or (wish is None and machine.at(layout.unit(name)).exists())
    ]
    _packages(machine, options)
    release = _program(machine)
    _stop(machine, [*OPTIONS.keys() - options])
    files, links = layout.system_files(options, settings.console.port), layout.links(options)
    _remove_files(machine, keep={*files, *links})
    for path, text in files.items():
        machine.write(path, text)
    for path, target in links.items():
        machine.link(path, target)
    for path, source in named.items():
        machine.copy(source, path)
    _settings(machine, config, settings.sound.midi_port, asked["fluidsynth"])
    if machine.root:
        print(f"No program was run: the packages, the user and {CURRENT} are still needed.")
        return
    machine.link(CURRENT, release)
    machine.run("systemd-sysusers", "melody-triangle.conf")
    if machine.booted:
        # A container has no udev.
        machine.run("udevadm", "control", "--reload", may_fail=True)
        machine.run("udevadm", "trigger", "--subsystem-match=usb", may_fail=True)
        machine.run("systemctl", "daemon-reload")
        machine.run("systemctl", "restart", TARGET)
    for old in set(release.parent.glob("*")) - {release}:
        machine.remove(old)
    if machine.real:
        print(f"Installed. The console is at http://127.0.0.1:{settings.console.port}/curator")
        print(f"Settings are in {CONFIG}. To check everything: sudo melody-triangle doctor")


def uninstall(machine: Machine) -> None:
    _stop(machine, layout.UNIT_PIECES)
    if machine.booted and machine.at(layout.UNITS / TARGET).exists():
        machine.run("systemctl", "stop", TARGET)
    _remove_files(machine)
    machine.remove(layout.UNITS / f"{TARGET}.wants")
    machine.remove(HOME)
    if machine.booted:
        machine.run("systemctl", "daemon-reload")
    print(f"Settings ({CONFIG}) and calibration ({STATE}) are kept.")
