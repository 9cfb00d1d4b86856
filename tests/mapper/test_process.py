"""The real mapper process, fed by other people's libraries."""

import subprocess
from types import SimpleNamespace

import pytest
from pythonosc.udp_client import SimpleUDPClient
from pythontuio import Cursor, TuioServer

from tests.waiting import private_config, running, until
from wiring import codec
from wiring.link import drain, listen, udp
from wiring.messages import Health, Voice
from wiring.settings.layers import load
from wiring.settings.network import endpoint


@pytest.fixture
def mapper(tmp_path):
    config = private_config(tmp_path)
    network = load(config).network
    arguments = ("mapper", "--config", config, "--state-dir", tmp_path)
    with listen(network.console) as link, running(*arguments, stderr=subprocess.PIPE) as process:

        def report(wanted=bool, meanwhile=lambda: None):
            def look():
                meanwhile()
                return next((one for one in map(codec.decode, drain(link)) if wanted(one)), None)

            return until(look)

        report()
        yield SimpleNamespace(network=network, report=report, process=process)


def test_a_script_places_controls_and_removes_a_voice(mapper):
    with SimpleUDPClient(*endpoint(mapper.network.osc_input)) as script:
        script.send_message("/voice/instrument", [7, "harp"])
        script.send_message("/voice/tempo", [7.0, 3, 2])
        script.send_message("/voice/place", [7, 0.25, 0])
        voice = mapper.report(lambda told: told.one(Voice)).one(Voice)
        assert (voice.owner, voice.entropy, voice.redundancy) == (7, 0.25, 0)
        assert (voice.instrument, voice.faster, voice.slower) == (2, 3, 2)
        script.send_message("/voice/remove", 7)
        assert mapper.report(lambda told: not told.one(Voice))


def test_nested_bundles_count_and_one_bad_message_spoils_no_other(mapper):
    inner = [("/voice/instrument", [1, "fluet"]), ("/voice/instrument", [1, "Harp"])]
    place = codec.pack("/voice/place", [1, 1.000001, -0.000001])
    datagram = codec.bundle([codec.bundle(codec.pack(*said) for said in inner), place])
    with udp() as link:
        link.sendto(datagram, endpoint(mapper.network.osc_input))
    voice = mapper.report(lambda told: told.one(Voice)).one(Voice)
    assert (voice.instrument, voice.entropy, voice.redundancy) == (2, 1, 0)
    mapper.process.terminate()
    assert "'fluet' is none of marimba, flute" in mapper.process.communicate()[1].decode()


def test_a_tuio_tracker_is_heard_until_it_stops(mapper):
    tracker, cursor = TuioServer(*endpoint(mapper.network.tuio_input)), Cursor(5)
    cursor.position = (0.0, 0.0)
    tracker.cursors.append(cursor)
    voice = mapper.report(lambda told: told.one(Voice), tracker.send_bundle).one(Voice)
    assert (voice.owner, voice.entropy, voice.redundancy) == (5, 1, 0)
    assert mapper.report(lambda told: not any(voice.volume for voice in told.all(Voice)))


def test_junk_on_every_port_is_dropped_counted_and_named_without_a_flood(mapper):
    def frame(*said):
        return codec.bundle(codec.pack("/tuio/2Dcur", values) for values in said)

    junk = [
        codec.pack("/voice/place", [1, 2.0, 0.0]),
        codec.pack("/voice/place", [1, float("nan"), 0.0]),
        codec.pack("/voice/place", ["one", "two"]),
        codec.pack("/voice/plaice", [1]),
        b"",
        b"/\xff\xfe\0,s\0\0\xff\0\0\0",
        b"#bundle\0" + b"\xff" * 40,
        frame(["alive", *range(10_000)]),
        frame(["alive", 1], ["set", 1, float("nan"), 0.5]),
        frame(["alive", 1], ["set", 1, b"blob", "y"]),
        frame(["alive", 1], ["set"], ["fseq"]),
    ]
    ports = (mapper.network.osc_input, mapper.network.tuio_input, mapper.network.mapper)
    with udp() as link:
        for address in ports:
            for datagram in junk:
                link.sendto(datagram, endpoint(address))
    told = mapper.report(lambda told: told.one(Health).dropped == len(ports) * len(junk))
    assert not told.all(Voice)
    mapper.process.terminate()
    lines = mapper.process.communicate()[1].decode().splitlines()
    assert len(lines) == 10
    assert "entropy: Input should be less than or equal to 1" in lines[0]
