import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.combat import Moved
from events.survivor import Jumped, SteppedOff
from rules.survivor.physics import platform_at
from tests.support.runs import Run

GROUND = Run.HOME[1]
LEDGE_LEFT, LEDGE_RIGHT, ON_LEDGE = 820, 1140, 480


def path(run, ticks):
    return [(run.tick(), run.place("hero"))[1] for _ in range(ticks)]


def test_the_hero_runs_six_metres_a_second_and_only_a_change_is_an_event():
    run = Run()
    run.press(move=(1, -1))
    run.wait(1000)
    assert run.place("hero") == (Run.HOME[0] + 300, GROUND)
    assert len(run.events(Moved)) == 1


def test_a_jump_rises_three_and_a_half_metres_in_two_events():
    run = Run()
    run.press(jump=True)
    assert GROUND - min(y for _, y in path(run, 25)) == 175
    x = Run.HOME[0]
    assert run.events(Moved) == [
        Moved("hero", x, GROUND, vy=-776, ay=1717),
        Moved("hero", x, GROUND),
    ]


def test_in_the_air_the_hero_steers_at_seven_tenths():
    run = Run()
    run.press(move=(1, 0), jump=True)
    run.press(move=(-1, 0))
    run.wait(1000)
    assert [move.vx for move in run.events(Moved)] == [210, -210, -300]


def test_a_platform_lets_the_hero_up_through_it_and_then_holds():
    run = Run()
    run.put(900, GROUND)
    run.press(jump=True)
    run.wait(2000)
    assert run.place("hero") == (900, ON_LEDGE)


@pytest.mark.parametrize(("late_ms", "jumps"), [(50, 1), (100, 1), (150, 0)])
def test_a_jump_still_works_for_120_ms_after_a_ledge_and_only_once(late_ms, jumps):
    run = Run()
    run.put(LEDGE_RIGHT, ON_LEDGE)
    run.press(move=(1, 0))
    run.tick()
    assert run.timed(SteppedOff)[0][0] == run.t
    run.wait(late_ms - 50)
    run.press(jump=True)
    run.press(jump=True)
    assert len(run.events(Jumped)) == jumps


@pytest.mark.parametrize(("early_ms", "jumps"), [(50, 2), (150, 2), (200, 1)])
def test_a_jump_pressed_up_to_150_ms_before_landing_happens_on_landing(early_ms, jumps):
    lands_at = 1000
    run = Run()
    run.press(jump=True)
    run.wait(lands_at - early_ms - 100)
    run.press(jump=True)
    run.wait(2000)
    assert [t for t, _ in run.timed(Jumped)] == [50, lands_at][:jumps]


@pytest.mark.parametrize(
    ("x", "rests_at"),
    [
        (LEDGE_LEFT - 15, (LEDGE_LEFT, ON_LEDGE)),
        (LEDGE_RIGHT + 15, (LEDGE_RIGHT, ON_LEDGE)),
        (LEDGE_LEFT - 16, (LEDGE_LEFT - 16, GROUND)),
    ],
)
def test_a_near_miss_is_pushed_on_to_the_ledge(x, rests_at):
    run = Run()
    run.put(x, ON_LEDGE - 50, ay=1717)
    run.wait(1000)
    assert run.place("hero") == rests_at


def test_stepping_off_slowly_is_not_undone_by_the_edge_push():
    run = Run()
    run.put(LEDGE_RIGHT, ON_LEDGE)
    run.press(move=(0.1, 0))
    run.wait(1000)
    assert run.place("hero")[1] == GROUND


def test_every_platform_can_be_reached_from_the_ground():
    platforms = Run().progress.platforms
    reached, frontier = {platforms[0]}, [(900, 640), (300, 640), (2200, 640), (2800, 640)]
    while frontier:
        x, y = frontier.pop()
        for way in (-1, 0, 1):
            run = Run()
            run.put(x, y - 20)
            run.press(move=(way, 0), jump=True)
            while run.hero.motion.ay:
                run.tick()
            there = platform_at(platforms, run.hero.motion.x, run.hero.motion.y + 20)
            if there not in reached:
                reached.add(there)
                frontier += [(there.left, there.y), (there.right, there.y)]
    assert reached == set(platforms)


def test_a_numbered_input_is_answered_even_if_nothing_changes():
    assert Run().press(seq=7) == [Moved("hero", *Run.HOME, seq=7)]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    st.sampled_from([30, 500, 1100, 3170]),
    st.lists(st.tuples(st.floats(), st.booleans(), st.integers(0, 12)), min_size=10, max_size=25),
)
def test_whatever_is_pressed_the_hero_is_on_a_platform_or_falling_and_on_the_stage(x, presses):
    run = Run(P18=5)
    run.put(x, GROUND)
    for way, jump, ticks in presses:
        run.press(move=(way, 0), jump=jump, dodge=(1, 0), parry=True)
        for x, y in path(run, ticks):
            assert 0 <= x <= run.match.width
            assert 0 <= y <= GROUND
        if not run.hero.motion.ay:
            x, y = run.place("hero")
            assert platform_at(run.progress.platforms, x, y + 20)
