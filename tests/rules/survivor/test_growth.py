from collections import Counter

import pytest
from msgspec.structs import replace

from events.combat import Damaged, Healed, SkillUsed
from events.survivor import (
    Awakened,
    CardPicked,
    CardsOffered,
    ChestDropped,
    ChestOpened,
    RunLeveledUp,
    RunXpGained,
    SynergyReached,
)
from rules import match as rules
from rules.match.commands import ChooseAwakening, Input, PickCard, UseSkill
from tests.support.matches import CONTENT
from tests.support.runs import EMPTY, Run, tuned

SIX_ACTIVES = {f"A0{n}": 5 for n in range(1, 7)}
SIX_PASSIVES = {f"P1{n}": 5 for n in (0, 3, 4, 5, 8, 9)}


def offers(run, times):
    """Offers to the same hand, each of which is withdrawn."""
    start, seen = run.match, []
    for _ in range(times):
        seen.append(run.level_up())
        run.match = start
    return seen


def test_a_level_stops_the_clock_until_one_of_three_cards_is_picked():
    run = Run()
    for _ in range(6):
        run.enemy(100, hp=1)
    run.wait(1000)
    assert (run.t, run.events(RunLeveledUp)) == (300, [RunLeveledUp("hero", 2, 20, 120)])
    cards = run.progress.offer.cards
    assert len(set(cards)) == 3
    assert rules.public(run.match).progress.offer.cards == cards
    assert rules.tick(run.match, 350, {"hero": Input(jump=True)}, run.content) == []
    assert run.act("hero", PickCard(cards[1]))[0] == CardPicked("hero", cards[1], 1)
    assert not run.match.paused


def test_an_answer_that_was_not_asked_for_changes_nothing():
    run = Run()
    assert run.act("hero", PickCard("A01")).code == "NOT_OFFERED"
    cards = run.level_up()
    other = next(card for card in CONTENT.cards if card not in cards)
    for action in (PickCard(other), PickCard("nonsense"), ChooseAwakening(cards[0])):
        assert run.act("hero", action).code == "NOT_OFFERED"
    assert run.act("hero", UseSkill("w", 0, 0)).code == "WRONG_STATE"
    run.act("hero", PickCard(cards[0]))
    assert run.act("hero", PickCard(cards[0])).code == "NOT_OFFERED"
    assert run.progress.cards == {cards[0]: 1}


def test_several_levels_at_once_are_offered_half_a_second_apart():
    run = Run(tuned(EMPTY, growth={"offer_gap_ms": 500}))
    run.commit([RunXpGained("hero", 100 + 120 + 140)])
    for _ in range(4):
        run.wait(1000)
        if offer := run.progress.offer:
            run.act("hero", PickCard(offer.cards[0]))
    assert [t for t, _ in run.timed(CardsOffered)] == [500, 1000, 1500]


@pytest.mark.parametrize(("level", "share"), [(2, 0.67), (10, 0.46), (20, 0.2), (45, 0.2)])
def test_draws_shift_from_actives_to_passives(level, share):
    run = Run()
    run.commit([RunLeveledUp("hero", level - 1, 0, 100)])
    kinds = Counter(CONTENT.cards[card].kind for offer in offers(run, 400) for card in offer)
    assert kinds["active"] / 1200 == pytest.approx(share, abs=0.04)
    assert kinds["awakening"] == 0


def test_a_full_card_and_a_card_without_a_slot_are_never_offered():
    run = Run(**SIX_ACTIVES | {"A01": 4}, **SIX_PASSIVES | {"P10": 1})
    assert {frozenset(offer) for offer in offers(run, 20)} == {frozenset({"A01", "P10"})}


def test_an_awakening_keeps_the_slot_and_its_active_never_returns():
    full, roomy = Run(**SIX_ACTIVES, P02=1), Run(A02=5, P02=1)
    full.open_chest()
    roomy.open_chest()
    assert {card[0] for offer in offers(full, 50) for card in offer} == {"P"}
    seen = {card for offer in offers(roomy, 200) for card in offer}
    assert {card for card in seen if card[0] == "A"} == {f"A{n:02}" for n in range(1, 21)} - {"A02"}


def test_a_weight_changes_how_often_a_card_is_drawn():
    cards = CONTENT.cards
    weighted = {"A01": replace(cards["A01"], weight=0), "A02": replace(cards["A02"], weight=2000)}
    drawn = Counter(c for o in offers(Run(replace(EMPTY, cards=cards | weighted)), 100) for c in o)
    assert drawn["A01"] == 0
    assert drawn["A02"] > 3 * drawn["A03"] > 0


def test_with_no_card_left_a_level_and_a_chest_each_heal_a_heart():
    run = Run(**SIX_ACTIVES, **{f"P1{n}": 5 for n in (0, 2, 3, 4, 5, 9)})
    run.wound(1)
    assert run.level_up() == ()
    run.open_chest()
    assert [(heal.cause, heal.hp) for heal in run.events(Healed)] == [("level", 5), ("chest", 9)]


def test_an_active_at_level_5_its_passive_and_a_chest_awaken():
    run = Run(A02=5, P07=1)
    assert run.open_chest()[-2] == Awakened("hero", "AW02", "A02", "P07")
    assert run.progress.cards == {"P07": 1, "AW02": 1}
    run.enemy(300)
    run.wait(500)
    assert {cast.skill for cast in run.events(SkillUsed)} == {"AW02"}


@pytest.mark.parametrize("hand", [{"A02": 4, "P02": 5}, {"A02": 5}, {"A02": 5, "P03": 5}])
def test_a_chest_awakens_nothing_below_level_5_or_without_the_right_passive(hand):
    run = Run(**hand)
    run.open_chest()
    assert (len(run.events(ChestOpened)), run.events(Awakened)) == (1, [])


def test_nothing_awakens_without_a_chest_that_the_hero_has_touched():
    run = Run(A02=5, P02=5)
    run.commit([ChestDropped("far", Run.HOME[0] + 300, Run.HOME[1])])
    run.act("hero", PickCard(run.level_up()[0]))
    run.wait(2000)
    assert run.events(Awakened) == []
    run.press(move=(1, 0))
    run.wait(1000)
    assert (len(run.events(Awakened)), run.progress.chests) == (1, {})


@pytest.mark.parametrize("passive", ["P12", "P13"])
def test_the_barrier_awakens_with_either_heart(passive):
    run = Run(A17=5, **{passive: 1})
    run.open_chest()
    assert run.events(Awakened) == [Awakened("hero", "AW17", "A17", passive)]


def test_the_player_chooses_among_several_awakenings_and_gets_one_a_chest():
    run = Run(A02=5, A15=5, P02=1)
    run.open_chest()
    assert (run.match.paused, run.progress.offer.cards) == (True, ("AW02", "AW15"))
    for action in (PickCard("AW15"), ChooseAwakening("AW01")):
        assert run.act("hero", action).code == "NOT_OFFERED"
    run.act("hero", ChooseAwakening("AW15"))
    assert run.act("hero", ChooseAwakening("AW02")).code == "NOT_OFFERED"
    assert run.progress.cards == {"A02": 5, "P02": 1, "AW15": 1}
    run.open_chest()
    assert run.progress.cards == {"P02": 1, "AW15": 1, "AW02": 1}


def test_otherwise_a_chest_raises_a_held_card():
    run = Run(A01=5, P12=1)
    assert CardPicked("hero", "P12", 2, from_chest=True) in run.open_chest()
    assert run.hero.hp == 12


def test_an_elite_drops_a_chest_to_the_ground_and_a_common_enemy_does_not():
    run = Run()
    run.enemy(100, -50, hp=1)
    fox = run.enemy(100, -60, kind="fox", hp=1)
    run.wait(300)
    assert run.events(ChestDropped) == [ChestDropped(fox, Run.HOME[0] + 100, 616)]


def test_three_cards_with_a_tag_each_gain_a_tenth_and_others_do_not():
    def blows(**cards):
        run = Run(A01=1, A05=3, **cards)
        run.enemy(100)
        run.wait(500)
        tags = [event.tag for event in run.events(SynergyReached)]
        return tags, [
            run.events(Damaged, cause=cause)[0].amount for cause in ("A01", "A05", "basic")
        ]

    assert blows(A14=1) == ([], [10, 20, 10])
    assert blows(A14=1, A04=1) == (["ranged"], [11, 20, 10])
    assert blows(A14=1, A10=1) == (["physical", "ranged"], [12, 22, 10])


def test_synergy_also_strengthens_passives():
    run = Run(P11=1, P13=2, P14=1)
    run.enemy(30, attack=1)
    run.tick()
    assert run.hero.statuses[-1].until == 50 + 950  # 600 + 300 + 30, to the next tick.
    assert run.events(SkillUsed)[0].ready_at == 50 + 18_000
