import math

from hypothesis import given, settings
from hypothesis import strategies as st

from mapper.fit import fit
from mapper.floor import lay_out
from mapper.geometry import inside, reachable
from wiring.messages import Area
from wiring.settings.room import Floor

WALL = Area(kind="tracked", outline=(-0.8, 1.5, 0.8, 1.5, 2.6, 5, -2.6, 5))


def box(kind, x, y, width, depth):
    return Area(kind=kind, outline=(x, y, x + width, y, x + width, y + depth, x, y + depth))


def test_a_wall_mount_has_repetition_near_and_the_other_corners_far():
    repetition, periodicity, noise = fit([WALL])
    assert repetition[1] < 2
    assert periodicity[0] > 1.5
    assert noise[0] < -1.5
    assert min(periodicity[1], noise[1]) > 4


@settings(max_examples=20)
@given(
    st.sampled_from([WALL, box("tracked", -1.2, -1, 2.4, 2)]),
    st.lists(st.tuples(st.floats(-3, 2), st.floats(1, 5), st.floats(0.2, 1.5)), max_size=3),
)
def test_every_corner_can_be_reached_whatever_the_furniture(view, things):
    areas = [view, *(box("furniture", x, y, width, 0.5) for x, y, width in things)]
    corners = fit(areas)
    assert all(reachable(corner, areas) for corner in corners)
    assert min(math.dist(corners[n], corners[n - 1]) for n in range(3)) > 1


def test_no_corner_lies_in_a_mask():
    mask = [(1, 0), (4, 0), (4, 6), (1, 6)]
    assert not any(inside(corner, mask) for corner in fit([WALL], [mask]))


def test_a_floor_with_no_room_is_a_fault():
    layout = lay_out(Floor(), "a", [box("tracked", 0, 2, 0.3, 0.3)])
    assert [fault.code for fault in layout.faults] == ["no_room"]
