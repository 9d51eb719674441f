"""What the boss chooses, and at what pace: principles 2, 5 and 7."""

from collections import Counter
from itertools import groupby

import pytest
from msgspec.structs import replace

from events.boss import BOSS, BossOpened, ComboLinked, Telegraphed
from events.combat import Moved
from rules.boss.choice import choose
from rules.boss.habits import habits_of
from rules.boss.lair import Ball
from rules.boss.turn import Report, Turn
from rules.combat.state import Motion
from tests.support.lair import NORCIEL, Duel

DRAWS = 1000


def choices(band, habits=(), phase=1, recent=(), sheet=NORCIEL, ball=None, **state):
    duel = Duel(phase=phase, sheet=sheet)
    duel.tick()
    boss = replace(duel.boss, recent=recent, **state)
    fight = replace(duel.match, progress=replace(duel.match.progress, ball=ball))
    turns = (Turn(boss, Report(t, fight, ()), duel.content) for t in range(DRAWS))
    return Counter(getattr(choose(turn, band, habits), "id", None) for turn in turns)


@pytest.mark.parametrize(
    ("band", "group"),
    [("close", ["smash", "sweep"]), ("mid", ["dash", "throw"]), ("far", ["dash", "throw"])],
)
def test_distance_picks_the_group_four_times_in_five(band, group):
    chosen = choices(band)
    assert 0.76 < sum(chosen[pattern] for pattern in group) / DRAWS < 0.84


@pytest.mark.parametrize(
    ("band", "habit", "answer"),
    [
        ("close", "standing", "smash"),
        ("close", "approaching", "sweep"),
        ("far", "fleeing", "dash"),
        ("far", "kiting", "dash"),
        ("mid", "camping", "throw"),
    ],
)
def test_each_habit_draws_its_answer(band, habit, answer):
    assert choices(band, [habit])[answer] > 1.15 * choices(band)[answer]


def test_a_second_use_in_a_row_is_rare_and_a_third_never_happens():
    assert 15 < choices("close", recent=("sweep", "smash"))["smash"] < 65  # 80% of 5 in 105.
    assert choices("close", recent=("smash", "smash"))["smash"] == 0


def test_when_every_weight_is_zero_it_still_attacks():
    patterns = {id: replace(one, habit_pct={"standing": 0}) for id, one in NORCIEL.patterns.items()}
    chosen = choices("close", ["standing"], sheet=replace(NORCIEL, patterns=patterns))
    assert chosen.keys() == {"smash", "sweep", "dash", "throw"}


def test_each_phase_adds_a_pattern():
    one, two, three = (set(choices("mid", phase=phase)) for phase in (1, 2, 3))
    assert (two - one, three - two) == ({"dash_smash"}, {"whirl"})


def test_a_phase_opens_with_what_is_new_in_it():
    assert set(choices("far", phase=3, stance="changing")) == {"whirl"}
    assert "dash" not in choices("far", phase=2, stance="changing")


def test_without_its_ball_it_can_only_dash():
    ball = Ball(Motion(0, 0, 0), 0)
    assert set(choices("far", phase=3, ball=ball, combo=1)) == {"dash", None}


def read_after(ms, gap, move):
    duel = Duel(sheet=replace(NORCIEL, waking_ms=60_000), gap=gap)
    duel.press(move=move)
    for _ in range(ms // 50 - 1):
        duel.stand(gap)
        duel.tick()
    turn = Turn(duel.boss, Report(duel.t, duel.match, ()), duel.content)
    return habits_of(turn, duel.match.bodies["hero"])


def test_it_reads_habits_from_what_players_do():
    assert read_after(500, 100, (0, 0)) == ("standing",)
    assert read_after(500, 400, (-1, 0)) == ("approaching",)
    # It first looks at 500 ms.
    assert read_after(2950, 400, (1, 0)) == ("fleeing",)
    assert read_after(3000, 400, (0, 1)) == ("fleeing", "kiting")
    assert read_after(4450, 200, (0, 0)) == ("standing",)
    assert read_after(4500, 200, (0, 0)) == ("standing", "camping")


@pytest.mark.parametrize(("phase", "longest"), [(1, 1), (3, 3)])
def test_combos_come_with_later_phases_and_end_in_an_opening(phase, longest):
    duel = Duel(phase=phase)
    duel.wait(120_000)
    patterns = duel.events(Telegraphed)

    assert max(told.combo for told in patterns) == longest
    assert max(len(list(run)) for _, run in groupby(told.pattern for told in patterns)) <= 2
    assert all(link.until - t >= 200 for t, link in duel.timed(ComboLinked))
    assert min(opened.until - t for t, opened in duel.timed(BossOpened)) >= 1000


def test_against_a_hero_in_a_corner_it_stays_in_the_arena():
    duel = Duel(phase=3)
    duel.commit([Moved("hero", 0, 0)])
    for _ in range(1200):
        duel.tick()
        x, y = duel.place(BOSS)
        assert 0 <= x <= NORCIEL.width
        assert 0 <= y <= NORCIEL.height
    assert [verdict.breaches for verdict in duel.audit() if not verdict.fair] == []
