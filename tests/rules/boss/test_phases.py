"""Phases, retries and rewards: principles 8, 10 and 11."""

import pytest

from events.boss import BOSS, BlowLanded, PhaseChanged
from events.combat import Damaged, Died, Struck
from events.match import XpAwarded
from rules import match as rules
from rules.match.commands import Setup
from tests.support.lair import NORCIEL, BossFight, Duel
from tests.support.matches import CONTENT, party

EVERYTHING = 10**6


def clear_phase(fight):
    fight.until(lambda: fight.boss and fight.boss.stance != "changing")
    fight.hit(EVERYTHING, "hero0")


def fall(fight, hero):
    body = fight.match.bodies[hero]
    fight.commit([Damaged(BOSS, hero, body.hp, 0, body.max_hp, "smash"), Died(BOSS, hero, "smash")])


def lost_after(phases, heroes, **options):
    fight = BossFight(heroes, **options)
    for _ in range(phases):
        clear_phase(fight)
    for hero in heroes:
        fall(fight, hero.id)
    fight.tick()
    assert fight.match.outcome == "defeat"
    return fight


def paid(fight):
    return [(award.hero, award.amount) for award in fight.events(XpAwarded)]


@pytest.mark.parametrize(
    ("classes", "pct"),
    [(["warrior"], 100), (["knight"], 65), (["archmage"], 180), (["guardian", "archmage"], 247)],
)
def test_hp_and_the_gauge_follow_the_partys_size_and_the_mean_of_its_classes(classes, pct):
    fight = BossFight(party(*classes))
    fight.tick()
    assert (fight.boss.max_hp, fight.boss.max_stagger) == (186 * pct, 35 * pct)


def test_no_blow_skips_a_phase_nor_do_four_on_one_tick():
    fight = BossFight(party("mage", "mage", "mage", "mage"))
    fight.hit(EVERYTHING, "hero0", "hero1", "hero2", "hero3")
    assert fight.events(PhaseChanged) == [PhaseChanged(2, 3500)]
    assert fight.boss.hp == fight.boss.max_hp * 2 // 3
    assert sum(hit.amount for hit in fight.events(Damaged)) == fight.boss.max_hp // 3


def test_a_phase_change_breaks_off_the_attack_and_heroes_can_move_through_it():
    duel = Duel("smash", gap=200)
    duel.warning()
    duel.hit(EVERYTHING, "hero")
    (x, y), hp = duel.place("hero"), duel.boss.hp
    duel.press(move=(0, 1))
    duel.wait(1000)
    assert duel.place("hero")[1] == y + 168
    assert abs(duel.place("hero")[0] - x) < 5
    duel.wait(2350)
    duel.hit(100, "hero")
    assert (duel.boss.hp, duel.events(BlowLanded)) == (hp, [])
    duel.hit(100, "hero")
    assert duel.boss.hp == hp - 100


def test_a_ball_in_flight_lands_harmlessly_and_is_fetched_during_the_change():
    duel = Duel("throw", gap=400)
    duel.reach(duel.warning().strikes[0].since + 50)
    duel.hit(EVERYTHING, "hero")
    duel.wait(NORCIEL.transition_ms)
    assert (duel.events(BlowLanded), duel.match.progress.ball) == ([], None)
    assert (duel.boss.stance, duel.boss.attack.phase) == ("attacking", 2)


def test_four_lethal_hits_on_one_tick_are_one_death_and_one_reward_each():
    fight = lost_after(2, heroes := party("mage", "mage", "mage", "mage"))
    fight = BossFight(heroes, previous=fight.match)
    fight.hit(EVERYTHING, "hero0", "hero1", "hero2", "hero3")
    assert (fight.events(Died), fight.match.outcome) == ([Died("hero0", BOSS, "basic")], "victory")
    assert paid(fight) == [(hero.id, 1000) for hero in heroes]


def test_a_hero_who_falls_before_the_kill_is_still_paid():
    fight = BossFight(party("mage", "knight"))
    fall(fight, "hero1")
    for _ in range(3):
        clear_phase(fight)
    assert sum(xp for hero, xp in paid(fight) if hero == "hero1") == 1800


def test_a_retry_starts_from_the_phase_reached_and_pays_each_phase_once():
    first = lost_after(1, party("knight"))
    retry = lost_after(1, party("knight"), previous=first.match)
    assert retry.match.progress.first_phase == 2
    assert (paid(first), paid(retry)) == ([("hero0", 300)], [("hero0", 500)])

    with_a_friend = lost_after(2, party("knight", "mage"), previous=retry.match, phase=1)
    assert paid(with_a_friend) == [("hero1", 300), ("hero1", 500)]


def test_after_a_victory_the_room_starts_afresh():
    fight = BossFight(party("knight"))
    for _ in range(3):
        clear_phase(fight)
    assert paid(lost_after(1, party("knight"), previous=fight.match)) == [("hero0", 300)]


def test_practice_starts_anywhere_pays_nothing_and_keeps_the_rooms_progress():
    first = lost_after(1, party("knight"))
    practice = BossFight(party("knight"), previous=first.match, phase=3, practice=True)
    practice.tick()
    assert (practice.boss.phase, practice.boss.hp) == (3, NORCIEL.phases[2].hp * 65 // 100)
    clear_phase(practice)
    assert (practice.match.outcome, paid(practice)) == ("victory", [])

    retry = lost_after(1, party("knight"), previous=practice.match)
    assert paid(retry) == [("hero0", 500)]


@pytest.mark.parametrize(
    ("phase", "practice", "words"),
    [(2, False, "not reached phase 2"), (4, True, "phases 1 to 3"), (0, True, "phases 1 to 3")],
)
def test_a_phase_that_is_not_open_is_refused(phase, practice, words):
    setup = Setup("m", "boss", 1, tuple(party("mage")), phase, practice)
    refusal = rules.start(setup, None, CONTENT)
    assert refusal.code == "WRONG_STATE"
    assert words in refusal.message.en


def test_damage_to_the_boss_is_recorded_only_in_its_own_stream():
    fight = BossFight(party("archmage", "guardian"))
    fight.play(seconds=15)
    streams = {
        commit.stream
        for commit in fight.commits
        for event in commit.events
        if isinstance(event, Damaged | Struck) and event.target == BOSS
    }
    assert streams == {"boss-m"}
    dealt = sum(hit.amount for hit in fight.events(Damaged, target=BOSS))
    assert fight.boss.hp == fight.boss.max_hp - dealt
