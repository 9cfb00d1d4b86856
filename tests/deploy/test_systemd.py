"""The real installer, and then real systemd, in a container."""

import json

import pytest

from gallery.system.layout import CONFIG, HOME, PROCESSES, STATE, TARGET, unit
from tests.deploy.container import CLONE, Container
from tests.installation import codes_in, sounds
from tests.needs import command
from tests.waiting import until

pytestmark = pytest.mark.timeout(600)

ASK = """
from http.client import HTTPConnection
console = HTTPConnection("127.0.0.1", 8740, timeout=2)
console.request("GET", "/health")
print(console.getresponse().read().decode())
"""
REPLAY = '[camera]\nsource = "walk.mcap"\nloop = true\n'


def health(box):
    return json.loads(box.run("python3", "-c", ASK).stdout or "{}")


def codes(box):
    return codes_in(health(box))


def playing(box):
    return sounds(health(box))


def pid(box, name):
    return int(box.run("systemctl", "show", "--value", "-pMainPID", unit(name).name).stdout or 0)


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Container(tmp_path_factory.mktemp("container")) as box:
        box.make()
        box.run_online("sh", "deploy/install.sh")
        recording = box.at(CONFIG).with_name("walk.mcap")
        assert command("record", "simulator", recording, "--duration", 8).returncode == 0
        recording.chmod(0o644)
        yield box


def test_it_starts_at_boot_waits_for_a_camera_and_plays_a_recording(box):
    with box.booted():
        until(lambda: "no_camera" in codes(box), 90)
        assert health(box)["visitors"] == 0
        doctor = box.run("melody-triangle", "doctor")
        assert doctor.returncode == 1
        assert "No camera found" in doctor.stdout
        assert "Present for: kinect, openni" in doctor.stdout
        second = box.run("melody-triangle", "play", "--duration", 1).stderr.splitlines()
        assert ["already running as a service" in line for line in second] == [True]
        box.at(CONFIG).write_text('[console]\nhost = "0.0.0.0"')
        assert f"no {STATE}/secret.json" in box.run("melody-triangle", "console", "--pair").stderr
        box.at(CONFIG).write_text(REPLAY)
        until(lambda: playing(box), 60)


def test_each_service_comes_back_after_a_kill_and_after_a_freeze(box):
    box.at(CONFIG).write_text(REPLAY)
    with box.booted():
        until(lambda: playing(box), 90)
        for signal, groups in {"KILL": [[name] for name in PROCESSES], "STOP": [PROCESSES]}.items():
            for names in groups:
                old = {name: pid(box, name) for name in names}
                box.run("sh", "-c", f"kill -{signal} {' '.join(map(str, old.values()))}")
                until(lambda old=old: all(pid(box, name) not in (0, old[name]) for name in old))
                until(lambda: playing(box), 60)
        journal = box.run("journalctl", "--no-pager").stdout
        assert journal.count("Watchdog timeout") >= len(PROCESSES)
        assert "Traceback" not in journal
    box.at(CONFIG).write_text("[camera]\nsorce = 1")
    (restored := box.at(STATE) / "changes.json").touch(0o600)
    restored.write_text('{"version": 1, "sound": {"mute": true}}')
    with box.booted():
        until(lambda: {"settings", "muted"} <= set(codes(box)), 90)
        restored.unlink()
        until(lambda: playing(box) and "settings" in codes(box), 90)


def test_an_upgrade_and_uninstalling_keep_settings_and_state(box):
    box.at(CONFIG).write_text(REPLAY)
    with box.booted():
        until(lambda: playing(box), 90)
        kept = box.at(STATE) / "changes.json"
        kept.write_text('{"version": 1, "music": {"tempo": 120}}')
        old = pid(box, "generator")
        again = ("env", "UV_OFFLINE=1", f"PYTHONPATH={CLONE}", "melody-triangle", "install")
        upgrade = box.run(*again)
        assert upgrade.returncode == 0, upgrade.stderr
        until(lambda: pid(box, "generator") not in (0, old) and playing(box), 60)
        assert len(list(box.at(HOME).glob("releases/*"))) == 1
        assert box.run("melody-triangle", "uninstall").returncode == 0
        assert not any(pid(box, name) for name in PROCESSES)
        assert box.run("systemctl", "cat", TARGET).returncode != 0
    assert not box.at(HOME).exists()
    assert box.at(CONFIG).read_text() == REPLAY
    assert "120" in kept.read_text()
