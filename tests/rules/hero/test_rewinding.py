from msgspec.structs import replace

from events import hero as events
from rules.hero.commands import Delete, GrantXp, Rename, Rewind
from tests.rules.hero.story import (
    OWNER,
    advance,
    created,
    given,
    kinds,
    reached,
    spend,
    with_progression,
    with_row,
)


def test_a_rewind_brings_back_all_growth_and_can_be_rewound():
    hero = given(created("warrior"), reached(level=15), spend("hp", 2))
    then = hero.character
    for command in (advance("guardian"), GrantXp(10**6), spend("attack", 20)):
        hero.when(command)
    later = hero.character
    assert kinds(hero.when(Rewind(then))) == [events.HeroRewound, events.AdvancementOpened]
    assert hero.character == replace(then, version=later.version + 1)
    assert hero.when(Rewind(then)) == []
    [undone] = hero.when(Rewind(later))
    assert (hero.character, undone.xp_change) == (replace(later, version=later.version + 2), 10**6)


def test_a_rewound_hero_obeys_todays_content():
    hero = given(created("warrior"), reached(level=20), advance("guardian"))
    then = hero.character
    hero.when(spend("hp", 1))
    hero.under(with_row("advancements", "guardian", image="new.png"))
    assert kinds(hero.when(Rewind(then))) == [events.HeroRewound, events.Rebalanced]
    hero.under(with_progression(enhancement_level=20))
    assert kinds(hero.when(Rewind(then))) == [events.HeroRewound, events.Enhanced]


def test_a_name_and_a_deletion_are_not_rewound():
    hero = given(created("warrior"))
    then = hero.character
    for command in (GrantXp(5), Rename(OWNER), Delete(OWNER), Rewind(then)):
        hero.when(command)
    assert (hero.character.xp, hero.hero.named_at, hero.hero.deleted) == (0, 3, True)
