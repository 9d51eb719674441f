from math import hypot

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.combat import Attacked, Damaged, Dodged, Moved, Parried
from rules.combat.casts import begin_cast
from rules.combat.scene import Scene
from rules.match.commands import ChooseAwakening, PickCard, UseSkill
from rules.match.modes import MODES
from tests.support.matches import CLASSES, Yard, character

directions = st.tuples(*[st.floats(-1, 1) | st.floats()] * 2)
near_corners = st.tuples(st.sampled_from([-1500, -1489, 0, 1497]), st.sampled_from([-1000, 0, 991]))
aims = st.tuples(st.integers(), st.integers())
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def on_map(yard):
    x, y = yard.place("hero")
    return 0 <= x <= 3000 and 0 <= y <= 2000


@seeded
@given(near_corners, st.lists(st.tuples(directions, st.integers(0, 4)), min_size=1, max_size=15))
def test_no_move_is_faster_than_the_hero_or_leaves_the_map(start, moves):
    yard = Yard("archer")
    yard.put("hero", *start)
    for direction, ticks in moves:
        yard.press(move=direction)
        for _ in range(ticks):
            yard.tick()
            assert on_map(yard)
    assert all(hypot(moved.vx, moved.vy) <= 180 for moved in yard.events(Moved))
    x, y = yard.offset("hero")
    assert hypot(x - start[0], y - start[1]) <= 180 * yard.t / 1000


@seeded
@given(st.sampled_from(CLASSES), near_corners, aims, directions, st.integers(0, 12))
def test_no_dash_or_dodge_leaves_the_map(kind, start, aim, direction, dodge_tick):
    yard = Yard(kind)
    yard.put("hero", *start)
    yard.act("hero", UseSkill("w", *aim))
    for n in range(20):
        yard.press(move=direction, dodge=direction if n == dodge_tick else None, seq=n)
        assert on_map(yard)


def test_a_held_direction_is_one_event_and_a_wall_ends_it():
    yard = Yard("warrior")
    yard.press(move=(1, 0))
    assert [yard.press(move=(1, 0)), yard.tick()] == [[], []]
    yard.wait(900)
    assert yard.offset("hero") == (168, 0)
    yard.wait(10_000)
    assert yard.place("hero") == (3000, 1000)
    assert yard.match.bodies["hero"].motion.still


def test_a_hero_walks_on_after_a_stun_without_being_told_again():
    yard = Yard("warrior")
    yard.stun("hero", 500)
    yard.press(move=(0, -1))
    yard.wait(1450)
    assert yard.offset("hero") == (0, -168)


def test_a_numbered_input_comes_back_even_if_it_changes_nothing():
    yard = Yard("warrior")
    assert yard.press(move=(0, 0), seq=7) == [Moved("hero", *Yard.HOME, seq=7)]


def test_a_dodge_covers_120_px_unharmed_and_then_waits_one_and_a_half_seconds():
    yard = Yard("mage")
    yard.dummy(0, 900, attack=10, reach=2000)
    for _ in range(30):
        yard.press(dodge=(-1, 0))
    assert yard.offset("hero") == (-120, 0)
    assert yard.amounts(Damaged) == [(1050, 10)]
    yard.press(dodge=(0, 0))
    assert [t for t, _ in yard.timed(Dodged)] == [50, 1550]


@pytest.mark.parametrize(("early_ms", "parried"), [(50, True), (150, True), (200, False)])
def test_a_parry_stops_a_blow_within_200_ms_and_stuns_the_attacker(early_ms, parried):
    yard = Yard("warrior", level=1)
    yard.press(parry=True)
    yard.wait(early_ms - 50)
    foe = yard.dummy(200, attack=10, reach=200)
    yard.tick()
    assert yard.events(Parried) == ([Parried(foe, "hero", "basic")] if parried else [])
    assert len(yard.events(Damaged)) == (0 if parried else 1)
    assert yard.match.bodies[foe].has("stun", yard.t) == parried


def test_a_stunned_hero_does_nothing_and_is_told_why():
    yard = Yard("warrior")
    yard.dummy(50)
    yard.stun("hero", 500)
    assert yard.cast("w").code == "STUNNED"
    assert yard.press(dodge=(1, 0), parry=True) == []
    yard.wait(450)
    assert [t for t, _ in yard.timed(Attacked)] == [500]


def test_refusals_give_their_reason_in_both_languages():
    yard = Yard("sniper")
    assert yard.act("hero", PickCard("A01")).code == "NOT_OFFERED"
    assert yard.act("hero", ChooseAwakening("AW01")).code == "NOT_OFFERED"
    assert yard.act("stranger", UseSkill("w", 0, 0)).code == "WRONG_STATE"
    yard.cast("e")
    assert yard.cast("w").code == "WRONG_STATE"
    yard.wait(550)
    message = yard.cast("e").message
    assert message.en == "That skill is ready in 29.5 s."
    assert message.ko == "29.5초 후에 다시 사용할 수 있습니다."
    yard.wound("hero", 0)
    assert yard.cast("e").code == "DEAD"


def test_a_dodge_breaks_off_a_snipe_and_the_cooldown_stays_spent():
    yard = Yard("sniper")
    yard.dummy(600)
    yard.cast("e", 600)
    yard.press(dodge=(0, 1))
    yard.wait(4000)
    assert yard.events(Damaged) == []
    assert yard.cast("e").code == "ON_COOLDOWN"


def test_an_enemy_can_cast_a_skill_and_its_stun_breaks_off_a_snipe():
    yard = Yard("sniper")
    foe = yard.dummy(100, hp=500)
    yard.cast("e")
    scene = Scene(yard.match, MODES["arena"], yard.t, yard.content)
    begin_cast(scene, scene.bodies[foe], yard.content.skills["shield_charge"], Yard.HOME)
    yard.commit(scene.events)
    yard.wait(1000)
    assert yard.offset(foe) == (-50, 0)
    assert yard.amounts(Damaged, target="hero") == [(550, 50)]
    assert yard.cast("w").code == "STUNNED"
    yard.wait(3000)
    assert yard.events(Damaged, cause="snipe") == []


def test_casting_an_effect_again_renews_it_and_does_not_stack():
    yard = Yard("guardian", character("guardian", id="other"))
    yard.put("other", -1000)
    yard.dummy(200, attack=100, reach=200)
    yard.cast("e")
    yard.wait(2000)
    yard.cast("e", hero="other")
    yard.wait(5100)
    assert [hit.amount for hit in yard.events(Damaged)] == [35] * 7 + [70]
