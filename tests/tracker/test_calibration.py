import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tracker.watching import scene, watch
from tracker.simulator import Mount

MOUNTS = {
    "wall": Mount(height=2.4, pitch=22),
    "low": Mount(height=1.2, pitch=0, roll=2),
    "steep": Mount(height=3.2, pitch=45, roll=-8),
    "corner": Mount(height=2.6, pitch=25, roll=12, yaw=25),
    "ceiling": Mount(height=3.4, pitch=90),
    "tilted ceiling": Mount(height=4.0, pitch=72),
}


def assert_found(found, mount, metres=0.06, degrees=1.0):
    assert found.height == pytest.approx(mount.height, abs=metres)
    assert found.pitch == pytest.approx(mount.pitch, abs=degrees)
    assert found.roll == pytest.approx(mount.roll, abs=degrees)


def inside(areas, kind, place):
    outlines = [np.float32(area.outline).reshape(-1, 2) for area in areas if area.kind == kind]
    return any(cv2.pointPolygonTest(outline, place, False) > 0 for outline in outlines)


@pytest.mark.parametrize("name", MOUNTS)
def test_every_mount_is_found_and_its_whole_area_is_tracked(name):
    mount = MOUNTS[name]
    last = watch(scene(3.6, fps=5, mount=mount)).sights[-1]
    assert_found(last.mount, mount)
    if mount.yaw:
        return  # the simulator's coordinates follow the room, and the tracker's the camera
    outline = np.reshape(next(a.outline for a in last.areas if a.kind == "tracked"), (-1, 2))
    assert cv2.contourArea(np.float32(outline)) > 1
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    corners = middle + 0.9 * (outline[:: len(outline) // 5 + 1] - middle)
    room = scene(1, fps=10, mount=mount)
    walker = room.person(tuple(middle), enters=0.5).walk(*map(tuple, corners), speed=1.2)
    room.seconds = walker.t
    seen = watch(room).between(1.2)
    assert np.mean([len(sight.visitors) == 1 for sight in seen.sights]) > 0.97
    assert len(seen.ids) == 1
    assert seen.recall > 0.97


@settings(max_examples=25)
@given(st.floats(1.8, 3.0), st.floats(12, 40), st.floats(-10, 10), st.floats(4.5, 8), st.booleans())
def test_any_wall_mount_is_found_in_a_room_that_is_never_empty(height, pitch, roll, far, shiny):
    mount = Mount(height=height, pitch=min(pitch, 10 * height), roll=roll)
    room = scene(0.8, fps=5, mount=mount, room=(6, far, 3.3), shiny=shiny)
    for place in [(-0.8, 3.0), (0.3, 3.8), (1.1, 3.2), (-1.5, 4.0)]:
        room.person(place)
    assert_found(watch(room).sights[-1].mount, mount, metres=0.12, degrees=2)


@pytest.mark.parametrize(("height", "pitch", "far"), [(1.1, 0, 3.8), (2.0, 10, 4.0)])
def test_a_near_wall_is_not_taken_for_a_floor_seen_from_above(height, pitch, far):
    mount = Mount(height=height, pitch=pitch)
    room = scene(6, fps=10, mount=mount, room=(7, far, 3.2))
    room.person((-2, 3), enters=0.5).walk((0.5, 3))
    seen = watch(room)
    assert_found(seen.sights[-1].mount, mount, metres=0.15, degrees=2)
    assert seen.between(5).recall == 1


def test_areas_hold_furniture_but_not_people_and_then_stay_fixed():
    room = scene(8, fps=10)
    room.box((1.0, 4.0), (0.5, 0.5, 1.0))
    room.person((-1.0, 3.0))
    room.person((-1.8, 4.5)).walk((0, 4.5), (0, 2.5))
    room.box((0, 5), (1.5, 0.4, 0.45), enters=5)
    seen = watch(room)
    areas = seen.sights[-1].areas
    assert all(sight.areas is areas for sight in seen.between(4).sights)
    assert len({sight.mount.calibration for sight in seen.between(0.5).sights}) == 1
    assert inside(areas, "furniture", (1.0, 3.9))
    for free in [(-1.0, 3.0), (-1.0, 2.9), (-1.8, 4.5), (0.0, 4.4), (0.0, 3.0)]:
        assert inside(areas, "tracked", free)
        assert not inside(areas, "furniture", free)
    assert inside(areas, "gestures", (0.0, 3.8))
    assert not inside(areas, "gestures", (0.0, 5.0))
    assert not inside(areas, "tracked", (0.0, 0.5))


def furnished(seconds, **rest):
    room = scene(seconds, fps=10, **rest)
    room.box((1.2, 4.6), (0.5, 0.5, 1.0))
    room.box((-1.0, 5.6), (1.5, 0.4, 0.45))
    room.person((-1.3, 4.2))
    room.person((-2.5, 3.0), enters=1).walk((0.4, 3.0)).face()
    return room


@pytest.mark.parametrize(
    "knock",
    [
        {"yaw": 2},
        {"yaw": -5},
        {"yaw": 9, "pitch": 2},
        {"pitch": 6},
        {"pitch": -4, "roll": 5, "yaw": -11},
        {"height": -0.1, "pitch": 3, "yaw": 3},
    ],
    ids=str,
)
@pytest.mark.parametrize("shiny", [False, True])
def test_after_a_knock_visitors_are_where_they_were(knock, shiny):
    room = furnished(13, shiny=shiny)
    room.knock(at=6, **knock)
    seen = watch(room)
    assert seen.between(10).worst_gap < 0.15
    assert not seen.between(10).faults
    assert len(seen.ids) == 2
    assert len({sight.mount.calibration for sight in seen.between(1).sights}) == 1


def test_a_camera_turned_to_another_part_of_the_room_plays_on_and_says_so():
    room = scene(20, fps=10, room=(9, 6.5, 3.2))
    room.box((1.2, 4.6), (0.5, 0.5, 1.0))
    room.knock(at=5, yaw=65, pitch=5)
    room.knock(at=14, yaw=-65, pitch=-5)
    for side in (-1, 1):
        room.person((side * 3.0, 2.5), enters=8).walk((side * 3.0, 1.4))
    seen = watch(room)
    away = seen.between(10, 14)
    assert all([fault.code for fault in sight.faults] == ["moved"] for sight in away.sights)
    assert all(len(sight.visitors) == 1 for sight in away.sights)
    assert_found(away.sights[-1].mount, Mount(height=room.mount.height, pitch=room.mount.pitch + 5))
    assert not seen.between(18).faults
    assert_found(seen.sights[-1].mount, room.mount)


def test_a_crowd_is_not_taken_for_a_knock():
    room = scene(14, fps=5)
    for k in range(14):
        place = (-1.2 + 0.6 * (k % 5), 1.4 + 0.8 * (k // 5))
        room.person((place[0] + 4, place[1]), enters=4).walk(place, speed=1.3).wait(4).leave()
    seen = watch(room).between(4)
    assert len({sight.mount for sight in seen.sights}) == 1
    assert not seen.faults


def test_taking_a_large_partition_away_is_not_a_knock():
    room = scene(16, fps=5)
    room.box((-0.8, 4.5), (2.2, 0.2, 2.0)).at(5).vanish()
    room.box((1.5, 5.0), (0.5, 0.5, 1.0))
    seen = watch(room).between(4)
    assert len({sight.mount for sight in seen.sights}) == 1
    assert not seen.faults
    assert not seen.ids
