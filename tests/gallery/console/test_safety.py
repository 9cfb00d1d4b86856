"""What the console refuses, and what a bad browser cannot do to it."""

import asyncio
import contextlib
import json
import socket
import stat

import aiohttp
import cv2
import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from gallery.console.browsers import MOST_OF_A_KIND
from tests.gallery.console.rig import Gallery
from tests.needs import command
from tests.waiting import until
from wiring.messages import Picture, Token, Watching

MUTE = {"values": {"sound.mute": True}}
WISH = {"tokens": [{"id": 1, "entropy": 0.2, "redundancy": 0.2}], "watching": True}
UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
    "Sec-WebSocket-Version": "13",
}


def talk(gallery, story):
    async def with_a_session():
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(gallery.url, connector=connector) as session:
            return await asyncio.wait_for(story(session), 60)

    return asyncio.run(with_a_session())


def test_it_binds_loopback(gallery):
    links = psutil.Process(gallery.processes["console"].pid).net_connections()
    assert {link.laddr.ip for link in links if link.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "elsewhere.test", "Origin": "http://elsewhere.test"},
        {"Host": "127.0.0.1.elsewhere.test"},
        {"Host": "[:bad"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_pages_cannot_drive_it(gallery, headers):
    assert gallery.ask("POST", "/api/settings", MUTE, **headers)[0] in (400, 403)
    assert gallery.ask("GET", "/api/live/curator", **UPGRADE, **headers)[0] in (400, 403)
    assert not gallery.settings.sound.mute


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("settings", {"values": {"alerts.webhook": "x"}}, "only in the settings file"),
        ("settings", {"values": {"console.wording": "x"}}, "only in the settings file"),
        ("settings", {"values": {"music.tempo": 900}}, "between 30 and 240"),
        ("settings", {"values": {"music.tempo": float("nan")}}, "music.tempo"),
        ("settings", {"values": {"music.scale": {"a": []}}}, "one of pentatonic"),
        ("settings", {"values": {"sound.midi_port": "x" * 500}}, "at most 120"),
        ("settings", {"values": {"floor.noise": [1, 1]}}, "all three"),
        ("settings", {"values": []}, "values"),
        ("settings", b"\xff{", "JSON"),
        ("settings", b"[" * 60_000, "JSON"),
        ("actions/explode", None, "test_sound"),
        ("floor/check", {"corners": [], "masks": []}, "corners"),
        ("study", {"participant": "x" * 81}, "80"),
    ],
    ids=range(13),
)
def test_a_malformed_request_gets_one_line_and_changes_nothing(gallery, path, body, named):
    before = gallery.settings
    status, answer = gallery.ask("POST", f"/api/{path}", body)
    assert (status, answer.count(b"\n")) == (400, 0)
    assert named in answer.decode()
    assert gallery.settings == before


def test_an_oversized_request_is_refused_before_its_body_comes(gallery):
    assert gallery.ask("POST", "/api/settings", Content_Length="999999999")[0] == 413
    assert gallery.ask("POST", "/api/settings", iter([b" " * 70_000]))[0] == 413


@pytest.mark.parametrize("path", ["/static/../guard.py", "/static/%2e%2e/guard.py", "/static/"])
def test_only_the_pages_files_are_served(gallery, path):
    assert gallery.ask("GET", path)[0] in (403, 404)


@pytest.mark.parametrize(
    "message", ["junk", " " * 10_000, json.dumps(WISH).replace("0.2", "NaN")], ids=range(3)
)
def test_a_bad_message_closes_its_socket_and_takes_its_tokens_away(gallery, message):
    async def story(session):
        async with session.ws_connect("/api/live/instrument") as link:
            await link.send_json(WISH)
            while not (await link.receive_json()).get("channels"):
                pass
            await asyncio.to_thread(until, lambda: gallery.mapper.all(Token))
            await link.send_str(message)
            async for _ in link:
                pass

    talk(gallery, story)
    until(lambda: not gallery.mapper.all(Token))


def test_a_page_that_stops_reading_is_dropped_and_holds_up_nobody(gallery):
    wish = json.dumps(WISH).encode()
    lines = ["GET /api/live/curator HTTP/1.1", "Host: localhost"]
    lines += [f"{name}: {value}" for name, value in UPGRADE.items()]
    with socket.socket() as dead:
        dead.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        dead.connect(("127.0.0.1", gallery.port))
        dead.sendall("\r\n".join([*lines, "", ""]).encode())
        assert b" 101 " in dead.recv(64)
        dead.sendall(bytes([0x81, 0x80 + len(wish), 0, 0, 0, 0]) + wish)
        until(lambda: gallery.mapper.all(Token))
        noise = np.random.default_rng(1)

        def dropped():
            gallery.tracker.says = [Picture(jpeg=noise.bytes(50_000))]
            assert "console" in gallery.health["processes"]
            return not gallery.mapper.all(Token)

        until(dropped)


def test_connections_that_say_nothing_make_way(gallery):
    console = psutil.Process(gallery.processes["console"].pid)
    with contextlib.ExitStack() as held:
        for count in range(400):
            held.enter_context(socket.create_connection(("127.0.0.1", gallery.port)))
            if count % 50 == 0:
                assert gallery.health["version"] == 1
        until(lambda: console.num_fds() < 200)


def test_a_crowd_of_watchers_cannot_lock_the_curator_out(gallery):
    async def story(session):
        watchers = [await session.ws_connect("/live") for _ in range(MOST_OF_A_KIND)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await session.ws_connect("/live")
        async with session.ws_connect("/api/live/curator") as curator:
            assert "status" in await curator.receive_json()
        return watchers

    talk(gallery, story)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with Gallery(tmp_path_factory.mktemp("open"), '[console]\nhost = "0.0.0.0"') as gallery:
        gallery.secret = json.loads((gallery.state / "secret.json").read_text())["secret"]
        yield gallery


def test_on_a_network_changes_and_depth_need_the_secret(opened):
    private = ("live/curator", "study/marks.csv", "pairing.svg", "played.mid", "visits.csv")
    assert {opened.ask("GET", f"/api/{path}")[0] for path in private} == {401}
    assert opened.ask("GET", "/%61pi/pairing")[0] in (401, 404)
    assert opened.ask("POST", "/api/settings", MUTE, Authorization="Bearer wrongé")[0] == 401
    assert opened.ask("POST", "/pair", {"secret": ""})[0] == 401
    assert opened.ask("GET", "/health", Host="elsewhere.test")[0] == 403
    assert opened.ask("GET", "/projection")[0] == 200
    assert opened.ask("GET", "/api/pairing", Authorization=f"Bearer {opened.secret}")[0] == 200
    assert stat.S_IMODE((opened.state / "secret.json").stat().st_mode) == 0o600

    async def story(session):
        async with session.ws_connect("/live") as link:
            assert not {"visitors", "floor", "controls"} & (await link.receive_json()).keys()
            await link.send_json(WISH)
            async for _ in link:
                pass
            return link.close_code

    assert talk(opened, story) == aiohttp.WSCloseCode.POLICY_VIOLATION
    assert not opened.mapper.all(Token) + opened.tracker.all(Watching)
    assert not opened.settings.sound.mute


def test_a_phone_pairs_by_the_qr_code(opened, visit):
    computer = visit(opened.printed.replace("/#", "/curator#"))
    expect(computer.locator("[name='sound.mute']")).to_be_visible()
    computer.click("#pair")
    picture = computer.locator("#pairing img")
    until(lambda: picture.evaluate("image => image.complete"))
    pixels = cv2.imdecode(np.frombuffer(picture.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    link = cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]
    assert link.endswith(f":{opened.port}/curator#pair={opened.secret}")
    where = "--config", opened.config, "--state-dir", opened.state, "--port", opened.port
    assert command("console", "--pair", *where).stdout.split()[-1] == link

    phone = visit(f"{opened.url}/curator", "phone")
    expect(phone.locator("#status")).to_contain_text("not paired")
    phone.goto(f"{opened.url}/curator#{link.partition('#')[2]}")
    phone.check("[name='sound.mute']")
    until(lambda: opened.settings.sound.mute)
    assert opened.secret not in phone.url
