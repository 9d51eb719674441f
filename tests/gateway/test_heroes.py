import asyncio

import pytest

LEVEL_15, LEVEL_40 = 5250, 39_000


async def test_a_hero_is_created_grows_advances_and_is_enhanced_on_either_database(
    serve, either_db
):
    site = await serve(db=either_db)
    mina = await site.player(name="미나", xp=LEVEL_15)
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=1)
    await mina.ok("advancement_request", heroId=mina.hero_id, advancedClass="berserker")
    await site.grant(mina.hero_id, LEVEL_40 - LEVEL_15)

    hero = await mina.ok("get_hero", heroId=mina.hero_id)

    assert hero.pop("baseStats")["hp"] == 528
    assert hero == {
        "id": mina.hero_id,
        "name": "미나",
        "class": "warrior",
        "level": 40,
        "advancedClass": "berserker",
        "tier": 2,
        "spUpgrades": {"hp": 1, "attack": 0, "attackSpeed": 0, "speed": 0, "range": 0},
        "sp": 38,
        "xp": 39000,
        "stats": {"hp": 548, "attack": 81, "attackIntervalMs": 641, "speed": 222, "range": 96},
        "skills": {"w": "blood_rush", "e": "rage"},
        "image": "berserker2.png",
        "version": 5,
    }
    assert [commit["version"] for commit in mina.commits(f"hero-{mina.hero_id}")] == [1, 2, 3, 4, 5]


async def test_an_ack_follows_its_events(site):
    mina = await site.player()
    await mina.ok("reset_sp", heroId=mina.hero_id)
    assert [message["type"] for message in mina.seen[2:]] == ["events", "ack", "events", "ack"]


@pytest.mark.parametrize(
    ("locale", "message"),
    [
        ("ko", "레벨 15 이상이어야 전직할 수 있습니다."),
        ("en", "You must be level 15 or higher to advance."),
    ],
)
async def test_errors_come_in_the_players_language(site, locale, message):
    mina = await site.player(locale=locale)
    reply = await mina.ask(
        "advancement_request", "a", heroId=mina.hero_id, advancedClass="guardian"
    )
    assert reply == {
        "type": "error",
        "id": "a",
        "code": "LEVEL_TOO_LOW",
        "message": message,
        "retryable": False,
    }


async def test_another_players_hero_is_forbidden_and_an_unknown_one_is_not_found(site):
    mina, thief = await site.player(xp=LEVEL_15), await site.connect()
    for hero_id, code in [(mina.hero_id, "FORBIDDEN"), ("nobody", "NOT_FOUND")]:
        assert await thief.refused("get_hero", heroId=hero_id) == code
        assert await thief.refused("reset_sp", heroId=hero_id) == code
        assert await thief.refused("spend_sp", heroId=hero_id, stat="hp", points=1) == code
        assert await thief.refused("create_room", heroId=hero_id, mode="arena") == code
        advance = {"heroId": hero_id, "advancedClass": "guardian"}
        assert await thief.refused("advancement_request", **advance) == code
    assert (await mina.ok("get_hero", heroId=mina.hero_id))["version"] == 2


async def test_a_client_cannot_ask_for_tier_2(site):
    mina = await site.player(xp=LEVEL_15)
    advance = {"heroId": mina.hero_id, "advancedClass": "guardian"}
    assert await mina.refused("advancement", **advance, tier=2) == "NOT_ADVANCED_YET"
    assert (await mina.ok("advancement", **advance, tier=1))["advancedClass"] == "guardian"
    assert await mina.refused("advancement", **advance, tier=2) == "LEVEL_TOO_LOW"
    await site.grant(mina.hero_id, LEVEL_40)
    assert await mina.refused("advancement", **advance, tier=2) == "ALREADY_ENHANCED"


async def test_of_two_advancements_sent_at_once_the_second_is_already_advanced(site):
    mina = await site.player(xp=LEVEL_15)
    for path in ("berserker", "guardian"):
        await mina.send("advancement_request", id=path, heroId=mina.hero_id, advancedClass=path)
    assert (await mina.reply("berserker"))["hero"]["advancedClass"] == "berserker"
    assert (await mina.reply("guardian"))["code"] == "ALREADY_ADVANCED"


async def test_a_dialog_left_open_while_the_hero_changed_is_told_so(site):
    mina = await site.player(xp=LEVEL_15)
    advance = {"heroId": mina.hero_id, "advancedClass": "guardian"}
    await site.grant(mina.hero_id, 1)
    assert (
        await mina.refused("advancement_request", **advance, expectedVersion=2) == "STATE_CHANGED"
    )
    assert await mina.ok("advancement_request", **advance, expectedVersion=3)


async def test_advancing_in_the_instant_of_reaching_15_is_ordered_one_way_or_the_other(site):
    mina = await site.player(xp=LEVEL_15 - 1)
    advance = {"id": "a", "heroId": mina.hero_id, "advancedClass": "guardian"}
    _, first = await asyncio.gather(
        site.grant(mina.hero_id, 1), mina.ask("advancement_request", **advance)
    )
    assert first["type"] == "ack" or first["code"] == "LEVEL_TOO_LOW"
    hero = await mina.ok("advancement_request", **advance)
    assert (hero["level"], hero["advancedClass"], hero["version"]) == (15, "guardian", 4)


async def test_a_resent_command_gets_its_first_reply_after_a_restart(serve, either_db):
    site = await serve(db=either_db)
    mina = await site.player(xp=LEVEL_15)
    spend = {"id": "once", "heroId": mina.hero_id, "stat": "hp", "points": 2}
    first = await mina.ask("spend_sp", **spend)
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="speed", points=1)
    await site.stop()

    mina = await (await serve(db=either_db)).connect(mina)

    assert await mina.ask("spend_sp", **spend) == first
    assert (await mina.ok("get_hero", heroId=mina.hero_id))["sp"] == 11


async def test_a_resent_create_makes_one_hero_and_another_name_is_another_command(site):
    mina = await site.connect()
    create = {"id": "c", "class": "mage"}
    first = await mina.ask("create_hero", **create, name="Mina")
    assert await mina.ask("create_hero", **create, name="Mina") == first
    assert await mina.refused("create_hero", **create, name="Nami") == "COMMAND_ID_REUSED"
    assert await mina.refused("get_hero", id="c", heroId=first["hero"]["id"]) == "COMMAND_ID_REUSED"
    assert (await site.connect(mina)).welcome["heroes"] == [first["hero"]]


async def test_ids_belong_to_a_player_and_refusals_and_reads_are_not_remembered(site):
    mina, nami = await site.player(), await site.player()
    spend = {"id": "x", "stat": "hp", "points": 1}
    assert await mina.refused("spend_sp", heroId=mina.hero_id, **spend) == "NOT_ENOUGH_SP"
    await mina.ok("get_hero", id="x", heroId=mina.hero_id)
    for player in (mina, nami):
        await site.grant(player.hero_id, 50)
        assert (await player.ok("spend_sp", heroId=player.hero_id, **spend))["sp"] == 0


async def test_a_player_has_a_limited_number_of_heroes(site, monkeypatch):
    monkeypatch.setattr("gateway.game.commands.MAX_HEROES", 1)
    mina = await site.player()
    assert await mina.refused("create_hero", name="Two", **{"class": "mage"}) == "FORBIDDEN"
