import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from events.combat import Absorbed, Damaged, Died, Spawned
from events.match import XpAwarded
from events.survivor import LastEnemyEntered
from rules import match as rules
from rules.content.survivor import Horde
from rules.match import Match
from rules.match.commands import ChooseAwakening, Input, PickCard, Setup
from tests.support.builtin import CODEC
from tests.support.matches import CONTENT, Game, character, party
from tests.support.runs import EMPTY, Run, tuned


def test_every_hero_starts_with_one_heart_and_the_same_weapon():
    veteran = Game([character("guardian", 60, tier=2)], "survivor").match.bodies["hero"]
    assert (veteran.hp, veteran.build.stats) == (4, Run().hero.build.stats)
    assert (veteran.build.image, veteran.build.passives) == ("guardian2.png", ())


def test_a_run_is_for_one():
    setup = Setup("m", "survivor", 1, tuple(party("mage", "mage")))
    assert rules.start(setup, None, CONTENT).code == "WRONG_STATE"


def test_the_base_weapon_fires_every_500_ms_after_300_ms():
    run = Run()
    run.enemy(100)
    run.wait(1500)
    assert run.amounts(Damaged, cause="basic") == [(300, 10), (800, 10), (1300, 10)]


def test_a_crowd_takes_a_quarter_heart_every_600_ms_and_death_takes_every_card():
    run = Run(P19=2)
    for _ in range(5):
        run.enemy(10, attack=1)
    run.wait(3000)
    hits = [(t, hit.hp) for t, hit in run.timed(Damaged, target="hero")]
    assert hits == [(50, 3), (650, 2), (1250, 1), (1850, 0)]
    assert (run.match.outcome, run.progress.cards) == ("defeat", {})


def test_a_blow_that_a_shield_takes_also_gives_the_600_ms():
    run = Run(P11=5)
    run.wait(100)
    for _ in range(5):
        run.enemy(10, attack=1)
    run.wait(1000)
    assert [t for t, _ in run.timed(Absorbed)] == [150, 750]


def test_hearts_come_full_and_stop_at_six():
    run = Run()
    run.wound(1)
    run.give("P13")
    assert (run.hero.hp, run.hero.max_hp) == (5, 8)
    run.give("P12", 5)
    assert (run.hero.hp, run.hero.max_hp) == (21, 24)


def test_a_platform_is_safe_from_walkers_but_not_from_fliers():
    run = Run()
    run.put(1600, 220)
    run.enemy(200, kind="imp", attack=1, speed=150)
    flier = run.enemy(200, attack=1, speed=150)
    run.wait(5000)
    assert {hit.source for hit in run.events(Damaged, target="hero")} == {flier}


def test_enemies_have_four_sizes_of_hp_and_hit_harder_as_the_run_goes_on():
    spirits = CONTENT.spirits.values()
    assert {spirit.hp for spirit in spirits} == {40, 60, 120, 400}
    assert all(100 <= spirit.speed <= 175 for spirit in spirits)
    hordes = sorted(CONTENT.hordes, key=lambda horde: horde.first_ms)
    attacks = [CONTENT.spirits[horde.spirit].attack for horde in hordes]
    assert list(dict.fromkeys(attacks)) == [1, 2, 3, 4]


def test_common_enemies_stop_entering_at_the_limit_but_elites_do_not():
    hordes = (Horde("imp", 50, 1000, 50), Horde("chief", 1000, 1000, 50), *EMPTY.hordes)
    run = Run(tuned(replace(EMPTY, hordes=hordes), stage={"max_enemies": 5}))
    run.wait(1000)
    assert [one.build.kind for one in run.events(Spawned, team="enemies")] == [
        *["imp"] * 5,
        "chief",
    ]


def test_killing_the_last_enemy_wins_pays_and_takes_every_card():
    hordes = (Horde("reaper", 50, 50, 50),)
    run = Run(tuned(replace(EMPTY, hordes=hordes), weapon={"damage": 4000}), A01=1)
    run.wait(5000)
    assert run.events(Died)[0].target == run.events(LastEnemyEntered)[0].body
    assert (run.match.outcome, run.progress.cards) == ("victory", {})
    assert run.events(XpAwarded) == [XpAwarded("hero", 75 + 500)]


def test_a_run_is_lost_at_the_time_limit():
    run = Run(tuned(EMPTY, stage={"time_limit_ms": 1000}))
    run.wait(2000)
    assert (run.match.outcome, run.log[-1][0]) == ("defeat", 1000)


def test_a_run_that_is_left_during_an_offer_has_paid_and_the_next_starts_afresh():
    run = Run(A01=3)
    run.level_up()
    run.commit(rules.remove_hero(run.match, run.t, "hero", run.content))
    assert (run.match.outcome, run.progress.cards, run.progress.offer) == ("abandoned", {}, None)
    assert run.events(XpAwarded) == [XpAwarded("hero", 15)]
    again = Game([character("warrior", 1)], "survivor", content=EMPTY, previous=run.match)
    assert again.match == Run().match


def test_a_hero_who_advances_in_a_run_changes_looks_only():
    run = Run(P12=1)
    stats = run.hero.build.stats
    assert rules.update_hero(run.match, 0, character("warrior", 9), run.content) == []
    run.commit(rules.update_hero(run.match, 0, character("guardian"), run.content))
    assert (run.hero.build.kind, run.hero.build.stats, run.hero.hp) == ("guardian", stats, 8)


FRENZY = tuned(
    replace(
        CONTENT,
        hordes=(
            *(Horde(kind, 50, 20_000, 700) for kind in ("imp", "wisp", "chief")),
            *EMPTY.hordes,
        ),
    ),
    stage={"spawn_distance": 150},
    hero={"hearts": 6},
    growth={"base_xp": 20, "xp_per_level": 0, "offer_gap_ms": 200},
)
"""Levels, chests and awakenings within seconds."""
TICKS = 160
AWAKENINGS = [card for card in CONTENT.cards.values() if card.kind == "awakening"]


def play(run, presses, until_tick):
    while run.t < 50 * until_tick and not run.match.outcome:
        if offer := run.progress.offer:
            answer = PickCard if offer.kind == "card" else ChooseAwakening
            run.act("hero", answer(offer.cards[run.t // 50 % len(offer.cards)]))
        run.tick({"hero": presses[run.t // 50]} if run.t // 50 in presses else {})


def replayed(log, public=False):
    match = None
    for t, events in log:
        stored = CODEC.decode(CODEC.encode(events))
        match = rules.fold(match, [e for e in stored if not (public and e.private)], t)
    return match


@pytest.mark.parametrize("first", range(0, 20, 4))
@settings(derandomize=True, max_examples=6, deadline=None, database=None)
@given(
    seed=st.integers(0, 2**63 - 1),
    presses=st.dictionaries(
        st.integers(0, TICKS),
        st.builds(Input, st.tuples(st.floats(-1, 1), st.just(0)), st.booleans()),
        min_size=10,
        max_size=25,
    ),
    kill_tick=st.integers(20, TICKS),
)
def test_a_run_killed_at_any_tick_comes_back_and_goes_on_the_same(first, seed, presses, kill_tick):
    aimed_at = AWAKENINGS[first : first + 4]
    hand = {card.active: 5 for card in aimed_at} | {card.passives[0]: 1 for card in aimed_at}
    unbroken, killed = Run(FRENZY, seed, **hand), Run(FRENZY, seed, **hand)
    for run, ticks in ((unbroken, TICKS), (killed, kill_tick)):
        run.open_chest()
        play(run, presses, ticks)

    assert replayed(killed.log) == killed.match
    assert replayed(killed.log, public=True) == rules.public(killed.match)

    killed.match = msgspec.json.decode(msgspec.json.encode(replayed(killed.log)), type=Match)
    killed.t = killed.log[-1][0]
    play(killed, presses, TICKS)
    assert killed.log == unbroken.log
