from datetime import datetime

import pytest

from gallery.system.doctor import Doctor
from tests.needs import command
from tests.waiting import private_config
from tracker.shell.keeper import ROOM
from wiring.files import claim
from wiring.link import listen
from wiring.problem import Problem
from wiring.settings.layers import load


def with_usb(folder, product):
    device = folder / "devices/1-2"
    device.mkdir(parents=True)
    for name, text in {"idVendor": "045e", "idProduct": product, "busnum": 1, "devnum": 7}.items():
        (device / name).write_text(f"{text}\n")
    return Doctor(None, folder, devices=device.parent, nodes=folder)


@pytest.mark.parametrize(("product", "said"), [("02c4", "Kinect v2"), ("02b0", "power supply")])
def test_a_camera_that_cannot_work_is_named(tmp_path, product, said):
    with pytest.raises(Problem, match=said):
        with_usb(tmp_path, product).camera()


def test_a_kinect_is_found_and_its_rights_are_checked(tmp_path):
    doctor = with_usb(tmp_path, "02ae")
    assert "Kinect" in doctor.camera()
    with pytest.raises(Problem, match="udev rules"):
        doctor.rights()
    (tmp_path / "001").mkdir()
    (tmp_path / "001/007").touch()
    assert "may be opened" in doctor.rights()


def test_an_unset_clock_is_named(tmp_path):
    with pytest.raises(Problem, match="not set"):
        Doctor(None, tmp_path, now=lambda: datetime(1970, 1, 2)).clock()


def test_a_wording_file_that_is_missing_is_named(tmp_path):
    with pytest.raises(Problem, match=r"de\.toml: No such file"):
        Doctor(private_config(tmp_path, '[console]\nwording = "de.toml"'), tmp_path).settings()


def test_ports_are_not_blamed_while_only_the_console_is_down(tmp_path):
    config = private_config(tmp_path)
    doctor = Doctor(config, tmp_path)
    doctor.settings()
    with claim(tmp_path, "mapper"), listen(load(config).network.mapper):
        assert "held by the copy" in doctor.ports()


def test_the_exit_status_tells_scripts(tmp_path):
    more = '[camera]\nsource = "simulator"\n[sound]\nvirtual_port = true\n[console]\nport = 0'
    config = private_config(tmp_path, more)
    arguments = ("doctor", "--config", config, "--state-dir", tmp_path)
    assert command(*arguments).returncode == 0
    (tmp_path / ROOM).write_bytes(b"half a file")
    with listen(load(config).network.mapper):
        done = command(*arguments)
    assert done.returncode == 1
    mend = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("MEND")]
    assert mend == ["Calibration", "Ports"]
