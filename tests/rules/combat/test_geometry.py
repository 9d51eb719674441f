from math import cos, hypot, radians

import pytest

from events.shapes import Box, Circle, Cone, Line, Ring
from rules.combat.geometry import kept_in, polar, touches
from rules.combat.numbers import die, percent
from rules.combat.state import Motion


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        (Circle(50), [(0, 0), (30, 40)], [(31, 40)]),
        (Ring(20, 50), [(20, 0), (0, -50)], [(19, 0), (0, 51)]),
        (Cone(100, 90), [(0, 0), (60, 60), (0, 100)], [(61, 60), (0, 101), (0, -1)]),
        (Cone(100, 270), [(60, -60), (-100, 0)], [(59, -60), (0, -50)]),
        (Line(100, 20), [(10, 0), (-10, 100)], [(11, 50), (0, 101), (0, -1)]),
        (Box(100, 40), [(50, -20)], [(51, 0), (0, 21)]),
    ],
)
def test_a_shape_that_faces_down_includes_its_edge_and_no_more(shape, inside, outside):
    assert [point for point in inside + outside if touches(shape, (0, 0), (0, 7), point)] == inside


def test_a_body_is_touched_at_its_edge():
    assert touches(Line(100, 20), (0, 0), (1, 0), (50, 26), radius=16)
    assert not touches(Line(100, 20), (0, 0), (1, 0), (50, 27), radius=16)


def test_a_direction_is_never_longer_than_asked():
    assert all(998 < hypot(*polar(degrees, 1000)) <= 1000 for degrees in range(360))
    assert [polar(degrees, 5) for degrees in (0, 90, 180, -90)] == [
        (5, 0),
        (0, 5),
        (-5, 0),
        (0, -5),
    ]


def test_no_cosine_is_so_near_a_half_that_platforms_could_round_it_differently():
    assert all(abs(10_000 * cos(radians(n / 2)) % 1 - 0.5) > 1e-6 for n in range(720))


def test_an_aim_beyond_the_screen_keeps_its_direction():
    assert kept_in(Box(1280, 720), (6400, -1000)) == (640, -100)
    assert kept_in(Box(1280, 720), (-1000, 3600)) == (-100, 360)


def test_the_motion_formula_is_frozen():
    motion = Motion(since=1000, x=100, y=500, vx=-168, vy=-700, ay=1717)
    assert [motion.place(t) for t in (1000, 1050, 1400, 2000)] == [
        (100, 500),
        (92, 468),
        (33, 358),
        (-68, 658),
    ]


def test_percentages_round_half_up_once():
    assert (percent(45, 150), percent(5, 50, 50)) == (68, 1)


def test_a_die_depends_on_each_of_its_arguments():
    rolls = [
        (1, 50, "crit", 0),
        (2, 50, "crit", 0),
        (1, 100, "crit", 0),
        (1, 50, "drop", 0),
        (1, 50, "crit", 1),
    ]
    assert len({die(*roll, sides=2**32) for roll in rolls}) == len(rolls)
