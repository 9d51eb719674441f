import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from events.character import SpUpgrades, Stats
from events.hero import AdvancementOpened, LeveledUp, XpGained
from events.letters import PayXp
from rules.hero.commands import GrantXp, ResetSp, SpendSp
from tests.rules.hero.story import OWNER, advance, created, given, kinds, reached, spend


@pytest.mark.parametrize(
    ("xp", "level"),
    [(49, 1), (50, 2), (149, 2), (150, 3), (5_249, 14), (5_250, 15), (38_999, 39), (39_000, 40)],
)
def test_going_from_level_l_takes_50_times_l_xp_and_gives_one_sp(xp, level):
    character = given(created("mage"), GrantXp(xp)).character
    assert (character.level, character.sp, character.xp) == (level, level - 1, xp)


def test_xp_adds_up_and_each_level_of_a_jump_is_an_event():
    hero = given(created("mage"), GrantXp(40))
    assert hero.when(GrantXp(270)) == [
        XpGained(270, 310, "staff"),
        LeveledUp(2, sp=1),
        LeveledUp(3, sp=2),
        LeveledUp(4, sp=3),
    ]


def test_xp_from_a_match_names_the_match():
    events = given(created("mage")).when(PayXp(amount=10, match_id="m1"))
    assert events == [XpGained(10, 10, "match", "m1")]


def test_at_level_100_xp_still_counts_but_gives_nothing():
    hero = given(created("mage"), GrantXp(247_499))
    assert kinds(hero.when(GrantXp(1))) == [XpGained, LeveledUp]
    assert kinds(hero.when(GrantXp(1_000_000))) == [XpGained]
    assert (hero.character.level, hero.character.sp, hero.character.xp) == (100, 99, 1_247_500)


def test_the_notice_that_advancement_is_open_comes_once_even_in_a_jump_over_15():
    hero = given(created("knight"), reached(level=14))
    assert AdvancementOpened(("paladin", "dark_knight")) in hero.when(GrantXp(10_000))
    assert AdvancementOpened not in kinds(hero.when(GrantXp(10_000)))


@pytest.mark.parametrize(
    ("stat", "stats"),
    [
        ("hp", (460, 45, 1000, 168, 80)),
        ("attack", (400, 60, 1000, 168, 80)),
        ("attackSpeed", (400, 45, 850, 168, 80)),
        ("speed", (400, 45, 1000, 186, 80)),
        ("range", (400, 45, 1000, 168, 95)),
    ],
)
def test_three_points_raise_one_stat_by_three_steps(stat, stats):
    hero = given(created("warrior"), reached(level=5), spend(stat, 1), spend(stat, 2))
    assert (hero.character.stats, hero.character.sp) == (Stats(*stats), 1)


def test_the_attack_interval_stops_at_300_ms():
    hero = given(created("archer"), reached(level=20), spend("attackSpeed", 12))
    assert hero.character.stats.attack_interval_ms == 300


def test_a_hero_can_spend_the_last_point_and_no_more():
    hero = given(created("warrior"), reached(level=3))
    refusal = hero.when(spend("hp", 3))
    assert (refusal.code, refusal.message.en) == (
        "NOT_ENOUGH_SP",
        "That takes 3 SP, and you have 2.",
    )
    hero.when(spend("hp", 2))
    assert hero.character.sp == 0


@pytest.mark.parametrize("command", [SpendSp("p2", "hp", 1), ResetSp("p2")])
def test_only_the_owner_handles_sp(command):
    assert given(created("warrior"), reached(level=3)).when(command).code == "FORBIDDEN"


def test_sp_is_added_last_and_never_multiplied():
    hero = given(created("warrior"), reached(level=15), spend("hp", 5), spend("attack", 3))
    hero.when(spend("attackSpeed", 2))
    hero.when(advance("berserker"))
    assert hero.character.stats == Stats(440 + 100, 68 + 15, 769 - 100, 185, 80)
    hero.when(GrantXp(74_250 - 5_250))
    assert hero.character.stats == Stats(628, 96, 541, 222, 96)
    assert (hero.character.level, hero.character.sp) == (55, 44)


def test_a_reset_refunds_every_point_and_keeps_the_advancement():
    hero = given(created("warrior"), reached(level=15), spend("range", 4), advance("guardian"))
    hero.when(spend("attackSpeed", 6))
    hero.when(ResetSp(OWNER))
    assert (hero.character.sp, hero.character.sp_upgrades) == (14, SpUpgrades())
    assert hero.character.stats == Stats(640, 50, 952, 176, 80)


COMMANDS = st.one_of(
    st.builds(GrantXp, st.integers(1, 30_000)),
    st.builds(spend, st.sampled_from(["hp", "attackSpeed", "range"]), st.integers(1, 12)),
    st.sampled_from([ResetSp(OWNER), advance("sniper"), advance("ranger")]),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@for_all(st.lists(COMMANDS, max_size=15))
def test_in_any_order_no_point_is_lost_and_only_a_reset_lowers_a_stat(commands):
    hero = given(created("archer"))
    for command in commands:
        old = hero.character.stats
        hero.when(command)
        new = hero.character
        assert new.sp + sum(astuple(new.sp_upgrades)) == new.level - 1
        assert (new.tier == 2) == (new.advanced_class is not None and new.level >= 40)
        if not isinstance(command, ResetSp):
            assert new.stats.hp >= old.hp
            assert new.stats.range >= old.range
            assert new.stats.attack_interval_ms <= old.attack_interval_ms
