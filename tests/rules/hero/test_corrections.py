import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st
from msgspec.structs import replace

from events import hero as events
from events.letters import NoteSeat
from rules.hero.commands import GrantXp, IfUnchanged, RefundSp, TakeBackXp, UndoAdvancement
from tests.rules.hero.story import advance, created, given, kinds, reached, spend


def test_taking_back_xp_lowers_the_level_and_then_repairs_what_no_longer_holds():
    hero = given(created("warrior"), reached(level=40), advance("berserker"), spend("hp", 39))
    assert kinds(hero.when(TakeBackXp(39_000 - 50))) == [
        events.XpTakenBack,
        events.LevelLowered,
        events.AdvancementUndone,
        events.TierReset,
        events.SpReset,
    ]
    assert hero.character == replace(given(created("warrior"), GrantXp(50)).character, version=5)


def test_a_hero_who_drops_below_level_40_keeps_the_class_and_is_enhanced_again_later():
    hero = given(created("warrior"), reached(level=40), advance("berserker"), spend("hp", 1))
    enhanced = hero.character
    assert kinds(hero.when(TakeBackXp(1)))[2:] == [events.TierReset]
    assert (hero.character.advanced_class, hero.character.sp) == ("berserker", 37)
    hero.when(GrantXp(1))
    assert replace(hero.character, version=enhanced.version) == enhanced


def test_after_an_undone_advancement_the_player_chooses_again():
    hero = given(created("warrior"), reached(level=41), advance("berserker"), spend("hp", 2))
    assert kinds(hero.when(UndoAdvancement()))[-1] == events.AdvancementOpened
    hero.when(advance("guardian"))
    direct = given(created("warrior"), reached(level=41), advance("guardian"), spend("hp", 2))
    assert hero.character == replace(direct.character, version=6)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (TakeBackXp(51), "WRONG_STATE"),
        (RefundSp(), "WRONG_STATE"),
        (UndoAdvancement(), "NOT_ADVANCED_YET"),
    ],
)
def test_a_correction_with_nothing_to_correct_is_refused(command, code):
    assert given(created("mage"), GrantXp(50)).when(command).code == code


def test_a_preview_outlasts_taking_a_seat_but_not_a_change():
    hero = given(created("mage"))
    guarded = IfUnchanged(hero.character, GrantXp(10))
    hero.when(NoteSeat("r", 1))
    assert kinds(hero.when(guarded)) == [events.XpGained]
    assert hero.when(guarded).code == "STATE_CHANGED"


@settings(derandomize=True, max_examples=60, deadline=None)
@for_any(st.integers(1, 300_000), st.integers(1, 300_000))
def test_xp_that_is_granted_and_taken_back_leaves_no_trace_on_the_hero(kept, extra):
    hero = given(created("archer"), GrantXp(kept))
    hero.when(advance("ranger"))
    before = hero.character
    hero.when(GrantXp(extra))
    hero.when(TakeBackXp(extra))
    assert replace(hero.character, version=before.version) == before
