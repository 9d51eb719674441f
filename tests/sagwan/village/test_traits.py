"""Buying traits, and what they do in a run."""

import pytest
from msgspec.structs import replace

from events.combat import Damaged, Spawned
from rules.combat.commands import PickCard
from rules.combat.scene import Scene
from rules.match.modes import MODES
from rules.survivor.draws import drawable
from rules.survivor.hand import hand_of
from sagwan.game import app, events, village
from sagwan.game.village.gold import GoldGranted
from sagwan.game.village.runs import BanishCard, RerollCards, TraitsApplied, run
from sagwan.game.village.state import Village
from sagwan.game.village.traits import BuyTrait, RefundTraits, TraitBought, TraitsRefunded
from sagwan.testing import given, given_match
from tests.support.matches import CONTENT, character
from tests.support.village import code_of, correct, of_type, play_out, seat, village_of

SWORD = CONTENT.traits["peach_sword"]
EVERY_RANK = {trait.id: len(trait.prices) for trait in CONTENT.traits.values()}


def run_with(content=CONTENT, **traits):
    states = {"mina": Village(traits=traits)}
    return given_match(app, run, {"mina": character("mage")}, states=states, content=content)


def offer_in(match):
    return match.room.match.progress.offer.cards


def test_each_rank_costs_its_price_until_the_last():
    mine = given(app, village, GoldGranted(sum(SWORD.prices) + 1))
    for rank, price in enumerate(SWORD.prices, 1):
        mine.when(BuyTrait(SWORD.id)).then(TraitBought(SWORD.id, rank, price))
    mine.when(BuyTrait(SWORD.id)).then_refused("MAX_RANK")
    assert (mine.view().gold, mine.view().traits) == (1, {SWORD.id: len(SWORD.prices)})


def test_a_trait_needs_the_gold_and_must_exist():
    mine = given(app, village, GoldGranted(SWORD.prices[0] - 1))
    mine.when(BuyTrait(SWORD.id)).then_refused("NOT_ENOUGH_GOLD")
    mine.when(BuyTrait("wings")).then_refused("NOT_FOUND")


def test_a_refund_is_what_was_paid_whatever_the_tables_say_now():
    bought = TraitBought(SWORD.id, 1, 7), TraitBought("withdrawn", 1, 11)
    mine = given(app, village, GoldGranted(20), *bought)
    assert mine.view().refund == 18
    assert mine.when(RefundTraits()).then(TraitsRefunded(18)).state == Village(gold=20)
    mine.when(RefundTraits()).then()


def test_of_two_racing_purchases_with_gold_for_one_one_is_refused(game):
    mina = game.player("mina")
    correct(game, mina, "grant_gold", gold=SWORD.prices[0])
    replies = game.race(*[(mina, BuyTrait(SWORD.id))] * 2)
    assert [getattr(reply, "code", "ok") for reply in replies] == ["ok", "NOT_ENOUGH_GOLD"]
    assert village_of(mina)["gold"] == 0


def test_the_catalog_lists_twelve_traits_of_which_none_adds_a_heart():
    assert [trait.id for trait in app.catalog(CONTENT).traits] == [*CONTENT.traits]
    assert len(CONTENT.traits) == 12
    hp = [match.room.match.bodies["hero"].max_hp for match in (run_with(), run_with(**EVERY_RANK))]
    assert hp == [CONTENT.survivor.hero.heart_hp] * 2


@pytest.mark.parametrize(
    "trait",
    [t for t in CONTENT.traits.values() if t.effect.endswith(("_pct", "_mille", "_ms"))],
    ids=lambda trait: trait.id,
)
def test_each_rank_adds_to_its_stat(trait):
    room = run_with(**{trait.id: 2}).room
    scene = Scene(room.match, MODES["survivor"], 0, app.rooms.tuned(room, CONTENT))
    assert hand_of(scene).stat(trait.effect) == 2 * trait.amount


def test_traits_act_from_the_first_commit_and_in_every_tick():
    def speed_and_first_blow(match):
        speed = match.room.match.bodies["hero"].build.stats.speed
        while not (blows := [e for e in match.when_ticked().outcome if isinstance(e, Damaged)]):
            pass
        return speed, blows[0].amount

    mighty = replace(SWORD, amount=100), replace(CONTENT.traits["land_folding"], amount=50)
    content = replace(CONTENT, traits={trait.id: trait for trait in mighty})
    speed, blow = speed_and_first_blow(run_with(content))
    with_traits = speed_and_first_blow(run_with(content, peach_sword=1, land_folding=1))
    assert with_traits == (speed * 3 // 2, 2 * blow)


def test_a_run_records_only_the_ranks_that_the_content_still_has():
    started = run_with(peach_sword=99, withdrawn=1).outcome
    [applied] = [event for event in started if isinstance(event, TraitsApplied)]
    most = len(SWORD.prices)
    assert applied == TraitsApplied({SWORD.id: most}, {"damage_pct": most * SWORD.amount}, 0, 0)


def test_a_starting_card_is_chosen_before_the_clock_runs():
    match = run_with(family_talisman=1)
    assert match.room.match.paused
    card = offer_in(match)[0]
    match.when(PickCard(card))
    assert match.room.match.progress.cards == {card: 1}


def test_a_reroll_offers_other_cards_as_often_as_its_rank_allows():
    run_with(fortune_sticks=1).when(RerollCards()).then_refused("WRONG_STATE")
    match = run_with(family_talisman=1, fortune_sticks=2)
    for left in (1, 0):
        before = offer_in(match)
        match.when(RerollCards())
        assert len({*before, *offer_in(match)}) == 6
        assert match.view().rerolls == left
    match.when(RerollCards()).then_refused("NONE_LEFT")


def test_a_banished_card_is_replaced_and_never_drawn_again():
    match = run_with(family_talisman=1, burnt_paper=1)
    first, banished, third = offer_in(match)
    match.when(BanishCard("nothing")).then_refused("WRONG_STATE")
    match.when(BanishCard(banished))
    assert offer_in(match)[::2] == (first, third)
    assert offer_in(match)[1] not in (first, banished, third)
    pools = [drawable({}, one) for one in (CONTENT, app.rooms.tuned(match.room, CONTENT))]
    assert {card.id for card in pools[0]} - {card.id for card in pools[1]} == {banished}
    match.when(BanishCard(first)).then_refused("NONE_LEFT")


def test_an_offer_is_never_left_empty():
    only = next(iter(CONTENT.cards))
    cards = {id: replace(card, weight=int(id == only)) for id, card in CONTENT.cards.items()}
    match = run_with(replace(CONTENT, cards=cards), **EVERY_RANK)
    match.when(RerollCards()).then_refused("WRONG_STATE")
    match.when(BanishCard(only)).then_refused("WRONG_STATE")
    assert offer_in(match) == (only,)


def test_a_run_keeps_its_traits_through_a_refund_and_a_kill_and_the_next_has_no_cards(game):
    mina = game.player("mina")
    correct(game, mina, "grant_gold", gold=10**6)
    for trait in ("family_talisman", "fortune_sticks", "land_folding"):
        mina.send("buy_trait", trait=trait)
    room = seat("survivor", mina)
    mina.send("start_match", roomId=room)
    mina.send("refund_traits")
    game.restart()
    mina.send("reroll_cards")
    assert code_of(mina.send, "reroll_cards") == "NONE_LEFT"
    assert of_type(play_out(game, mina), "CardPicked")
    mina.send("start_match", roomId=room)

    history = game.history
    heroes = [one for _, one in history.events(Spawned) if one.team == "heroes"]
    assert heroes[0].build.stats.speed > heroes[1].build.stats.speed == CONTENT.survivor.hero.speed
    assert history.states("room")[room].match.progress.cards == {}
    assert len(history.events(events.RunOpened)) == 2
    assert game.sql("SELECT count(*) AS n, max(rank) AS most FROM run_traits") == [
        {"n": 3, "most": 1}
    ]
    assert game.sql("SELECT DISTINCT rank FROM player_traits") == [{"rank": 0}]
