from functools import reduce

from msgspec.structs import replace

from events.character import Skills
from events.hero import Enhanced, Rebalanced, Seated, XpGained
from events.letters import NoteSeat
from ops.content import builtin
from rules.hero.commands import GrantXp
from rules.hero.state import fold
from tests.rules.hero.story import (
    advance,
    created,
    given,
    kinds,
    reached,
    spend,
    with_progression,
    with_row,
)

BERSERKER = (created("warrior"), reached(level=20), spend("hp", 2), advance("berserker"))


def test_new_stats_are_recorded_once_before_the_next_change():
    hero = given(*BERSERKER).under(with_row("classes", "warrior", hp=500))
    assert kinds(hero.when(GrantXp(1))) == [Rebalanced, XpGained]
    assert (hero.character.base_stats.hp, hero.character.stats.hp) == (550, 590)
    assert kinds(hero.when(GrantXp(1))) == [XpGained]


def test_new_skills_and_a_new_image_arrive_before_the_hero_is_seated():
    content = with_row("advancements", "berserker", skill_w="charge", image="new.png")
    hero = given(*BERSERKER).under(content)
    assert kinds(hero.when(NoteSeat("r1", 1))) == [Rebalanced, Seated]
    assert (hero.character.skills, hero.character.image) == (Skills("charge", "rage"), "new.png")


def test_points_already_spent_take_their_new_worth():
    hero = given(*BERSERKER)
    hero.under(with_progression(sp_point=replace(builtin().progression.sp_point, hp=30)))
    hero.when(GrantXp(1))
    assert hero.character.stats.hp == 440 + 60


def test_a_change_to_another_class_records_nothing():
    hero = given(*BERSERKER).under(with_row("classes", "mage", hp=500))
    assert kinds(hero.when(GrantXp(1))) == [XpGained]


def test_a_rebalance_does_not_make_the_version_that_the_player_saw_stale():
    hero = given(created("warrior"), reached(level=15))
    hero.under(with_row("classes", "warrior", hp=500)).when(advance("guardian", 2))
    assert hero.character.stats.hp == 800


def test_earlier_versions_replay_as_they_were():
    hero = given(*BERSERKER).under(with_row("classes", "warrior", hp=500))
    hero.when(GrantXp(1))
    assert reduce(fold, hero.commits[:-1], None).character.stats.hp == 480


def test_a_lower_enhancement_level_enhances_at_the_next_change():
    hero = given(*BERSERKER).under(with_progression(enhancement_level=20))
    assert kinds(hero.when(GrantXp(1))) == [XpGained, Enhanced]


def test_dearer_levels_take_nothing_away():
    hero = given(*BERSERKER).under(with_progression(xp_per_level=500, advancement_level=30))
    assert kinds(hero.when(GrantXp(1))) == [XpGained]
    assert (hero.character.level, hero.character.advanced_class) == (20, "berserker")


def test_a_hero_whose_class_was_withdrawn_stays_as_it_was():
    hero = given(*BERSERKER).under(replace(builtin(), advancements={}))
    hero.when(GrantXp(100_000))
    assert (hero.character.tier, hero.character.stats.hp) == (1, 480)
