import numpy as np
import pytest

from tests.tracker.watching import scene, watch
from tracker.core import Tracker
from tracker.frames import Frame
from tracker.simulator import Film


def hold_still(tracker, film, start, end, step):
    """Fresh noise on an unchanging scene, far quicker than filming all of it."""
    shots = [film.frame(film.frames + k) for k in range(20)]
    times = np.arange(start, end, step)
    return {
        t: tracker.step(Frame(t, shots[k % 20].depth, shots[0].lens)) for k, t in enumerate(times)
    }


def test_still_visitors_stay_for_ten_minutes_fall_silent_after_thirty_and_return_on_moving():
    room = scene(7, fps=10)
    room.box((1, 4.2), (1.5, 0.4, 0.45))
    ann = room.person((-2.5, 3), enters=1).walk((-0.6, 3)).face()
    room.person((2.6, 3.6), enters=1).walk((1, 3.6), (1, 4.1)).face().sit()
    tracker = Tracker()
    ids = watch(room, tracker).ids
    sights = hold_still(tracker, Film(room), 7, 1900, 1.0)
    assert len(ids) == 2
    assert all({v.id for v in sight.visitors} == ids for t, sight in sights.items() if t < 1790)
    assert not any(sight.visitors for t, sight in sights.items() if t > 1815)
    ann.at(1900).walk((-0.6, 4.2))
    film = Film(room)
    later = [tracker.step(film.frame(number)) for number in range(19000, 19015)]
    assert [(round(v.x), round(v.y)) for v in later[-1].visitors] == [(-1, 4)]


def test_a_still_child_outlasts_a_stream_of_passers_by():
    room = scene(100, fps=4)
    child = room.person((0, 3.8), height=1.15)
    for y, speed in [(2.7, 0.5), (3.3, 0.7)]:
        room.person((-1.2, y), enters=1).walk(*[(0.7, y), (-0.7, y)] * 26, speed=speed)
    seen = watch(room)
    assert seen.between(90).recall > 0.95
    assert len({visitor.id for visitor in seen.reports_of(child)}) == 1


def move_a_bench(room):
    room.box((1, 5), (1.5, 0.4, 0.45)).at(5).move((-0.5, 3.5))


def move_a_plinth(room):
    room.box((1, 5), (0.4, 0.4, 1.1)).at(5).move((-0.5, 3.5))


def move_a_cabinet(room):
    room.box((1, 5), (0.6, 0.4, 1.8)).at(5).move((-0.5, 3.5))


def open_a_door(room):
    room.door((0.5, 5.0)).at(5).swing(-80)


def leave_a_bag(room):
    room.person((-2.5, 3), enters=1).walk((0, 3)).crouch().stand().leave()
    room.box((0.1, 2.7), (0.4, 0.25, 0.55), enters=4.3)


def carry_a_plinth(room):
    room.person((-2.5, 3.5), enters=1).walk((0, 3.5)).wait(1).leave()
    room.box((-2.05, 3.5), (0.4, 0.4, 1.1), enters=1).move((0.45, 3.5), seconds=2.5)


@pytest.mark.parametrize(
    "change",
    [move_a_bench, move_a_plinth, move_a_cabinet, open_a_door, leave_a_bag, carry_a_plinth],
)
def test_furniture_makes_no_music_and_becomes_part_of_the_room(change):
    room = scene(10, fps=10)
    change(room)
    tracker = Tracker()
    seen = watch(room, tracker)
    assert len(seen.ids) == len(room.people)
    assert seen.ghosts < 0.05
    film = Film(room)
    sights = hold_still(tracker, film, 10, 35, 0.25)
    assert not any(sight.visitors or sight.faults for sight in sights.values())
    depth = film.frame(film.frames).depth / np.float32(1000)
    assert tracker._memory.room.foreground(depth).sum() < 15


def test_people_who_were_there_first_are_found_and_leave_no_ghosts():
    room = scene(14, fps=10, room=(7, 5.5, 3.2))
    room.box((1.5, 4.5), (0.4, 0.4, 1.05))
    for k, (place, height) in enumerate(
        [((-0.8, 2.8), 1.8), ((0.3, 3.6), 1.1), ((-0.6, 4.9), 1.6)]
    ):
        room.person(place, height=height).wait(4 + k).leave()
    seen = watch(room)
    assert seen.between(0.5).recall > 0.97
    assert len(seen.ids) == 3
    assert not seen.between(10).ids
