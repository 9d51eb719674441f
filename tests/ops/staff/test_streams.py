"""Support for a studio's features: history, streams and corrections, by API and command line."""

import asyncio
import secrets

import pytest

import guilds
import hill
from events.times import from_iso, to_iso
from ops.content import builtin
from ops.staff.routing import Routes, all_routes
from sagwan import App, BadApp, Feature
from sagwan.staff import Words
from tests.ops import studio
from tests.support.damage import tamper
from tests.support.staff import HOSTILE, Console, staff_get
from tests.support.wire import ADMIN_TOKEN


async def post(site, path, **body):
    grounds = {"id": secrets.token_hex(), "reason": "for a test"}
    return (await site.call(f"/v1/staff/{path}", grounds | body, ADMIN_TOKEN))[1]


async def pages_of(site, player):
    pages = [await staff_get(site, f"players/{player.id}/history")]
    while before := pages[-1]["next"]:
        pages.append(await staff_get(site, f"players/{player.id}/history", before=before))
    return pages


async def history(site, player):
    """Without the logins."""
    entries = (entry for page in await pages_of(site, player) for entry in page["entries"])
    return [entry for entry in entries if entry["stream"] != f"account-{player.id}"]


async def story(site, player):
    return [said for entry in (await history(site, player))[::-1] for said in entry["sentences"]]


async def stored(site, query):
    database = site.server.node.world.database
    return await database.read(lambda connection: connection.exec_driver_sql(query).all())


async def guild_of(site, size):
    founder, *others = [await site.connect() for _ in range(size)]
    guild = (await founder.ask("create_guild", name=HOSTILE))["guild"]
    for player in others:
        await player.ok("join_guild", guildId=guild["id"])
    return guild["id"], founder, *others


async def test_a_history_has_ones_own_streams_and_ones_part_in_shared_ones(serve, either_db):
    site = await serve(app=guilds.app, db=either_db)
    guild, mina, jun, _ = await guild_of(site, 3)
    await jun.ok("create_hero", name="Jun", **{"class": "mage"})
    assert await story(site, jun) == [
        f"Asked to join guild {guild}",
        f"{jun.id} joined the guild",
        "Created as Mage",
    ]
    assert f"Founded the guild {HOSTILE}" in await story(site, mina)
    await post(site, f"players/{mina.id}/erase")
    assert "Founded the guild (erased)" in await story(site, mina)
    assert (await staff_get(site, f"streams/guild-{guild}"))["state"]["name"] is None


async def test_pages_of_history_miss_nothing_however_early_they_end(serve, monkeypatch):
    site = await serve(app=guilds.app)
    guild, mina, jun = await guild_of(site, 2)
    for _ in range(3):
        await jun.ok("leave_guild", guildId=guild)
        await jun.ok("join_guild", guildId=guild)
    whole = [await history(site, player) for player in (mina, jun)]
    assert list(map(len, whole)) == [2, 14]
    monkeypatch.setattr("ops.staff.streams.ENTRIES_PER_PAGE", 2)
    monkeypatch.setattr("persistence.streams.browsing.MOST_EXAMINED", 4)
    monkeypatch.setattr("persistence.streams.browsing._BLOCK", 3)
    assert [await history(site, player) for player in (mina, jun)] == whole
    assert [] in [page["entries"] for page in await pages_of(site, mina)]


async def test_a_match_is_one_line_for_those_who_sat_in_it(serve, either_db):
    site = await serve(app=hill.app, db=either_db)
    mina, jun = await site.connect(), await site.connect()
    room = await mina.ok("create_room", mode="hill")
    await jun.ok("join_room", roomId=room["id"])
    await jun.ok("leave_room", roomId=room["id"])
    await mina.ok("start_match", roomId=room["id"])
    await mina.send("walk", x=1, y=1)
    await mina.event("Placed", cell=[-2, -2])
    match, _ = await history(site, mina)
    assert match["sentences"] == [f"Match {room['id']}-1 of hill began"]
    assert match["matchId"] == f"{room['id']}-1"
    assert await story(site, jun) == [f"{jun.id} joined the room"]
    then = await staff_get(site, f"streams/{match['stream']}", version=match["version"])
    assert then["state"]["parts"]["hill"]["climbers"][mina.id]["cell"] == [-3, -3]


async def test_a_correction_is_previewed_acts_once_and_is_erased_with_its_player(serve, either_db):
    site = await serve(app=guilds.app, db=either_db)
    guild, mina, jun = await guild_of(site, 2)
    path, body = f"streams/guild-{guild}", {"kind": "remove_member", "playerId": jun.id}
    preview = await post(site, f"{path}/previews", **body)
    assert preview["sentences"] == [f"{jun.id} left the guild"]
    assert [(each["field"], each["after"]) for each in preview["differences"]] == [
        ("members", [mina.id])
    ]
    assert (await staff_get(site, path))["version"] == preview["version"] == 2
    stale = await post(site, f"{path}/corrections", expectedVersion=1, **body)
    assert stale["code"] == "STATE_CHANGED"

    body |= {"id": "once", "reason": "Jun Park asked", "ticket": "T-1", "expectedVersion": 2}
    twice = await asyncio.gather(*(post(site, f"{path}/corrections", **body) for _ in range(2)))
    assert twice == [preview, preview]
    await jun.event("GuildGivenUp")
    [entry] = (await staff_get(site, "audit", player=jun.id))["entries"]
    assert (entry["action"], entry["reason"]) == ("remove_member", "Jun Park asked")
    remark = {"staff": "admin", "reason": "Jun Park asked", "ticket": "T-1"}
    assert remark in [entry["remark"] for entry in await history(site, jun)]

    await post(site, f"players/{jun.id}/erase")
    assert await stored(site, "SELECT text FROM personal") == [(HOSTILE,)]
    assert set(await stored(site, "SELECT reason, ticket FROM staff_audit")) == {(None, None)}


async def test_a_players_correction_finds_its_feature_and_keeps_its_text_erasable(serve):
    site = await serve(app=studio.app)
    mina, jun = await site.connect(), await site.connect()
    path = f"players/{mina.id}"
    done = await post(
        site, f"{path}/corrections", kind="set_motto", motto="Seoul", expectedVersion=0
    )
    assert (done["sentences"], done["differences"][0]["after"]) == (["Motto: Seoul"], "Seoul")
    await post(site, f"{path}/corrections", kind="set_motto", motto="Busan", reason="other")
    first, second = await stored(site, "SELECT digest FROM commits WHERE digest IS NOT NULL")
    assert first == second
    assert "Seoul" not in str(await stored(site, "SELECT * FROM staff_audit, commits"))
    back = await post(site, f"{path}/corrections", kind="rewind", toVersion=1)
    assert back["sentences"] == ["Set to an earlier state"]
    assert (await staff_get(site, f"streams/purse-{mina.id}"))["state"]["motto"] == "Seoul"

    for where, body, code in [
        (path, {"kind": "rewind", "toVersion": 9}, "NOT_FOUND"),
        (path, {"kind": "top_up", "gold": -1}, "IN_DEBT"),
        (path, {"kind": "top_up"}, "BAD_MESSAGE"),
        (path, {"kind": "grant_xp", "xp": 1}, "BAD_MESSAGE"),
        ("players/nobody", {"kind": "top_up", "gold": 1}, "NOT_FOUND"),
        ("streams/purse-nobody", {"kind": "top_up", "gold": 1}, "NOT_FOUND"),
        (f"streams/room-{jun.id}", {"kind": "rewind", "toVersion": 1}, "BAD_MESSAGE"),
    ]:
        for step in ("previews", "corrections"):
            assert (await post(site, f"{where}/{step}", **body))["code"] == code, (where, body)
    assert len((await staff_get(site, "audit"))["entries"]) == 3


async def test_a_stream_is_read_at_any_moment_and_shows_its_damage(serve):
    site = await serve(app=studio.app)
    mina = await site.connect()
    for gold in (5, 0, 10, 20):
        await post(site, f"players/{mina.id}/corrections", kind="top_up", gold=gold)
    # The feature's sentence divides by the amount.
    assert (await story(site, mina))[:2] == ["A 20th of a hundred", "GoldGranted gold=0"]
    path = f"streams/purse-{mina.id}"
    third = await staff_get(site, path, version=3)
    assert third["state"]["gold"] == 15
    assert (await staff_get(site, path, at=to_iso(from_iso(third["at"]) + 10**6)))["version"] == 4
    for query in ("version=5", "at=2001-01-01T00:00Z"):
        assert (await site.call(f"/v1/staff/{path}?{query}", token=ADMIN_TOKEN))[0] == 404

    write, where = site.server.node.world.database.write, "WHERE stream LIKE 'purse-%' AND version"
    await write(tamper, f"UPDATE commits SET events = replace(events, '10', '99') {where} = 3")
    page = await staff_get(site, f"{path}/commits", after=1)
    assert [bool(commit["damage"]) for commit in page["commits"]] == [False, True, False]
    now = await staff_get(site, path)
    assert (now["state"], now["damage"]["version"]) == (None, 3)
    await write(tamper, f"DELETE FROM commits {where} = 4")
    damaged = [entry["version"] for entry in await history(site, mina) if entry["damage"]]
    assert damaged == [4, 3]
    console = Console(site)
    await console.log_in()
    assert "damaged at version 3" in (await console.get(f"/console/{path}")).html


async def test_a_feature_brings_a_typed_route_a_page_and_a_template(serve):
    site = await serve(app=studio.app)
    mina = await site.connect()
    await post(site, f"players/{mina.id}/corrections", kind="top_up", gold=7)
    assert await staff_get(site, "gold", player=mina.id) == 7
    assert (await site.call("/v1/staff/gold", token=ADMIN_TOKEN))[1]["code"] == "BAD_MESSAGE"
    [route] = [route for route in all_routes(studio.app) if route.path == "/v1/staff/gold"]
    assert (route.query, route.body, route.reply) == (studio.Whose, None, int)
    console = Console(site)
    await console.log_in()
    page = (await console.get(f"/console/purses?player={mina.id}")).html
    assert "Gold: 7" in page
    assert ">Purses</a>" in page


def test_only_one_feature_may_replace_a_route_and_it_must_say_so():
    def feature(name, **options):
        made, routes = Feature(name), Routes()
        routes.get("/console/live", role="staff", **options)(studio.page)
        made.routes(routes)
        return made

    with pytest.raises(BadApp, match="the engine and the feature one"):
        all_routes(App(feature("one")))
    with pytest.raises(BadApp, match="the feature one and the feature two"):
        all_routes(App(feature("one", replaces=True), feature("two", replaces=True)))


def test_a_calls_words_still_name_the_built_in_games_things():
    words = Words(builtin(), "ko")
    assert (words.hero_class("mage"), words.cause("basic")) == ("마법사", "기본 공격")


@pytest.mark.parametrize("name", ["guilds:app", "tests.ops.studio:app"])
async def test_the_commands_work_with_a_studios_app(serve, db, sagwan, tmp_path, name):
    async def run(*arguments, store=db):
        options = ("--app", name, *(("--db", store) if store else ()))
        done = await asyncio.to_thread(sagwan, *arguments, *options)
        assert done.status == 0, done
        return done

    site = await serve(app=guilds.app if name == "guilds:app" else studio.app)
    if name == "guilds:app":
        guild, _, jun = await guild_of(site, 2)
        stream, asked, said = f"guild-{guild}", ("remove-member", f"player_id={jun.id}"), "left"
    else:
        jun = await site.connect()
        stream, asked, said = f"purse-{jun.id}", ("top-up", "gold:=5"), "A 20th"
    correct = ("stream", "correct", stream, *asked, "--reason", "asked\x1b[2J")
    assert said in (await run(*correct, "--dry-run")).out
    await site.stop()
    assert said in (await run(*correct, "--yes")).out
    for listing in (("stream", "history", stream), ("player", "history", jun.id)):
        printed = (await run(*listing)).out
        assert said in printed
        assert "asked [2J" in printed
    [shown] = (await run("stream", "show", stream, "--json")).lines
    assert shown["version"] == shown["newest"] > 0
    assert f"{stream} at version 1" in (await run("stream", "show", stream, "--version", 1)).out
    assert (await run("player", "export", jun.id)).lines[0]["player"]["id"] == jun.id
    await run("player", "erase", jun.id, "--yes")
    for command in (["status"], ["verify"], ["repair"], ["rebuild"], ["query", "SELECT 1"]):
        await run(*command)
    await run("backup", tmp_path / "copy")
    await run("restore", tmp_path / "copy", store=tmp_path / "restored.db")
    await run("verify", store=tmp_path / "restored.db")
    await run("content", "export", tmp_path / "content", store=None)
    await run("content", "check", tmp_path / "content", store=None)
