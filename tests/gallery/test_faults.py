"""Each fault once, with real processes. How long recovery takes is in benchmarks/faults.py."""

import contextlib
import os
import random
import subprocess
import sys
import time

import pytest

from tests.installation import ROLES, alive, installation, note_lengths
from tests.jack import Jack
from tests.needs import program
from tests.waiting import private_config, running, until
from wiring import codec
from wiring.files import replace
from wiring.link import drain, free_addresses, listen, udp
from wiring.messages import Header, Health, Played, Snapshot, Visitor, Voice
from wiring.settings import layers
from wiring.settings.network import endpoint

# Every process then takes its wall clock from a file.
FOLLOW_THE_FILE = """
import datetime, pathlib, threading, time, time_machine
def told():
    return datetime.datetime.fromisoformat(pathlib.Path({!r}).read_text())
def follow(clock):
    while not time.sleep(0.1):
        clock.move_to(told())
threading.Thread(target=follow, args=[time_machine.travel(told()).start()], daemon=True).start()
"""


def test_any_process_killed_or_frozen_is_named_and_restarted_with_no_note_left(tmp_path):
    with (
        Jack() as jack,
        jack.monitor() as sent,
        installation(tmp_path, "simulator", more=jack.settings("monitor"), env=jack.env) as room,
    ):

        def recover(victims):
            until(lambda: not alive(victims))
            before = len(note_lengths(sent())[0])
            until(lambda: len(note_lengths(sent())[0]) > before + 2 and room.playing(), 60)

        recover([])
        for role in ROLES:
            (victim := room.child(role)).kill()
            recover([victim])
        for roles in (("tracker", "generator"), ("mapper",)):
            victims = [room.child(role) for role in roles]
            for victim in victims:
                victim.suspend()
            until(lambda roles=roles: room.codes() >= {f"{role}_silent" for role in roles})
            assert any(role in room.health()["sentence"] for role in roles)
            if "mapper" in roles:
                victims.append(room.child("console"))
                victims[-1].suspend()
            recover(victims)
        family = room.family()
        room.child("mapper").suspend()
        room.process.kill()
        until(lambda: not alive(family))
        until(lambda: not note_lengths(sent())[1], 5)


def test_a_flood_on_every_port_is_dropped_and_counted_while_the_music_goes_on(tmp_path):
    crowd = tuple(Visitor(id=n, x=0, y=3) for n in range(700))
    rng = random.Random(1)
    junk = [
        *(rng.randbytes(size) for size in (0, 7, 500, 60_000)),
        codec.encode(Snapshot(Header(sender="tracker:false", run="a", sequence=1), crowd)),
        codec.BUNDLE + b"\xff" * 8 + codec.bundle([codec.pack(Header.address, [1, 2, 3])])[16:],
    ]
    with installation(tmp_path, "simulator") as room, udp() as link:
        until(room.playing, 60)
        network, family = layers.load(room.config).network, room.family()
        before = sum(process.memory_info().rss for process in family)
        for _ in range(200):
            for name in (*ROLES, "osc_input", "tuio_input"):
                for datagram in junk:
                    with contextlib.suppress(BlockingIOError):
                        link.sendto(datagram, endpoint(getattr(network, name)))
            time.sleep(0.01)
        told = until(lambda: room.playing() and room.health())
        assert all(process["dropped"] > 10 for process in told["processes"].values())
        assert told["visitors"] < 8
        assert sum(process.memory_info().rss for process in family) < before + 60e6


def test_with_a_fifth_of_datagrams_lost_doubled_or_late_each_gesture_counts_once(tmp_path):
    config, rng = private_config(tmp_path), random.Random(2)
    network, (relay,) = layers.load(config).network, free_addresses(1)
    detour = tmp_path / "mapper.toml"
    detour.write_text(config.read_text().replace(network.generator, relay))
    late, notes, voices, health = [], set(), [], {}

    def badly(datagram, address):
        fate = rng.random()
        if 0.2 <= fate < 0.4:
            late.append((datagram, endpoint(address)))
        for _ in range(0 if fate < 0.4 else 2 if fate < 0.6 else 1):
            link.sendto(datagram, endpoint(address))
        while fate > 0.8 and late:
            link.sendto(*late.pop())

    def turn(gestures, sequence=iter(range(10**6))):  # noqa: B008
        visitor = Visitor(id=1, x=0, y=3, gesture_count=len(gestures), gestures=gestures)
        header = Header(sender="tracker", run="a", sequence=next(sequence))
        badly(codec.encode(Snapshot(header, (visitor,))), network.mapper)
        for datagram in drain(link):
            badly(datagram, network.generator)
        for snapshot in map(codec.decode, drain(console)):
            notes.update(note.number for note in snapshot.all(Played))
            voices.extend(snapshot.all(Voice))
            health[snapshot.header.sender] = snapshot.one(Health).dropped
        return len(notes)

    with (
        listen(relay) as link,
        listen(network.console) as console,
        running("mapper", "--config", detour, "--state-dir", tmp_path),
        running("generator", "--config", config, "--state-dir", tmp_path),
    ):
        until(lambda: turn([]) > 3)
        until(lambda: turn(["triple_tempo"]) > 15)
        until(lambda: turn(["triple_tempo", "halve_tempo"]) > 25)
    assert {voice.id for voice in voices} == {1}
    assert (voices[-1].faster, voices[-1].slower, voices[-1].cue_count) == (3, 2, 2)
    assert min(health.values()) > 0


def test_a_write_that_is_cut_at_any_moment_leaves_a_whole_file(tmp_path):
    writer = (
        "import itertools, pathlib, sys; from wiring.files import replace\n"
        "for n in itertools.count(): replace(pathlib.Path(sys.argv[1]), bytes([n % 256]) * 10**6)"
    )
    for attempt in range(8):
        path = tmp_path / str(attempt)
        with running("-c", writer, path, line=[sys.executable]) as process:
            until(path.exists)
            time.sleep(attempt / 300)
            process.kill()
        data = path.read_bytes()
        assert data == data[:1] * 10**6


def test_a_full_disk_does_not_stop_the_music(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("needs root, to mount a small disk")
    (disk := tmp_path / "disk").mkdir()
    subprocess.run([program("mount"), "-t", "tmpfs", "-o", "size=4k", "small", disk], check=True)
    try:
        (disk / "filler").write_bytes(bytes(4096))
        with installation(tmp_path, "simulator", state=disk) as room:
            until(room.playing, 60)
        assert room.process.returncode == 0
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_when_the_wall_clock_jumps_opening_hours_follow_and_nothing_restarts(tmp_path):
    clock = tmp_path / "clock"
    (tmp_path / "sitecustomize.py").write_text(FOLLOW_THE_FILE.format(str(clock)))

    def jump(to):
        replace(clock, to.encode())

    env = os.environ | {"PYTHONPATH": str(tmp_path), "TZ": "UTC"}
    jump("2027-01-04 12:00:00")
    with installation(tmp_path, "simulator", more='[hours]\nmonday = "10-17"', env=env) as room:
        until(room.playing, 60)
        children = [room.child(role) for role in ROLES]
        jump("2027-01-04 20:00:00")
        until(
            lambda: (told := room.health()) and not (told["open"] or told["notes_in_last_second"])
        )
        jump("1970-01-05 12:00:00")
        until(lambda: room.playing() and "date" in room.codes())
        assert alive(children) == children
