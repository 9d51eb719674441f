import pytest

from events.hero import Advanced, Enhanced, LeveledUp, XpGained
from events.letters import ForgetSeat, NoteSeat, RefreshCharacter
from rules.hero.commands import Advance, Enhance, GrantXp
from rules.hero.decisions import letters
from tests.rules.hero.story import OWNER, advance, created, given, kinds, reached, spend

NOVICE = (created("warrior"), reached(level=14))
READY = (created("warrior"), reached(level=15))
BERSERKER = (*READY, advance("berserker"))
ENHANCED = (*BERSERKER, GrantXp(33_750))


def test_advancing_keeps_level_xp_and_sp():
    hero = given(*READY, spend("hp", 4))
    assert kinds(hero.when(advance("guardian"))) == [Advanced]
    character = hero.character
    assert (character.base_class, character.advanced_class) == ("warrior", "guardian")
    assert (character.level, character.xp) == (15, 5_250)
    assert (character.sp, character.sp_upgrades.hp) == (10, 4)


@pytest.mark.parametrize(
    ("past", "command", "code"),
    [
        ((), advance("berserker"), "NOT_FOUND"),
        (NOVICE, Advance("p2", "healer", expected_version=9), "FORBIDDEN"),
        (NOVICE, advance("healer", expected_version=9), "STATE_CHANGED"),
        (NOVICE, advance("healer", expected_version=2), "LEVEL_TOO_LOW"),
        (BERSERKER, advance("healer"), "ALREADY_ADVANCED"),
        (READY, advance("healer"), "INVALID_CLASS"),
    ],
)
def test_the_checks_run_as_owner_version_level_earlier_advancement_path(past, command, code):
    assert given(*past).when(command).code == code


@pytest.mark.parametrize(
    ("past", "command", "code", "en", "ko"),
    [
        (
            NOVICE,
            advance("berserker"),
            "LEVEL_TOO_LOW",
            "You must be level 15 or higher to advance.",
            "레벨 15 이상이어야 전직할 수 있습니다.",
        ),
        (
            BERSERKER,
            advance("guardian"),
            "ALREADY_ADVANCED",
            "You have already advanced.",
            "이미 전직을 완료했습니다.",
        ),
        (
            READY,
            advance("sniper"),
            "INVALID_CLASS",
            "You cannot advance to that class.",
            "해당 직업으로 전직할 수 없습니다.",
        ),
        (
            ENHANCED,
            Enhance(OWNER),
            "ALREADY_ENHANCED",
            "You are already enhanced.",
            "이미 2차 강화를 완료했습니다.",
        ),
        (
            READY,
            Enhance(OWNER),
            "NOT_ADVANCED_YET",
            "You must advance first.",
            "1차 전직을 먼저 완료해야 합니다.",
        ),
        (
            BERSERKER,
            Enhance(OWNER),
            "LEVEL_TOO_LOW",
            "Enhancement comes by itself at level 40.",
            "2차 강화는 레벨 40에 자동으로 적용됩니다.",
        ),
        (
            READY,
            advance("berserker", expected_version=1),
            "STATE_CHANGED",
            "Your hero has changed. Please check again.",
            "캐릭터 상태가 변경되었습니다. 다시 확인해주세요.",
        ),
    ],
)
def test_each_refusal_speaks_both_languages(past, command, code, en, ko):
    refusal = given(*past).when(command)
    assert (refusal.code, refusal.message.say("en"), refusal.message.say("ko")) == (code, en, ko)
    assert not refusal.retryable


def test_enhancement_comes_with_the_xp_that_reaches_level_40_and_only_once():
    hero = given(*BERSERKER, GrantXp(33_749))
    assert hero.character.tier == 1
    assert kinds(hero.when(GrantXp(1))) == [XpGained, LeveledUp, Enhanced]
    assert Enhanced not in kinds(hero.when(GrantXp(50_000)))


def test_a_jump_far_over_level_40_enhances_once():
    assert kinds(given(*BERSERKER).when(GrantXp(200_000))).count(Enhanced) == 1


def test_a_hero_who_never_advanced_is_not_enhanced():
    assert given(created("warrior"), reached(level=60)).character.tier == 1


@pytest.mark.parametrize(
    ("level", "events"), [(39, [Advanced]), (40, [Advanced, Enhanced]), (41, [Advanced, Enhanced])]
)
def test_a_hero_who_advances_at_level_40_or_later_is_enhanced_at_once(level, events):
    assert kinds(given(created("warrior"), reached(level)).when(advance("berserker"))) == events


def test_of_two_requests_from_one_view_the_first_wins():
    hero = given(*READY)
    assert kinds(hero.when(advance("guardian", expected_version=2))) == [Advanced]
    assert hero.when(advance("berserker", expected_version=2)).code == "STATE_CHANGED"
    assert hero.when(advance("berserker")).code == "ALREADY_ADVANCED"
    assert hero.character.advanced_class == "guardian"


def test_a_request_that_races_the_last_point_of_xp_is_judged_in_order():
    hero = given(created("warrior"), GrantXp(5_249))
    assert hero.when(advance("berserker")).code == "LEVEL_TOO_LOW"
    hero.when(GrantXp(1))
    assert kinds(hero.when(advance("berserker"))) == [Advanced]


def test_a_dialog_left_open_while_the_hero_changed_must_be_confirmed_again():
    hero = given(*READY)
    seen = hero.character.version
    hero.when(GrantXp(750))
    assert hero.when(advance("berserker", seen)).code == "STATE_CHANGED"
    assert kinds(hero.when(advance("berserker", hero.character.version))) == [Advanced]


def test_a_room_hears_of_an_advancement_only_while_the_hero_is_seated():
    hero = given(*READY, NoteSeat("r1", 1), advance("berserker"))
    assert list(letters(hero.hero, hero.commits[-1])) == [
        ("room-r1", RefreshCharacter(hero.character))
    ]
    hero.when(ForgetSeat("r1", 2))
    assert list(letters(hero.hero, hero.commits[-1])) == []
