import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.simulator import SCENES, Film, Mount, Scene, film
from wiring.messages import Gesture


def cloud(frame, mount):
    """Each pixel with a reading as (x, y, z), worked out without the simulator's own optics."""
    v, u = np.nonzero(frame.depth)
    lens, pitch, ahead = frame.lens, math.radians(mount.pitch), frame.depth[v, u] / 1000
    right, down = (u - lens.cx) / lens.fx * ahead, (v - lens.cy) / lens.fy * ahead
    y = ahead * math.cos(pitch) - down * math.sin(pitch)
    return right, y, mount.height - ahead * math.sin(pitch) - down * math.cos(pitch)


def figure(scene, number=0):
    x, y, z = cloud(Film(scene).frame(number), scene.mount)
    kept = (z > 0.15) & (y < 5.5) & (abs(x) < 3)
    return x[kept], y[kept], z[kept]


@given(st.floats(-1, 1), st.floats(3, 4.5), st.floats(1, 2), st.floats(18, 26))
def test_a_person_is_drawn_where_and_as_tall_as_the_truth_says(x, y, height, pitch):
    scene = Scene(mount=Mount(2.6, pitch))
    scene.person((x, y), height=height)
    xs, ys, zs = figure(scene)
    assert np.median(xs) == pytest.approx(x, abs=0.07)
    assert np.median(ys) == pytest.approx(y - 0.08, abs=0.07)  # the camera sees their front
    assert zs.max() == pytest.approx(height, abs=0.06)


def test_the_left_arm_of_someone_facing_the_camera_is_on_its_right():
    scene = Scene()
    scene.person((0, 3)).arms(left=True)
    xs, _, _ = figure(scene, 30)
    assert (xs.min(), xs.max()) == pytest.approx((-0.3, 0.9), abs=0.08)


def test_only_quick_arms_and_a_deep_crouch_are_in_the_truth():
    scene = Scene(5, size=(64, 48), fps=10)
    scene.person((0, 3)).arms(True, True).arms(False, False, seconds=2).clap(1).crouch()
    truths = [truth for _, truth in film(scene)]
    gestures = [(truth["t"], one["name"]) for truth in truths for one in truth["gestures"]]
    assert gestures == [(0.4, "change_instrument")]
    assert [truths[n]["visitors"][0].get("crouching") for n in (30, 38, 45)] == [False, None, True]


def test_someone_hidden_is_optional_and_a_wheelchair_is_no_crouch():
    scene = Scene()
    scene.person((0, 3), height=1.9)
    scene.person((0, 3.5), height=1.2)
    scene.person((1.2, 4), wheelchair=True)
    tall, hidden, seated = Film(scene).shot(30)[1]["visitors"]
    assert (tall["optional"], hidden["optional"], seated["optional"]) == (False, True, False)
    assert seated["height"] < 1.45
    assert seated["crouching"] is False


def test_depth_comes_in_a_kinects_steps_and_the_seed_fixes_the_noise():
    first, again, other = (Film(Scene(seed=seed)).frame(3).depth for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    depths = np.unique(first).astype(int)
    assert np.diff(depths)[np.searchsorted(depths, 6000)] == pytest.approx(104, abs=6)


def test_floor_furniture_knocks_and_covers_change_the_picture():
    scene = Scene(shiny=True, room=(12, 7, 3))
    scene.box((0, 4), (1, 0.4, 0.5)).at(1).move((1, 4), seconds=1)
    scene.knock(at=3, yaw=10)
    scene.cover(at=4)
    left_ends = [figure(scene, 30 * second)[0].min() for second in (0, 2, 3)]
    assert left_ends == pytest.approx([-0.5, 0.5, 1.15], abs=0.08)
    assert np.count_nonzero(Film(scene).frame(0).depth[-60:]) < 0.05 * 60 * 320
    assert not Film(scene).frame(120).depth.any()


@pytest.mark.parametrize(
    ("name", "most"), [("visit", 3), ("empty", 0), ("crowd", 8), ("class", 30), ("gestures", 2)]
)
def test_nobody_in_a_named_scene_walks_through_anyone(name, most):
    scene = SCENES[name]()
    moments = np.arange(0, scene.seconds, 0.2)
    crowds = [[one.place(t) for one in scene.people if one.present(t)] for t in moments]
    assert max(map(len, crowds)) == most
    assert all(math.dist(*two) > 0.35 for at in crowds for two in itertools.combinations(at, 2))


def test_the_default_scene_opens_on_a_walk_and_ends_where_it_began():
    camera = Film(SCENES["visit"]())
    [first], [soon], [last] = (camera.shot(n)[1]["visitors"] for n in (0, 15, camera.frames - 1))
    assert not soon["optional"]
    assert soon["x"] - first["x"] > 0.3
    assert (last["x"], last["y"]) == pytest.approx((first["x"], first["y"]))


def test_the_gestures_scene_has_all_seven():
    assert {name for _, name in SCENES["gestures"]().people[0].gestures} == set(Gesture)
