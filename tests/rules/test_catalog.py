import json

import msgspec
from msgspec.structs import replace

from ops.content import builtin
from rules.catalog import catalog
from tests.rules.hero.story import with_row


def as_sent(content=None):
    return json.loads(msgspec.json.encode(catalog(content or builtin())))


def test_a_base_class_lists_its_paths():
    sent = as_sent()
    knight = sent["classes"]["knight"]
    assert (sent["contentVersion"], len(sent["classes"])) == (builtin().version, 12)
    assert (knight["baseClass"], knight["advancements"]) == (None, ["paladin", "dark_knight"])
    assert [(tier["level"], tier["image"]) for tier in knight["tiers"]] == [(1, "knight.png")]


def test_an_advancement_can_be_previewed_at_both_tiers():
    berserker = as_sent()["classes"]["berserker"]
    assert berserker["name"] == {"en": "Berserker", "ko": "버서커"}
    assert (berserker["baseClass"], berserker["color"]) == ("warrior", "#FF3333")
    assert berserker["skills"] == {"w": "blood_rush", "e": "rage"}
    assert [passive["heroClass"] for passive in berserker["passives"]] == ["warrior", "berserker"]
    assert berserker["tiers"][0]["level"] == 15
    assert berserker["tiers"][1] == {
        "tier": 2,
        "level": 40,
        "stats": {"hp": 528, "attack": 81, "attackIntervalMs": 641, "speed": 222, "range": 96},
        "image": "berserker2.png",
    }


def test_a_preview_follows_a_rebalance():
    sent = as_sent(with_row("classes", "warrior", hp=500))
    assert [tier["stats"]["hp"] for tier in sent["classes"]["guardian"]["tiers"]] == [800, 960]


def test_all_24_skills_lead_to_a_sound_and_a_timeline():
    sent = as_sent()
    keys = {key for entry in sent["classes"].values() for key in entry["skills"].values()}
    assert len(keys) == 24
    for skill in map(sent["skills"].get, keys):
        assert sent["sounds"][skill["sound"]].startswith("skills/")
        assert sent["timelines"][skill["timeline"]]
    snipe = sent["skills"]["snipe"]
    assert (snipe["name"]["ko"], snipe["cooldownMs"]) == ("저격", 30_000)
    assert {"cue": "hit", "atMs": 3100} in sent["timelines"][snipe["timeline"]]


def test_a_skill_without_a_look_is_still_listed():
    content = replace(builtin(), presentation=replace(builtin().presentation, skills={}))
    assert as_sent(content)["skills"]["rage"]["timeline"] is None


def test_notices_have_both_languages_and_their_timing():
    sent = as_sent()
    assert sent["notices"]["advancement_open"] == {
        "text": {"en": "You can advance now!", "ko": "전직이 가능합니다!"},
        "style": "banner",
        "durationMs": 3000,
        "sound": "ui_notification.mp3",
        "timeline": None,
    }
    assert sent["timelines"][sent["notices"]["advanced"]["timeline"]][-1]["atMs"] == 2500
