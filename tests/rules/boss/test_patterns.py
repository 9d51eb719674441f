"""Warnings, blows and how to escape them: principles 1, 3, 4, 6, 7, 11 and 12."""

import pytest
from msgspec.structs import replace

from events.boss import (
    BOSS,
    BallPickedUp,
    BallThrown,
    BlowLanded,
    BossOpened,
    DeathExplained,
    Pulled,
    Pursued,
    Reaimed,
    Telegraphed,
)
from events.combat import Boost, Damaged, Died, Moved, Parried, StatusApplied, Struck
from rules.combat.geometry import distance
from tests.support.lair import NORCIEL, Duel


def hits(duel):
    return duel.amounts(Damaged, target="hero")


@pytest.mark.parametrize("pattern", NORCIEL.patterns)
def test_a_pattern_hurts_under_its_own_id_and_only_after_its_wind_up(pattern):
    duel = Duel(pattern, phase=3)
    told, began = duel.warning(), duel.t
    duel.reach(told.strikes[-1].at)

    assert told.windup_ms >= 300
    assert (told.pattern, told.phase, told.area) == (pattern, 3, told.areas[0])
    assert hits(duel)[0][0] >= began + told.windup_ms
    assert {hit.cause for hit in duel.events(Damaged, target="hero")} == {pattern}


def test_smash_deals_30_42_and_54_with_other_cues_in_each_phase():
    cues, amounts = set(), []
    for phase in (1, 2, 3):
        duel = Duel("smash", phase)
        told = duel.warning()
        duel.reach(told.strikes[0].at)
        cues |= {told.color, told.sound}
        amounts += [amount for _, amount in hits(duel)]
    assert (amounts, len(cues)) == ([30, 42, 54], 6)


@pytest.mark.parametrize(
    ("pattern", "part", "gap"),
    [("smash", "shockwave", 270), ("sweep", "return", 220), ("throw", "bounce", 470)],
)
def test_phase_2_reaches_a_place_that_was_safe_in_phase_1(pattern, part, gap):
    for phase, parts in ((1, []), (2, [part])):
        duel = Duel(pattern, phase, gap=300)
        told = duel.warning()
        duel.reach(told.tracks_until + 50)
        duel.stand(gap)
        duel.reach(told.strikes[-1].at)
        assert [told.strikes[b.strike].part for b in duel.events(BlowLanded) if b.touched] == parts


@pytest.mark.parametrize(("pattern", "pct"), [("smash", 70), ("sweep", 65), ("dash", 70)])
def test_a_warning_follows_its_target_only_early_in_the_wind_up(pattern, pct):
    duel = Duel(pattern, gap=140)
    told, began = duel.warning(), duel.t
    duel.press(move=(0, 1))
    duel.reach(told.strikes[0].at)

    last, aim = duel.timed(Reaimed)[-1]
    assert 0 <= began + told.windup_ms * pct // 100 - last < 100
    assert aim.areas[0].dy > 0
    assert {(b.area.dx, b.area.dy) for b in duel.events(BlowLanded)} == {
        (aim.areas[0].dx, aim.areas[0].dy)
    }


def test_the_edge_of_a_warning_is_safe():
    for inside, count in ((5, 0), (15, 1)):
        duel = Duel("throw", gap=300)
        told = duel.warning()
        duel.reach(told.tracks_until + 50)
        duel.stand(300 + told.area.shape.radius - inside)
        duel.reach(told.strikes[0].at)
        assert len(hits(duel)) == count


def test_a_dash_runs_straight_hits_once_as_it_passes_and_spares_whoever_steps_in_behind():
    duel = Duel("dash", gap=400)
    (strike,), (x, y) = duel.warning().strikes, duel.place(BOSS)
    duel.reach(strike.at)
    assert duel.place(BOSS) == (x + 480, y)
    assert hits(duel) == [(strike.since + 350, 45)]

    late = Duel("dash", gap=400)
    (strike,) = late.warning().strikes
    late.reach(strike.since + 300)
    late.stand(-250)
    late.reach(strike.at)
    assert hits(late) == []


def test_suction_draws_a_hero_in_until_they_dodge():
    drawn, dodger = Duel("smash", gap=200), Duel("smash", gap=200)
    told = drawn.warning()
    drawn.reach(told.strikes[0].at)
    assert 160 < distance(drawn.place("hero"), drawn.place(BOSS)) < 175

    dodger.warning()
    dodger.press(dodge=(1, 0))
    dodger.reach(told.strikes[0].at)
    assert dodger.events(Pulled)
    assert distance(dodger.place("hero"), dodger.place(BOSS)) == 320


def test_a_dodge_goes_through_a_blow():
    duel = Duel("sweep", gap=160)
    at = duel.warning().strikes[0].at
    duel.reach(at - 100)
    duel.press(dodge=(-1, 0))
    duel.reach(at)
    assert ([blow.touched for blow in duel.events(BlowLanded)], hits(duel)) == ([("hero",)], [])


def test_parries_stuns_and_damage_fill_the_gauge_and_a_stagger_breaks_off_the_attack():
    duel, stagger = Duel("sweep"), NORCIEL.stagger
    duel.reach(duel.warning().strikes[0].at - 100)
    duel.press(parry=True)
    duel.wait(200)
    assert (len(duel.events(Parried)), duel.boss.stagger) == (1, stagger.per_parry)
    duel.tick(hits=[Struck("hero", BOSS, "shield_charge", stun_ms=2000)])
    assert duel.boss.stagger == stagger.per_parry + 2 * stagger.per_stun_second

    duel.warning()
    duel.hit(stagger.gauge - duel.boss.stagger, "hero")
    assert (duel.boss.stance, duel.boss.stagger) == ("stagger", 0)
    duel.wait(stagger.duration_ms - 50)
    assert (hits(duel), len(duel.events(Telegraphed))) == ([], 2)


def test_no_hit_takes_over_35_percent_after_every_multiplier():
    duel = Duel("smash", phase=3, hp=200)
    reckless = Boost(damage_taken_pct=50)
    duel.commit([StatusApplied("hero", "hero", "boost", "rage", 0, 60_000, boost=reckless)])
    duel.reach(duel.warning().strikes[0].at)
    assert [amount for _, amount in hits(duel)] == [70]


def test_a_death_explains_itself_in_one_sentence_in_both_languages():
    duel = Duel("smash", hp=100)
    duel.commit([Damaged("test", "hero", 99, 1, 100, "test")])
    told = duel.warning()
    duel.reach(told.strikes[0].at)

    (why,), seconds = duel.events(DeathExplained), told.windup_ms / 1000
    assert (why.hero, why.pattern, why.warning_ms) == ("hero", "smash", told.windup_ms)
    assert why.en == (
        f"You fell to Norciel's smash after a warning of {seconds} s; "
        "dodging out of the circle would have avoided it."
    )
    assert why.ko == (
        f"{seconds}초 동안 예고된 노르시엘의 내려찍기에 쓰러졌지만, "
        "원 밖으로 회피했다면 피할 수 있었습니다."
    )
    assert (duel.events(Died), duel.match.outcome) == ([Died(BOSS, "hero", "smash")], "defeat")


def test_the_ball_lies_where_it_fell_and_even_a_long_fetch_takes_4_s():
    duel = Duel("throw", gap=600, sheet=replace(NORCIEL, speed=50))
    told = duel.warning()
    duel.reach(told.strikes[0].at + 50)
    assert duel.match.progress.ball.place(duel.t) == (told.area.x, told.area.y)
    assert duel.events(BossOpened) == [BossOpened("fetch", duel.t + 4000)]

    duel.warning()
    kinds = (Telegraphed, BallThrown, BallPickedUp)
    story = [type(e) for _, events in duel.log for e in events if isinstance(e, kinds)]
    assert story == [*kinds, Telegraphed]
    assert duel.place(BOSS) == (told.area.x, told.area.y)


def test_a_hero_who_cannot_see_the_boss_is_approached_and_not_attacked():
    duel = Duel()
    duel.commit([Moved("hero", 0, 1000)])
    duel.warning()
    (x, y), (boss_x, boss_y) = duel.place("hero"), duel.place(BOSS)
    assert duel.events(Pursued) == [Pursued("hero")]
    assert abs(x - boss_x) <= 640
    assert 350 < abs(y - boss_y) <= 360
