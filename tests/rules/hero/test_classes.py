"""Each class's stats and skills at each tier. The figures are literal, to check the formulas."""

import pytest

from events.character import Skills, Stats
from rules.hero.commands import GrantXp
from tests.rules.hero.story import advance, created, given, reached

# HP, attack, interval in ms, speed, range.
BASE = {
    "warrior": ((400, 45, 1000, 168, 80), "charge", "berserk"),
    "archer": ((280, 40, 750, 180, 180), "piercing_arrow", "arrow_rain"),
    "knight": ((550, 40, 1100, 144, 80), "shield_charge", "iron_defense"),
    "mage": ((230, 60, 1400, 168, 210), "fireball", "meteor"),
}
PATHS = {
    "berserker": ("warrior", "blood_rush", "rage"),
    "guardian": ("warrior", "guardian_rush", "shield"),
    "sniper": ("archer", "backflip_shot", "snipe"),
    "ranger": ("archer", "multi_arrow", "arrow_storm"),
    "paladin": ("knight", "holy_charge", "divine_light"),
    "dark_knight": ("knight", "shadow_slash", "dark_blade"),
    "archmage": ("mage", "inferno", "meteor_shower"),
    "healer": ("mage", "healing_light", "spring_of_life"),
}
TIERS = {
    "berserker": ((440, 68, 769, 185, 80), (528, 81, 641, 222, 96)),
    "guardian": ((640, 50, 952, 176, 80), (768, 60, 793, 211, 96)),
    "sniper": ((308, 64, 714, 198, 270), (369, 76, 595, 237, 324)),
    "ranger": ((336, 48, 536, 207, 198), (403, 57, 447, 248, 237)),
    "paladin": ((770, 46, 1000, 158, 84), (924, 55, 833, 189, 100)),
    "dark_knight": ((688, 56, 957, 158, 84), (825, 67, 798, 189, 100)),
    "archmage": ((253, 102, 1273, 176, 315), (303, 122, 1061, 211, 378)),
    "healer": ((322, 63, 1217, 185, 252), (386, 75, 1014, 222, 302)),
}


def sheet(hero):
    return hero.character.tier, hero.character.stats, hero.character.skills, hero.character.image


@pytest.mark.parametrize("name", BASE)
def test_a_new_hero_has_the_stats_skills_and_image_of_the_class(name):
    stats, w, e = BASE[name]
    hero = given(created(name))
    assert sheet(hero) == (1, Stats(*stats), Skills(w, e), f"{name}.png")
    assert (hero.character.level, hero.character.xp, hero.character.sp) == (1, 0, 0)


@pytest.mark.parametrize("name", PATHS)
def test_each_advancement_gives_its_stats_skills_and_image_at_both_tiers(name):
    base, w, e = PATHS[name]
    first, second = TIERS[name]
    hero = given(created(base), reached(level=15), advance(name))
    assert sheet(hero) == (1, Stats(*first), Skills(w, e), f"{name}.png")
    hero.when(GrantXp(39_000 - 5_250))
    assert sheet(hero) == (2, Stats(*second), Skills(w, e), f"{name}2.png")


@pytest.mark.parametrize("base", BASE)
def test_a_class_can_take_its_own_two_paths_and_no_other(base):
    for name in [*PATHS, *BASE, "ninja", ""]:
        decision = given(created(base), reached(level=15)).when(advance(name))
        allowed = name in PATHS and PATHS[name][0] == base
        assert getattr(decision, "code", None) == (None if allowed else "INVALID_CLASS")


@pytest.mark.parametrize("name", ["berserker", "ninja"])
def test_a_hero_starts_only_as_a_base_class(name):
    assert given().when(created(name)).code == "INVALID_CLASS"


def test_a_hero_is_created_once():
    assert given(created("mage")).when(created("archer")).code == "WRONG_STATE"
