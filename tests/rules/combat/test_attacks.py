"""The basic attack, and every passive."""

from collections import Counter

import pytest

from events.combat import Attacked, Damaged, Died, Healed, StatusApplied, Struck
from tests.support.matches import Yard, character


def targets_per_attack(kind, level=15, seconds=150):
    yard = Yard(kind, level=level)
    for x in range(100, 170, 10):
        yard.dummy(x)
    yard.wait(seconds * 1000)
    return Counter(Counter(t for t, _ in yard.timed(Damaged)).values())


def test_a_melee_attack_sweeps_an_arc_towards_the_nearest_foe():
    yard = Yard("warrior")
    in_arc = [yard.dummy(50), yard.dummy(50, 60)]
    yard.dummy(-60)
    yard.dummy(81)
    yard.tick()
    assert [(hit.target, hit.amount) for hit in yard.events(Damaged)] == [(e, 45) for e in in_arc]


def test_an_interval_between_ticks_does_not_drift():
    yard = Yard("guardian")
    yard.dummy(50)
    yard.wait(20_000)
    assert [hit.ready_at for hit in yard.events(Attacked)] == list(range(1002, 20_952, 952))


def test_a_hero_who_has_waited_saves_up_no_attacks():
    yard = Yard("warrior")
    yard.wait(5000)
    yard.dummy(50)
    yard.wait(1100)
    assert [t for t, _ in yard.timed(Attacked)] == [5050, 6050]


def test_four_lethal_blows_on_one_tick_make_one_death():
    yard = Yard("archer", *(character("archer", id=f"ally{n}") for n in range(3)))
    foe = yard.dummy(0, 50, hp=1)
    yard.tick()
    assert yard.events(Died) == [Died("hero", foe, "basic")]
    assert len(yard.events(Damaged)) == 1


@pytest.mark.parametrize(
    ("kind", "level", "stolen"),
    [("warrior", 4, []), ("warrior", 5, [9]), ("berserker", 15, [20]), ("dark_knight", 15, [17])],
)
def test_basic_attacks_steal_life(kind, level, stolen):
    yard = Yard(kind, level=level)
    yard.wound("hero", 100)
    yard.dummy(50)
    yard.tick()
    assert [heal.amount for heal in yard.events(Healed)] == stolen


def test_an_archer_hits_three_targets_one_time_in_five():
    counts = targets_per_attack("archer")
    assert set(counts) == {1, 3}
    assert counts[3] / counts.total() == pytest.approx(0.2, abs=0.07)
    assert set(targets_per_attack("archer", level=4, seconds=30)) == {1}


def test_a_ranger_always_hits_five():
    assert set(targets_per_attack("ranger", seconds=20)) == {5}


def test_a_sniper_crits_half_the_time_for_double():
    yard = Yard("sniper")
    yard.dummy(100)
    yard.wait(150_000)
    counts = Counter((hit.amount, hit.crit) for hit in yard.events(Damaged))
    assert set(counts) == {(64, False), (128, True)}
    assert counts[128, True] / counts.total() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("kind", ["knight", "paladin", "dark_knight"])
def test_knights_regain_10_hp_a_second_until_they_are_whole(kind):
    yard = Yard(kind)
    yard.wound("hero", yard.match.bodies["hero"].max_hp - 25)
    yard.wait(5000)
    assert yard.amounts(Healed) == [(1000, 10), (2000, 10), (3000, 5)]


def test_a_guardian_takes_30_percent_less():
    yard = Yard("guardian")
    yard.dummy(200, attack=100, reach=200)
    yard.tick()
    assert yard.amounts(Damaged) == [(50, 70)]


def test_a_paladins_attack_heals_other_allies_within_200_px():
    yard = Yard("paladin", character("mage", 1, "near"), character("mage", 1, "far"))
    for ally, x in [("hero", 0), ("near", -200), ("far", -201)]:
        yard.put(ally, x)
        yard.wound(ally, 100)
    yard.dummy(50)
    yard.tick()
    assert [(heal.target, heal.amount) for heal in yard.events(Healed)] == [("near", 2)]


def test_a_healers_aura_heals_2_percent_a_second_within_150_px():
    yard = Yard("healer", character("warrior", 1, "near"), character("warrior", 1, "far"))
    for ally, x in [("hero", 0), ("near", 150), ("far", 151)]:
        yard.put(ally, x)
        yard.wound(ally, 100)
    yard.wait(2000)
    assert [(h.target, h.amount) for h in yard.events(Healed)] == [("hero", 6), ("near", 8)] * 2


@pytest.mark.parametrize(
    ("kind", "level", "plain", "boss"),
    [("mage", 4, 60, 60), ("mage", 5, 60, 75), ("archmage", 15, 102, 191)],
)
def test_mages_hit_bosses_harder(kind, level, plain, boss):
    yard = Yard(kind, level=level)
    yard.dummy(100)
    yard.dummy(110, boss=True)
    yard.tick()
    assert (yard.amounts(Damaged), yard.amounts(Struck)) == ([(50, plain)], [(50, boss)])


def test_blows_and_stuns_on_a_boss_are_reported_and_leave_its_body_as_it_was():
    yard = Yard("knight")
    boss = yard.dummy(100, 10, boss=True)
    before = yard.match.bodies[boss]
    yard.cast("w")
    yard.wait(550)
    assert [(hit.amount, hit.stun_ms) for hit in yard.events(Struck)] == [(55, 0), (0, 2000)]
    assert yard.events(Damaged) == yard.events(StatusApplied) == []
    assert yard.match.bodies[boss] == before
