"""Each of the sixty cards, in a run with it and the same run without."""

from collections import Counter
from functools import cache
from itertools import pairwise
from statistics import median_low

import pytest
from msgspec.structs import replace

from events.combat import (
    Absorbed,
    Damaged,
    Dashed,
    Healed,
    Launched,
    Moved,
    Pierced,
    SkillUsed,
    StatusApplied,
    Veered,
)
from events.survivor import Awakened, ChestDropped, Evaded, RunXpGained, Summoned
from rules.combat.geometry import polar
from rules.content.cards import MAX_LEVEL
from tests.support.matches import CONTENT
from tests.support.runs import EMPTY, Run, tuned

STURDY = tuned(EMPTY, hero={"heart_hp": 400}, growth={"base_xp": 10**6, "awakening_ms": 50})
LUCKY = tuned(STURDY, hero={"crit_chance_pct": 5})
CARDS = CONTENT.cards
AWAKENINGS = [card.id for card in CARDS.values() if card.kind == "awakening"]


def brawl(run):
    """A field of sturdy foes, one of whom bites, and something to kill every second."""
    for x in (70, 130, 190, 300, 420, -100, -290):
        run.enemy(x)
    for x, y in ((110, -110), (200, -200), (250, 90)):
        run.enemy(x, y)
    run.enemy(30, attack=1)
    for _ in range(4):
        run.enemy(50, hp=1)
        run.wait(1000)


def pursuit(run):
    """A brawl in which the hero and some foes move, so that following, homing and luring show."""
    for x, y in ((-60, -120), (150, -60), (-200, 0)):
        run.enemy(x, y, speed=120)
    run.press(move=(1, 0))
    brawl(run)


def arches(run):
    """Arches of foes with nobody in the way, and one kill."""
    for distance in (150, 300, 420):
        for degrees in range(180, 361, 10):
            run.enemy(*polar(degrees, distance + degrees // 10 - 18))
    run.enemy(50, hp=1)
    run.wait(1500)


def siege(run):
    """Long enough for slow timers and for luck to show."""
    run.enemy(30, attack=4)
    for _ in range(45):
        run.enemy(50, hp=1)
        run.wait(1000)


def harvest(run):
    for _ in range(1000):
        run.enemy(100, hp=1)
    run.wait(300)


def stroll(run):
    run.press(move=(1, 0))
    run.wait(1000)


@cache
def played(scene, awaken=False, **cards):
    run = Run(LUCKY if scene is harvest else STURDY, **cards)
    if awaken:
        run.open_chest()
    else:
        run.tick()
    scene(run)
    return run


def count(kind, /, **fields):
    return lambda run: len(run.events(kind, **fields))


def total(kind, /, **fields):
    return lambda run: sum(event.amount for event in run.events(kind, **fields))


def victims(card):
    return lambda run: len({hit.target for hit in run.events(Damaged, cause=card) if hit.hp})


def boosted(card, figure, sign):
    def measure(run):
        statuses = run.events(StatusApplied, cause=card, kind="boost")
        return sum(sign * getattr(status.boost, figure) > 0 for status in statuses)

    return measure


def splash(card):
    """How many more were hit than there were shots."""
    return lambda run: count(Damaged, cause=card)(run) - count(Launched, skill=card)(run)


def hits_per_cast(card):
    def measure(run):
        most = max(
            Counter(hit.target for hit in run.events(Damaged, cause=card)).values(), default=0
        )
        return most > count(SkillUsed, skill=card)(run)

    return measure


def spared(run):
    return -total(Damaged, target="hero")(run)


def stuns(card):
    return count(StatusApplied, kind="stun", cause=card)


# What sets each active apart. Those that attack must also do damage in their own name.
ACTIVES = {
    "A01": count(Launched, skill="A01"),
    "A02": splash("A02"),
    "A03": stuns("A03"),
    "A04": lambda run: min(stuns("A04")(run), count(Pierced)(run)),
    "A05": count(Dashed),
    "A06": count(Summoned, card="A06", x=Run.HOME[0] + 30, follows=False),
    "A07": boosted("A07", "attack_pct", -1),
    "A08": count(StatusApplied, kind="burn", cause="A08"),
    "A09": count(Summoned, card="A09", lure=350),
    "A10": lambda run: count(Launched, skill="A10")(run) - count(Summoned, follows=False)(run),
    "A11": lambda run: min(count(Launched, skill="A11")(run), count(Summoned, follows=True)(run)),
    "A12": hits_per_cast("A12"),
    "A13": stuns("A13"),
    "A14": lambda run: min(boosted("A14", "speed_pct", -1)(run), count(Pierced)(run)),
    "A15": count(Launched, skill="A15"),
    "A16": count(Damaged, cause="A16", crit=True),
    "A17": lambda run: min(count(Dashed)(run), count(StatusApplied, kind="shield")(run)),
    "A18": lambda run: run.timed(Damaged, target="hero")[1][0],
    "A19": lambda run: min(boosted("A19", "speed_pct", -1)(run), hits_per_cast("A19")(run)),
    "A20": lambda run: min(count(Launched, skill="A20", vy=0)(run), count(Pierced)(run)),
}

# The scene, what else is held, and what each level must raise.
PASSIVES = {
    "P01": (brawl, {}, total(Damaged, cause="basic", source="hero")),
    "P02": (brawl, {"A02": 1}, total(Damaged, cause="A02")),
    "P03": (brawl, {"A14": 1}, total(Damaged, cause="A14")),
    "P04": (brawl, {"A04": 1}, total(Damaged, cause="A04")),
    "P05": (brawl, {"A03": 1}, total(Damaged, cause="A03")),
    "P06": (brawl, {"A01": 1}, lambda run: -run.timed(SkillUsed, skill="A01")[2][0]),
    "P07": (brawl, {"A06": 1}, lambda run: run.events(Summoned)[0].radius),
    "P08": (brawl, {"A01": 1}, count(Launched)),
    "P09": (harvest, {}, count(Damaged, crit=True)),
    "P10": (harvest, {}, total(Damaged, crit=True)),
    "P11": (siege, {}, lambda run: (total(Absorbed)(run), -sum(t for t, _ in run.timed(Absorbed)))),
    "P12": (stroll, {}, lambda run: run.hero.hp),
    "P13": (brawl, {}, lambda run: run.events(StatusApplied, cause="mercy")[0].until),
    "P14": (siege, {}, spared),
    "P15": (siege, {}, count(Evaded)),
    "P16": (siege, {}, lambda run: (total(Healed)(run), -sum(t for t, _ in run.timed(Healed)))),
    "P17": (siege, {}, lambda run: (total(Healed)(run), -sum(t for t, _ in run.timed(Healed)))),
    "P18": (stroll, {}, lambda run: run.place("hero")[0]),
    "P19": (brawl, {}, total(RunXpGained)),
    "P20": (harvest, {}, count(ChestDropped)),
}


def test_the_table_has_twenty_actives_twenty_passives_and_twenty_awakenings():
    numbers = [f"{n:02}" for n in range(1, 21)]
    assert list(CARDS) == [prefix + n for prefix in ("A", "P", "AW") for n in numbers]
    assert [*ACTIVES, *PASSIVES, *AWAKENINGS] == list(CARDS)
    swapped = {"03": "A04", "04": "A03"}
    assert [CARDS[f"AW{n}"].active for n in numbers] == [swapped.get(n, f"A{n}") for n in numbers]
    assert CARDS["AW17"].passives == ("P12", "P13")
    sizes = Counter(card.category for card in CARDS.values())
    assert [sizes[name] for name in ("scale_up", "new_effect", "multi_fire")] == [6, 6, 4]
    for language in ("en", "ko"):
        assert len({card.name.say(language) for card in CARDS.values()}) == 60
    assert not any(
        card.name.ko.isascii() or card.description.ko.isascii() for card in CARDS.values()
    )


@pytest.mark.parametrize("card", ACTIVES)
def test_an_active_does_what_a_run_without_it_does_not(card):
    without, with_it = played(brawl), played(brawl, **{card: 1})
    assert ACTIVES[card](with_it) > ACTIVES[card](without)
    assert bool(with_it.events(Damaged, cause=card)) == (CARDS[card].form is not None)


def doings(run, card):
    kinds = (Damaged, StatusApplied)
    return [
        (t, event.amount, getattr(event, "until", 0)) for t, event in run.timed(kinds, cause=card)
    ]


@pytest.mark.parametrize("card", ACTIVES)
def test_each_level_of_an_active_plays_differently(card):
    levels = [doings(played(brawl, **{card: level}), card) for level in range(1, MAX_LEVEL + 1)]
    assert all(lower != higher for lower, higher in pairwise(levels))


def with_typical_figures(card):
    """A figure of 0 stays, since it switches an effect off. Any other becomes the median."""
    typical = {}
    for name, figure in card.figures().items():
        if any(figure):
            among_actives = (CARDS[active].figures()[name][0] for active in ACTIVES)
            typical[name] = (median_low([*filter(None, among_actives)] or [1]),)
    return replace(card, **typical)


def alike(cards):
    """The groups of cards that play the same, once they have the same id and figures."""
    groups = {}
    for card in cards:
        levelled = replace(with_typical_figures(card), id="A01")
        run = Run(replace(STURDY, cards=CARDS | {"A01": levelled}), A01=1)
        run.tick()
        pursuit(run)
        play = tuple(run.timed((Damaged, StatusApplied, Dashed, Veered)))
        groups.setdefault(play, []).append(card.id)
    return [group for group in groups.values() if len(group) > 1]


def test_no_two_actives_play_alike():
    assert alike(CARDS[card] for card in ACTIVES) == []


@pytest.mark.parametrize("card", ACTIVES)
def test_two_actives_that_differ_only_in_a_figure_count_as_alike(card):
    original = CARDS[card]
    twins = [
        replace(original, id=name, **{name: tuple(value + 1 for value in figure)})
        for name, figure in original.figures().items()
        if any(figure)
    ]
    assert alike([original, *twins]) == [[card, *(twin.id for twin in twins)]]


@pytest.mark.parametrize("card", PASSIVES)
def test_a_passive_does_more_at_each_level_and_more_than_a_run_without_it(card):
    scene, others, measure = PASSIVES[card]
    hands = [others, *(others | {card: level} for level in range(1, MAX_LEVEL + 1))]
    figures = [measure(played(scene, **hand)) for hand in hands]
    assert all(lower < higher for lower, higher in pairwise(figures)), figures


def marks(run, card):
    """The kinds of thing that a card was seen to do."""
    seen = {status.kind for status in run.events(StatusApplied, cause=card)}
    seen |= {"damage"} if run.events(Damaged, cause=card) else set()
    return seen | ({"turns"} if run.events(Veered) else set())


@pytest.mark.parametrize("card", AWAKENINGS)
def test_an_awakening_outdoes_its_active_as_its_pattern_says(card):
    active = CARDS[card].active
    hand = {active: MAX_LEVEL, CARDS[card].passives[0]: 1}
    scene = arches if CARDS[card].category == "wide_spread" else brawl
    before, after = played(scene, **hand), played(scene, awaken=True, **hand)
    assert [event.card for event in after.events(Awakened)] == [card]

    def gain(measure):
        return measure(after, card) / measure(before, active)

    match CARDS[card].category:
        case "scale_up":
            assert (
                gain(lambda run, id: max(hit.amount for hit in run.events(Damaged, cause=id))) > 1.5
            )
        case "new_effect":
            assert marks(after, card) > marks(before, active)
        case "multi_fire":
            assert gain(lambda run, id: len(run.events((Launched, Summoned)))) >= 3
        case "wide_spread":
            assert gain(lambda run, id: victims(id)(run)) >= 2
    assert total(Damaged, cause=card)(after) > total(Damaged, cause=active)(before)


def test_a_mastery_leaves_other_elements_alone():
    dealt = total(Damaged, source="hero")
    assert dealt(played(brawl, A14=1, P02=5)) == dealt(played(brawl, A14=1))


def test_a_homing_fireball_catches_a_foe_that_an_arrow_misses():
    def hits(card):
        run = Run(**{card: 1})
        foe = run.enemy(400)
        run.wait(100)
        run.commit([Moved(foe, Run.HOME[0] + 400, Run.HOME[1] - 200)])
        run.wait(1300)
        return len(run.events(Damaged, cause=card))

    assert (hits("A01"), hits("A15")) == (0, 1)


def test_chain_lightning_leaps_to_each_foe_once_and_no_more_often_than_it_may():
    run = Run(A04=5, P04=1)
    run.open_chest()
    foes = [run.enemy(200 + 60 * n, -150 * (n % 2)) for n in range(10)]
    run.wait(1400)
    struck = [hit.target for hit in run.events(Damaged, cause="AW03")]
    assert len(set(struck)) == len(struck) == 7
    assert struck[0] == foes[0]


def test_a_scarecrow_draws_enemies_while_it_stands():
    run = Run(A09=5)
    foe = run.enemy(200, speed=150)
    run.tick()
    run.put(Run.HOME[0] + 900, Run.HOME[1])
    run.wait(3500)
    assert abs(run.place(foe)[0] - Run.HOME[0]) < 50
    run.wait(2000)
    assert run.place(foe)[0] > Run.HOME[0] + 150


def test_a_clone_shoots_from_where_it_was_left():
    run = Run(A10=1)
    run.enemy(300)
    run.tick()
    run.put(100, Run.HOME[1])
    run.wait(3000)
    clone = run.events(Summoned)[0]
    assert {(shot.x, shot.y) for shot in run.events(Launched)} == {(clone.x, clone.y)}


def test_a_card_keeps_its_own_time_and_waits_for_a_foe():
    run = Run(A01=1, A02=1, P06=1)
    run.wait(1000)
    run.enemy(300)
    run.wait(6000)
    assert [t for t, _ in run.timed(SkillUsed, skill="A01")] == [1050, 2450, 3850, 5250, 6650]
    assert [t for t, _ in run.timed(SkillUsed, skill="A02")] == [1050, 3100, 5150]


def test_healing_waits_for_a_wound_and_then_for_its_cooldown():
    run = Run(P16=1, P12=1)
    for hp in (8, 2, 2):
        run.wound(hp)
        run.enemy(100, hp=1)
        run.wait(1000)
    assert [t // 1000 for t, _ in run.timed(Healed, cause="P16")] == [1]


def test_what_is_in_flight_when_its_card_awakens_still_lands():
    run = Run(A02=5, P02=1)
    run.enemy(400)
    run.wait(200)
    run.open_chest()
    run.wait(1000)
    assert [hit.amount for hit in run.events(Damaged, cause="A02")] == [30]


def test_a_card_whose_boon_begins_at_a_later_level_waits_for_it():
    late = replace(EMPTY.cards["P11"], shield=(0, 1, 2, 3, 4), cooldown_ms=(500,))
    run = Run(replace(EMPTY, cards=EMPTY.cards | {"P11": late}), P11=1)
    run.wait(200)
    assert run.events(StatusApplied) == []
    run.give("P11")
    run.wait(500)
    assert [status.amount for status in run.events(StatusApplied, kind="shield")] == [1]
