import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tracker.watching import scene, watch
from tracker.core import Tracker
from tracker.frames import Frame, Lens
from tracker.simulator import Film, film
from tracker.stored import unpack
from wiring.problem import Problem


def visit(seconds=6, **rest):
    room = scene(seconds, fps=10, **rest)
    room.box((1.2, 4.6), (0.5, 0.5, 1.0))
    room.person((-2.2, 3.2), enters=0.5).walk((-0.5, 3.2)).face().arms(left=True)
    return room


@pytest.fixture(scope="module")
def state():
    tracker = Tracker()
    watch(visit(), tracker)
    return tracker.state()


def test_a_tracker_made_from_the_state_goes_on_exactly_as_the_first_would():
    room = visit(9)
    room.knock(at=5, yaw=6)
    room.cover(at=7, seconds=1.3)
    steady, reborn = Tracker(), Tracker()
    for frame, _ in film(room):
        reborn = Tracker(reborn.state())
        assert reborn.step(frame) == steady.step(frame)
    assert reborn.state() == steady.state()


@pytest.mark.parametrize("size", [(160, 120), (640, 480)])
@pytest.mark.parametrize("knock", [0, 7])
def test_a_restart_keeps_the_calibration_and_a_still_visitor(size, knock):
    before = scene(7, fps=10)
    before.box((1.2, 4.6), (0.5, 0.5, 1.0))
    before.person((-2.2, 3.2), enters=0.5).walk((-0.5, 3.2)).face(80).sit()
    before.person((2, 3), enters=0.5).walk((0.6, 3))
    tracker = Tracker()
    last = watch(before, tracker).sights[-1]
    after = scene(4, fps=10, size=size)
    after.box((1.2, 4.6), (0.5, 0.5, 1.0))
    after.person((-0.5, 3.2)).at(0).face(80).at(0).sit(0.01)
    after.knock(at=0, yaw=knock)
    seen = watch(after, Tracker(tracker.state_without_pictures()))
    assert {sight.mount.calibration for sight in seen.sights} == {last.mount.calibration}
    assert seen.sights[-1].areas == last.areas
    assert seen.ids == {min(last.visitors, key=lambda visitor: visitor.x).id}
    assert seen.between(1.5).worst_gap < 0.15


def test_what_is_kept_for_a_restart_shows_nobody_who_walked_through():
    room = scene(6, fps=10)
    room.person((-2.2, 3.2), enters=3.5).walk((0, 3.2))
    tracker = Tracker()
    watch(room, tracker)
    kept = unpack(tracker.state_without_pictures()).room
    empty = Tracker()
    watch(scene(6, fps=10), empty)
    walls = unpack(empty.state()).room.depth
    for image in (kept.depth, kept.rival):
        assert np.count_nonzero((image > 0) & (image < walls - 0.5)) < 20


@given(st.data())
def test_a_damaged_state_is_refused(state, data):
    at = data.draw(st.integers(0, 30) | st.integers(0, len(state) - 1))
    for damaged in (state[:at], state[:at] + bytes([state[at] ^ 0x5A]) + state[at + 1 :]):
        with pytest.raises(Problem, match="stored room"):
            Tracker(damaged)


def test_a_state_of_a_newer_version_is_refused(state):
    with pytest.raises(Problem, match=r"format 2.*Upgrade"):
        Tracker(state.replace(b" 1\n", b" 2\n", 1))


def test_a_covered_lens_is_reported_and_the_visitor_is_known_again_afterwards():
    room = visit(10)
    room.cover(at=5, seconds=3)
    seen = watch(room)
    assert seen.between(6.2, 8).faults == {"covered"}
    assert not seen.between(6.2, 8).ids
    assert not seen.between(8).faults
    assert seen.between(8.2).recall == 1
    assert seen.ids == {1}


def test_a_picture_with_no_floor_is_reported_until_one_shows():
    shots, tracker = Film(visit()), Tracker()
    lens, random = shots.frame(0).lens, np.random.default_rng(1)
    for k in range(20):
        depth = random.integers(500, 6000, (120, 160), np.uint16)
        sight = tracker.step(Frame(k / 10, depth, lens))
    assert ([fault.code for fault in sight.faults], sight.mount) == (["no_floor"], None)
    assert tracker.pixel(0, 3, 0) is None
    for k in range(20, 40):
        sight = tracker.step(shots.frame(k))
    assert not sight.faults
    assert len(sight.visitors) == 1


def test_a_floor_point_is_projected_into_the_full_size_frame():
    room, tracker = visit(1, size=(640, 480)), Tracker()
    watch(room, tracker)
    centre = room.mount.height / np.tan(np.radians(room.mount.pitch))
    assert tracker.pixel(0, centre, 0) == pytest.approx((320, 240), abs=4)
    assert tracker.pixel(0, -3, 0) is None


@settings(max_examples=40)
@given(
    st.booleans(),
    st.sampled_from([(1, 1), (3, 2), (17, 9), (160, 120)]),
    st.lists(st.tuples(st.floats(-1, 12), st.integers(0, 65535), st.integers(1, 40)), max_size=12),
)
def test_no_frame_ends_a_run(state, restarted, size, steps):
    tracker, t = Tracker(state if restarted else None), 6.0
    lens = Lens(*size, 0.9 * size[0], 0.9 * size[0], size[0] / 2, size[1] / 2)
    for gap, most, patch in steps:
        t += gap
        patches = np.random.default_rng(most).integers(0, most + 1, size[::-1], np.uint16)
        depth = patches.repeat(patch, axis=0).repeat(patch, axis=1)[: size[1], : size[0]]
        sight = tracker.step(Frame(t, depth, lens))
        assert len({visitor.id for visitor in sight.visitors}) == len(sight.visitors)
    Tracker(tracker.state())
