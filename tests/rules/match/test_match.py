import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from events.character import Skills
from events.combat import Damaged, Respawned
from events.match import MatchEnded
from events.room import HostChanged
from rules import match as rules
from rules.content.arena import Squad
from rules.match import Match
from rules.match.commands import TICK_MS, Input, Setup, UseSkill
from tests.support.builtin import CODEC
from tests.support.matches import CLASSES, CONTENT, Game, Yard, character, party

BRAWL = replace(
    CONTENT,
    waves=tuple(Squad(n, enemy, 3, 50, 700) for n in (1, 2) for enemy in CONTENT.enemies),
    arena=replace(
        CONTENT.arena,
        first_wave_ms=0,
        spawn_distance=200,
        respawn=replace(CONTENT.arena.respawn, delay_ms=1000),
    ),
)
"""Crowded from the first tick, so that a short match has a bit of everything."""
TICKS = 160

directions = st.tuples(st.floats(-1, 1), st.floats(-1, 1))
inputs = st.builds(
    Input, move=st.none() | directions, dodge=st.none() | directions, parry=st.booleans()
)
skills = st.builds(UseSkill, st.sampled_from("we"), st.integers(1200, 1800), st.integers(700, 1300))
scripts = st.dictionaries(
    st.tuples(st.integers(0, TICKS), st.integers(0, 3)), inputs | skills, min_size=30, max_size=60
)


def play_script(game, script, until_tick):
    while (n := game.t // TICK_MS) < until_tick:
        moves = {f"hero{seat}": script[n, seat] for seat in range(4) if (n, seat) in script}
        game.tick({hero: move for hero, move in moves.items() if isinstance(move, Input)})
        for hero, move in moves.items():
            if isinstance(move, UseSkill):
                game.act(hero, move)


def replayed(log, public=False):
    match = None
    for t, events in log:
        stored = CODEC.decode(CODEC.encode(events))
        match = rules.fold(match, [e for e in stored if not (public and e.private)], t)
    return match


def from_snapshot(match):
    return msgspec.json.decode(msgspec.json.encode(match), type=Match)


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(CLASSES), min_size=1, max_size=4),
    st.integers(0, 2**63 - 1),
    scripts,
    st.integers(0, TICKS),
)
def test_a_match_killed_at_any_tick_comes_back_and_goes_on_the_same(kinds, seed, script, kill_tick):
    unbroken, killed = (Game(party(*kinds), seed=seed, content=BRAWL) for _ in range(2))
    play_script(unbroken, script, TICKS)
    play_script(killed, script, kill_tick)

    assert replayed(killed.log) == killed.match == from_snapshot(killed.match)
    assert replayed(killed.log, public=True) == rules.public(killed.match)

    killed.match = from_snapshot(replayed(killed.log))
    killed.t = killed.log[-1][0]
    play_script(killed, script, TICKS)
    assert killed.log == unbroken.log


@pytest.mark.parametrize("kind", CLASSES)
def test_every_tick_of_every_skill_is_the_same_from_a_snapshot(kind):
    game = Game(party(kind, kind), content=BRAWL)
    game.wait(500)
    game.act("hero0", UseSkill("e", 1600, 1000))
    game.act("hero1", UseSkill("w", 1600, 1000))
    for _ in range(110):
        before, restored = game.match, from_snapshot(game.match)
        assert game.tick() == rules.tick(restored, game.t, {}, BRAWL)
        assert before == restored, "neither deciding nor folding may change a match"


def test_the_seed_decides_the_match_and_is_kept_from_clients():
    one, two = (Game(party("mage"), seed=seed) for seed in (987654321, 2))
    one.wait(2000)
    two.wait(2000)
    assert one.log[1:] != two.log[1:]
    assert b"987654321" in msgspec.json.encode(one.match)
    assert b"987654321" not in msgspec.json.encode(rules.public(one.match))


def test_events_of_the_room_leave_the_match_as_it_is():
    game = Game(party("mage"))
    assert rules.fold(game.match, [HostChanged("p")], 50) == game.match
    assert rules.fold(None, [HostChanged("p")], None) is None


def test_a_rematch_starts_afresh():
    first = Game(party("mage", level=1))
    first.play("idle")
    assert Game(party("mage"), previous=first.match).match == Game(party("mage")).match


@pytest.mark.parametrize(("mode", "players"), [("survivor", 2), ("arena", 0), ("arena", 5)])
def test_a_match_that_cannot_be_played_is_refused(mode, players):
    setup = Setup("m", mode, 1, tuple(party(*["mage"] * players)))
    assert rules.start(setup, None, CONTENT).code == "WRONG_STATE"


def update(yard, sheet):
    return yard.commit(rules.update_hero(yard.match, yard.t, sheet, yard.content))


def test_a_hero_who_advances_changes_at_once_and_keeps_their_share_of_hp():
    yard = Yard("warrior")
    yard.wound("hero", 100)
    update(yard, character("guardian"))
    assert rules.hp_of(yard.match, "hero") == 160
    assert yard.cast("w")[0].skill == "guardian_rush"
    assert update(yard, character("guardian", level=16)) == []


def test_a_hero_who_is_enhanced_while_fallen_returns_as_what_they_became():
    yard = Yard("berserker", level=39)
    yard.dummy(900, attack=1000, reach=900)
    yard.tick()
    update(yard, character("berserker", level=40, tier=2))
    assert rules.hp_of(yard.match, "hero") == 0
    yard.wait(10_000)
    assert yard.events(Respawned)[0].hp == 528
    assert yard.match.bodies["hero"].build.image == "berserker2.png"


def test_a_skill_that_is_newer_than_the_match_waits_for_the_next_match():
    yard = Yard("warrior")
    update(yard, replace(character("guardian"), skills=Skills("new", "shield")))
    assert yard.cast("w")[0].skill == "guardian_rush"


@pytest.mark.parametrize(
    ("withdrawn", "answer"),
    [
        ({}, "blood_rush"),
        ({"advancements": {}}, "charge"),
        ({"advancements": {}, "classes": {}}, "NOT_OFFERED"),
    ],
)
def test_a_hero_seated_before_a_skill_was_removed_has_what_their_class_has_now(withdrawn, answer):
    seated = replace(character("berserker"), skills=Skills("removed", "rage"))
    game = Game([seated], content=replace(CONTENT, **withdrawn))
    cast = game.act("hero", UseSkill("w", 0, 0))
    assert (cast[0].skill if isinstance(cast, list) else cast.code) == answer


def test_what_a_leaver_had_cast_comes_to_nothing():
    yard = Yard("mage", *party("knight"))
    yard.dummy(400)
    yard.cast("e", 400)
    yard.tick()
    yard.commit(rules.remove_hero(yard.match, yard.t, "hero", yard.content))
    yard.wait(4000)
    assert (yard.events(Damaged), yard.match.projectiles, yard.match.outcome) == ([], (), None)
    assert rules.hp_of(yard.match, "hero") is None


def test_the_last_hero_to_leave_abandons_the_match():
    yard = Yard("mage")
    assert rules.remove_hero(yard.match, 0, "hero", CONTENT)[-1] == MatchEnded("abandoned")


def test_nothing_happens_in_a_match_that_has_ended():
    yard = Yard("mage")
    yard.commit(rules.abandon(yard.match, yard.t))
    assert yard.match.outcome == "abandoned"
    assert yard.cast("w").code == "WRONG_STATE"
    assert yard.press(move=(1, 0)) == update(yard, character("healer")) == []
    assert rules.abandon(yard.match, yard.t) == []
