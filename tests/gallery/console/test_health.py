"""The health address, the one sentence and the webhook, from a real console."""

import http.server
import json
import os
import signal
import socket
import subprocess
import threading
from datetime import date, timedelta

import psutil
import pytest

from gallery.console.visits import Day, Totals
from tests.gallery.console.rig import Gallery, voice
from tests.installation import free_port
from tests.needs import command
from tests.waiting import private_config, until
from wiring.messages import Fault, Melody
from wiring.settings.network import endpoint

UNPLUGGED = Fault(code="no_camera", sentence="Plug the camera in.")


def test_health_is_200_when_well_and_503_with_the_cause_when_not(gallery):
    until(lambda: gallery.ask("GET", "/health")[0] == 200)
    assert gallery.health["sentence"] == "All is well."
    gallery.tracker.says = [UNPLUGGED]
    until(lambda: gallery.health["sentence"] == UNPLUGGED.sentence)
    assert gallery.ask("GET", "/health")[0] == 503


@pytest.mark.parametrize("change", [{"sound_mute": True}, {"sound_volume": 0}])
def test_left_muted_is_a_fault(gallery, change):
    gallery.change(**change)
    until(lambda: gallery.codes == ["muted"])


def test_the_study_takes_no_mark_of_a_melody_that_cannot_be_heard(gallery):
    gallery.mapper.says = [voice(1, kind="token")]
    gallery.generator.says = [Melody(voice=1, number=1, entropy=0, redundancy=0, pir=0, matrix=[1])]
    mark = f"/api/study/{gallery.post('/api/study', {})['id']}/mark", {"trial": 0, "voice": 1}
    until(lambda: gallery.ask("POST", *mark)[0] == 200)
    gallery.change(sound_mute=True)
    until(lambda: gallery.codes == ["muted"])
    assert gallery.ask("POST", *mark) == (400, b"Nothing is playing, so nothing was marked.")
    gallery.change(sound_mute=False, music_style="folk")
    until(lambda: b"plain triangle" in gallery.ask("POST", *mark)[1])
    assert gallery.ask("POST", "/api/study", {})[0] == 400


def test_junk_on_its_osc_port_is_counted(gallery):
    before = gallery.health["processes"]["console"]["dropped"]
    with socket.socket(type=socket.SOCK_DGRAM) as link:
        link.sendto(b"junk", endpoint(gallery.network.console))
    until(lambda: gallery.health["processes"]["console"]["dropped"] > before)


def test_a_process_that_is_frozen_or_killed_is_named(tmp_path):
    with Gallery(tmp_path, real=["mapper"]) as gallery:
        mapper = gallery.started().processes["mapper"]
        mapper.send_signal(signal.SIGSTOP)
        until(lambda: "The mapper has stopped or frozen" in gallery.health["sentence"])
        mapper.send_signal(signal.SIGCONT)
        until(lambda: gallery.health["well"])
        mapper.kill()
        until(lambda: gallery.codes == ["mapper_silent"])


def test_a_day_with_no_visitor_is_a_fault_until_one_comes_and_totals_last(tmp_path):
    yesterday = date.today() - timedelta(days=1)
    with Gallery(tmp_path) as gallery:
        gallery.stop("console")
        totals = Totals(days={yesterday: Day(watched_s=8 * 3600)})
        (gallery.state / "visits.json").write_text(totals.model_dump_json())
        gallery.start_console()
        until(lambda: gallery.codes == ["no_visitors"])
        gallery.mapper.says = [voice(1), voice(2, kind="token"), voice(3, volume=0)]
        until(lambda: gallery.health["well"])
        assert f'"{date.today()}",1,' in gallery.ask("GET", "/api/visits.csv")[1].decode()
        gallery.stop("console")
    totals = Totals.model_validate_json((gallery.state / "visits.json").read_text())
    assert [day.visits for day in totals.days.values()] == [0, 1]


def test_a_full_disk_is_named_and_junk_leaves_the_log_alone(tmp_path):
    with Gallery(tmp_path, stderr=subprocess.PIPE) as gallery:
        console = psutil.Process(gallery.started().processes["console"].pid)
        console.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        id = gallery.post("/api/study", {"participant": "P1"})["id"]
        until(lambda: gallery.codes == ["disk"])
        assert b"P1" in gallery.ask("GET", "/api/study/participants.csv")[1]
        assert gallery.ask("POST", "/api/settings", {"values": {"music.tempo": 99}})[0] == 507
        chunked = b"POST /pair HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
        for junk in (b"\xff\0 junk\r\n\r\n", b"GET /" + b"a" * 20_000, chunked + b"zz\r\n"):
            with socket.create_connection(("127.0.0.1", gallery.port)) as link:
                link.sendall(junk)
                assert b" 400 " in link.recv(64)
        console.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        gallery.stop("console")
        assert "Traceback" not in gallery.processes["console"].stderr.read()
    assert "P1" in (gallery.state / "study" / f"{id}.json").read_text()


def test_the_webhook_is_tried_again_and_hears_of_the_end_after_a_restart(tmp_path):
    posts = []

    class Hook(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            post = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            posts.extend([post] * (post["code"] == UNPLUGGED.code))
            self.send_response(500 if len(posts) == 1 else 204)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        alerts = f'[alerts]\nwebhook = "http://127.0.0.1:{server.server_port}/hook"\nafter = 1'
        with Gallery(tmp_path, alerts) as gallery:
            gallery.tracker.says = [UNPLUGGED]
            told = gallery.state / "alerts.json"
            until(lambda: told.exists() and UNPLUGGED.code in told.read_text())
            gallery.stop("console")
            gallery.tracker.says = []
            gallery.start_console()
            until(lambda: len(posts) == 3)
        server.shutdown()
    assert [post["event"] for post in posts] == ["fault", "fault", "recovered"]
    assert all(UNPLUGGED.sentence in post["text"] for post in posts)


def test_a_taken_port_or_a_second_copy_is_one_line_and_harms_nothing(gallery, tmp_path):
    config = private_config(tmp_path)
    for state, named in ((tmp_path, "is taken"), (gallery.state, "already running")):
        second = command(
            "console", "--port", gallery.port, "--state-dir", state, "--config", config
        )
        assert (second.returncode, second.stdout, second.stderr.count("\n")) == (1, "", 1)
        assert named in second.stderr
    until(lambda: gallery.health["well"])


def test_under_systemd_a_source_a_host_or_a_webhook_that_cannot_work_is_named(tmp_path):
    settings = (
        '[camera]\nsource = "kinnect"\n[console]\nhost = "127.0.0.2"\n[alerts]\nwebhook = "x"'
    )
    env = os.environ | {"NOTIFY_SOCKET": str(tmp_path / "nobody")}
    gallery = Gallery(tmp_path, settings, real=["tracker"], env=env)
    with socket.create_server(("127.0.0.2", free_port())) as taken:
        gallery.port = taken.getsockname()[1]
        with gallery:
            until(lambda: {"no_camera", "network"} <= set(gallery.codes))
            assert "kinnect" in str(gallery.health["faults"])
            until(lambda: "https://" in gallery.health["webhook_trouble"])
            taken.close()
            until(lambda: "network" not in gallery.codes)
            socket.create_connection(("127.0.0.2", gallery.port)).close()
