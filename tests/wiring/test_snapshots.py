import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_bundle import OscBundle

from wiring import codec
from wiring.inbox import MOST_SENDERS, Inbox
from wiring.messages import Gesture, Header, Picture, Snapshot, Visitor, Voice, Watching

ENTRIES = (
    Visitor(id=3, x=-0.5, y=2, height=1.75, gesture_count=7, gestures=(Gesture.OFF_BEAT,) * 2),
    Visitor(id=4, x=0, y=3, height=1.5),
    Voice(id=1, entropy=0.5, redundancy=0.25, volume=1, cue=Gesture.RESET_TEMPO, sender="é"),
    Picture(jpeg=b"\xff\xd8"),
    Watching(),
)


def datagram(sequence=1, run="a", sender="tracker", entries=ENTRIES):
    return codec.encode(Snapshot(Header(sender=sender, run=run, sequence=sequence), entries))


def test_a_snapshot_is_an_ordinary_osc_bundle_and_comes_back_whole():
    addresses = [message.address for message in OscBundle(datagram())]
    assert addresses == [Header.address, *(entry.address for entry in ENTRIES)]
    assert codec.decode(datagram()).entries == ENTRIES


@given(st.integers(0, len(datagram())), st.binary(max_size=8), st.integers(0, 8))
def test_a_damaged_datagram_is_read_or_refused_but_never_crashes(at, junk, cut):
    whole = datagram()
    with contextlib.suppress(ValueError):
        assert isinstance(codec.decode(whole[:at] + junk + whole[at + cut :]), Snapshot)


@pytest.mark.parametrize("x", [float("nan"), float("inf"), "left", 1e9])
def test_a_bad_value_is_dropped_and_counted(x):
    header = codec.pack(Header.address, ["tracker", "a", 1])
    visitor = codec.pack(Visitor.address, [1, x, 2.0, 1.7, 0.0, False, 0])
    inbox = Inbox(["tracker"])
    inbox.take(codec.bundle([header, visitor]), 0.0)
    assert (inbox.latest(0.0), inbox.dropped) == ({}, 1)


@given(st.lists(st.integers(1, 20), min_size=1))
def test_whatever_the_order_the_newest_snapshot_stands(sequences):
    inbox = Inbox(["tracker"])
    for sequence in sequences:
        inbox.take(datagram(sequence), 0.0)
    assert inbox.latest(0.5)["tracker"].header.sequence == max(sequences)
    assert inbox.latest(1.0) == {}


def test_a_restarted_sender_is_heard_and_its_stragglers_are_not():
    inbox = Inbox(["tracker"])
    for now, sequence, run in [(0.0, 500, "old"), (0.5, 1, "new"), (0.6, 501, "old")]:
        inbox.take(datagram(sequence, run), now)
    assert inbox.latest(0.6)["tracker"].header.run == "new"


def test_invented_senders_cannot_fill_memory_or_push_out_a_real_one():
    inbox = Inbox(["tracker"])
    for name in ["tracker", "stranger", *(f"tracker:{n}" for n in range(100))]:
        inbox.take(datagram(sender=name), 0.0)
    assert len(inbox.latest(0.0)) == MOST_SENDERS
    assert "tracker" in inbox.latest(0.0)
    assert "stranger" not in inbox.latest(0.0)
