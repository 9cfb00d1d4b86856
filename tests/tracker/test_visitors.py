import numpy as np
import pytest

from tests.tracker.watching import scene, watch
from tracker.simulator import Mount


def test_a_visitor_is_reported_soon_after_arriving_and_not_after_leaving():
    room = scene(9, fps=30)
    ann = room.person((-2.6, 3), enters=1).walk((0, 3)).wait(1).leave(speed=1.3)
    seen = watch(room)
    assert not seen.between(0, 1).ids
    assert seen.recall == 1
    assert seen.ids == {1}
    assert not seen.between(ann.t).ids
    assert np.median([v.height for v in seen.reports_of(ann)]) == pytest.approx(1.72, abs=0.04)
    assert seen.between(2.8, 3.2).sights[0].visitors[0].speed == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(("size", "fps"), [((80, 60), 15), ((320, 240), 4), ((1280, 720), 5)])
def test_any_resolution_and_frame_rate(size, fps):
    room = scene(5, size=size, fps=fps)
    room.person((-2.3, 3.2), enters=0.5).walk((0.5, 3))
    room.person((2.6, 4), enters=0.5).walk((-0.8, 4))
    seen = watch(room).between(2)
    assert seen.recall > 0.95
    assert seen.everyone_keeps_an_id()


@pytest.mark.parametrize(("apart", "height"), [(0.45, 1.75), (0.42, 1.0), (0.9, 1.6), (0.7, 1.1)])
def test_people_shoulder_to_shoulder_or_holding_hands_are_two(apart, height):
    room = scene(7)
    pair = [room.person((0, 5.5), enters=0.5), room.person((apart, 5.5), enters=0.5, height=height)]
    if apart > 0.5:
        pair[0].hold_hands(pair[1])
    for k, one in enumerate(pair):
        one.walk((k * apart - 0.3, 2.6), speed=0.7)
    seen = watch(room).between(1.3)
    assert seen.recall > 0.97
    assert seen.everyone_keeps_an_id()
    assert len(seen.ids) == 2
    assert not seen.gestures


@pytest.mark.parametrize("pushed", [False, True])
@pytest.mark.parametrize("start", [(-2.8, 3.4), (0.5, 5.2)])
def test_someone_in_a_wheelchair_counts_and_is_not_crouching(pushed, start):
    room = scene(8)
    rider = room.person(start, wheelchair=True, enters=0.5)
    if pushed:
        way = np.subtract(start, (0.4, 3))
        room.person(tuple(start + 0.7 * way / np.hypot(*way)), enters=0.5).push(rider, (0.4, 3))
    else:
        rider.walk((0.4, 3), speed=0.8).face()
    seen = watch(room).between(1.5)
    assert seen.recall > 0.95
    assert seen.everyone_keeps_an_id()
    assert len(seen.ids) == 1 + pushed
    assert not any(visitor.crouching for visitor in seen.reports_of(rider))
    assert not seen.gestures


@pytest.mark.parametrize("height", [1.05, 1.9])
def test_crouching_is_measured_against_ones_own_height(height):
    room = scene(9)
    ann = room.person((-2, 3.5), height=height, enters=0.5).walk((0, 3.5)).face()
    ann.crouch().wait(2).stand()
    seen = watch(room).between(1.5)
    pairs = [(p["crouching"], v.crouching) for p, v in seen.sightings() if "crouching" in p]
    assert sum(true for true, _ in pairs) > 20
    assert np.mean([true == said for true, said in pairs]) > 0.97
    assert len(seen.ids) == 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_identity_survives_crossings(seed):
    room = scene(12, seed=seed)
    for k in range(4):
        side, y = (-1) ** k, 2.7 + 0.55 * k
        walker = room.person((side * 2.9, y), enters=0.5 + 0.2 * seed * k)
        walker.walk((-side * 1.2, y), (side * 1.0, y), speed=0.9 + 0.1 * k)
    seen = watch(room)
    assert seen.recall > 0.97
    assert seen.everyone_keeps_an_id()


def test_a_visitor_hidden_for_three_seconds_keeps_sounding_and_keeps_their_id():
    room = scene(12, mount=Mount(height=1.8, pitch=15))
    child = room.person((1.5, 4), height=1.2, enters=0.5).walk((0, 4)).face()
    room.person((-2, 2.4), girth=1.3, enters=2).walk((0, 2.4)).face().wait(2.3).leave()
    seen = watch(room)
    assert seen.everyone_keeps_an_id()
    own = seen.reports_of(child)[0].id
    assert all(own in {v.id for v in sight.visitors} for sight in seen.between(2).sights)


def test_identity_survives_three_seconds_behind_a_screen():
    room = scene(11)
    room.box((0, 3), (1.0, 0.2, 2.2))
    room.person((-2.4, 4), enters=0.5).walk((0, 4)).wait(2).walk((1.7, 4))
    assert watch(room).ids == {1}


def test_identity_survives_a_head_out_of_view():
    room = scene(11, mount=Mount(height=2.0, pitch=32))
    room.person((-1.5, 1.8), height=1.85, enters=0.5).walk((0, 1.8), (0, 4), (0.3, 1.8))
    seen = watch(room).between(1.7)
    assert all([v.id for v in sight.visitors] == [1] for sight in seen.sights)
    assert not any(sight.visitors[0].crouching for sight in seen.sights)


def test_dark_hair_costs_nobody_their_melody():
    room = scene(7)
    room.person((-2.5, 3.5), dark_hair=True, enters=0.5).walk((1, 4.5), (0, 2.5))
    seen = watch(room)
    assert seen.recall > 0.97
    assert seen.ids == {1}


@pytest.mark.parametrize(("count", "heights"), [(12, (1.55, 1.9)), (30, (1.0, 1.4))])
def test_a_group_of_twelve_and_a_class_of_thirty_children(count, heights):
    random = np.random.default_rng(count)
    room = scene(12, fps=10, mount=Mount(height=3.0, pitch=30))
    rows = count // 6
    for k in range(count):
        row, column = divmod(k, 6)
        x, y = (column - 2.5) * 0.56 + 0.25 * (row % 2), 5.1 - row * 2.4 / rows
        place = tuple(random.normal((x, y), 0.03))
        one = room.person((x - 4.6, place[1]), height=random.uniform(*heights), enters=1)
        one.wait(0.4 * row).walk(place, speed=0.8).face(random.uniform(-60, 60))
    seen = watch(room)
    assert seen.recall > 0.95
    assert seen.ghosts < 0.02 * count
    assert seen.between(11).recall == 1
    assert count - 1 <= len(seen.sights[-1].visitors) <= count  # one child is hidden
    assert seen.between(9).everyone_keeps_an_id()
    assert len(seen.ids) <= 1.1 * count
    assert not seen.gestures


@pytest.mark.parametrize("away", [2.5, 4.5])
def test_a_still_visitor_does_not_jitter(away):
    room = scene(7, fps=30)
    ann = room.person((-1, away), enters=0.5).walk((0.3, away)).face()
    places = np.array([(v.x, v.y) for v in watch(room).between(3.5).reports_of(ann)])
    assert np.linalg.norm(places - places.mean(axis=0), axis=1).max() < 0.02
