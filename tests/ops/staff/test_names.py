"""Renamed and deleted heroes, and unruly names, as staff meet them."""

import asyncio
from functools import partial

import pytest

import guilds
from actors.hero import read_hero
from persistence.projector.running import caught_up
from rules.hero.commands import Delete
from tests.support.staff import correct, hire, staff_get
from tests.support.stores import damage, findings, rows, spoil
from tests.support.wire import ADMIN_TOKEN

UNRULY = "\u2069\u202eZa" + "\u0301" * 40 + "l\u2028go"
TAMED = "Za" + "\u0301" * 4 + "l go"


@pytest.fixture
def run(sagwan, monkeypatch, db):
    monkeypatch.setenv("SAGWAN_DB", db)
    return partial(asyncio.to_thread, sagwan)


async def renamed(site, first, *later):
    player = await site.player(name=first)
    for name in later:
        await player.ok("rename_hero", heroId=player.hero_id, name=name)
    return player


async def test_support_finds_a_hero_by_a_former_name(serve, either_db, monkeypatch):
    site = await serve(db=either_db)
    monkeypatch.setattr("persistence.game.search.MAX_FOUND", 2)  # Fewer than one hero's names.
    sora = await renamed(site, "Mi\u200bna", "Mina2", "Mina3", "Sora")
    await renamed(site, "Nami", "Amina")

    found = (await staff_get(site, "heroes", q="MINA"))["found"]

    assert [(each["name"], each["formerName"]) for each in found] == [
        ("Amina", None),
        ("Sora", "Mina3"),
    ]
    then = await staff_get(site, f"heroes/{sora.hero_id}", version=2)
    assert then["hero"]["name"] == "Mina2"
    assert then["formerNames"] == ["Mina3", "Mina2", "Mi\u200bna"]
    entries = (await staff_get(site, f"heroes/{sora.hero_id}/timeline", kind="name"))["entries"]
    assert entries[0]["sentences"] == ["Renamed from “Mina3” to “Sora”"]


async def test_a_restoration_is_previewed_audited_and_projected(site, db):
    mina, database = await site.player(), site.server.node.world.database
    path, body = f"/v1/staff/heroes/{mina.hero_id}", {"kind": "restore_hero"}
    assert (await correct(site, mina.hero_id, **body))["code"] == "WRONG_STATE"
    await mina.ok("delete_hero", heroId=mina.hero_id)
    assert (await correct(site, mina.hero_id, **body, xp=1))["code"] == "BAD_MESSAGE"
    analyst = await hire(site, "analyst")
    assert (await site.call(f"{path}/previews", body, analyst["token"]))[0] == 403

    _, preview = await site.call(f"{path}/previews", body, ADMIN_TOKEN)

    assert preview["sentences"] == ["The hero was restored"]
    assert (await staff_get(site, "heroes", q="mina"))["found"][0]["deleted"]
    await caught_up(database)
    assert rows(db, "SELECT count(deleted_at) FROM heroes") == [(1,)]
    await correct(site, mina.hero_id, **body, expectedVersion=preview["version"])
    assert (await staff_get(site, "audit"))["entries"][0]["action"] == "restore_hero"
    assert not (await staff_get(site, f"heroes/{mina.hero_id}"))["deleted"]
    await caught_up(database)
    assert rows(db, "SELECT count(deleted_at) FROM heroes") == [(0,)]


async def test_history_export_and_erasure_reach_every_name_of_a_deleted_hero(site, run, db):
    mina = await renamed(site, "Mina", "Sora")
    await mina.ok("delete_hero", heroId=mina.hero_id)
    history = str(await staff_get(site, f"players/{mina.id}/history"))
    assert all(told in history for told in ("Created as", "was renamed", "was deleted"))
    lines = (await run("player", "export", mina.id)).lines
    assert [line["text"]["text"] for line in lines if "text" in line] == ["Mina", "Sora"]

    await site.call(f"/v1/staff/players/{mina.id}/erase", {}, ADMIN_TOKEN)

    assert rows(db, "SELECT * FROM personal") == []
    assert (await staff_get(site, "heroes", q="mina"))["found"] == []
    erased = await staff_get(site, f"heroes/{mina.hero_id}")
    assert (erased["hero"]["name"], erased["formerNames"]) == (None, [])
    assert "The hero was renamed" in (await run("history", mina.hero_id)).out


async def test_the_command_line_shows_finds_and_restores(site, run):
    mina = await renamed(site, UNRULY, "מנה", "Sora")
    await mina.ok("delete_hero", heroId=mina.hero_id)

    assert "(deleted)" in (await run("show", "sora")).out
    assert TAMED in (await run("show", "sora", "--version", 1)).out
    assert "formerly" in (await run("search", "מנה")).out
    assert f"from “{TAMED}” to “\u2068מנה\u2069”" in (await run("history", "sora")).out
    as_json = await run("search", "go", "--json")
    assert as_json.lines[0]["formerName"] == UNRULY
    assert "\u202e" not in as_json.out
    # A former name may be somebody else's by now, so no command acts on it.
    assert (await run("player", "erase", "מנה", "--yes")).status == 1
    done = await run("correct", "sora", "restore-hero", "--reason", "a slip", "--yes")
    assert "The hero was restored" in done.out
    await mina.event("HeroRestored")


async def test_a_studios_names_get_the_same_rule_and_the_same_care(serve):
    site = await serve(app=guilds.app)
    mina = await site.connect()
    assert await mina.refused("create_guild", name="\u3164") == "BAD_MESSAGE"
    await mina.ok("create_guild", name=UNRULY)
    stream = (await mina.take(lambda m: m.get("stream", "").startswith("guild-")))["stream"]
    commit = (await staff_get(site, f"streams/{stream}/commits"))["commits"][0]
    assert TAMED in commit["sentences"][0]
    assert commit["events"][0]["name"] == UNRULY


async def test_an_import_refuses_an_invisible_name_and_knows_of_deletion(site, monkeypatch):
    monkeypatch.setattr("ops.game.imports.intake.MAX_HEROES", 1)

    async def bring(id, name):
        hero = {"id": id, "name": name, "class": "mage", "level": 1, "externalId": "a"}
        return (await site.call("/v1/staff/imports", {"heroes": [hero]}, ADMIN_TOKEN))[1]["heroes"][
            0
        ]

    assert (await bring("h1", "\u3164"))["notes"] == ["name has nothing visible in it"]
    assert (await bring("h1", "ㅋㅋㅋ"))["status"] == "imported"
    directory = site.server.node.directory
    await directory.send("hero-h1", Delete((await read_hero(directory, "h1")).player_id))
    assert "is deleted" in (await bring("h1", "ㅋㅋㅋ"))["notes"][1]
    assert (await bring("h2", "❤️"))["status"] == "imported"


@pytest.mark.parametrize(("spoilt", "is_deleted"), [(None, True), (3, False), (4, True)])
async def test_a_repair_keeps_the_name_and_lists_the_hero_as_its_log_says(
    serve, run, db, spoilt, is_deleted
):
    site = await serve()
    mina = await renamed(site, "Mina", "Sora")
    await mina.ok("delete_hero", heroId=mina.hero_id)
    await correct(site, mina.hero_id, kind="note")
    await site.stop()
    if spoilt:
        spoil(db, f"hero-{mina.hero_id}", spoilt)
    else:
        damage(db, "DELETE FROM stream_players")
    assert findings(db)

    assert (await run("repair", "--accept-loss", "all")).status == 0

    assert findings(db) == []
    heroes = (await (await serve()).connect(mina)).welcome["heroes"]
    assert [hero["name"] for hero in heroes] == ([] if is_deleted else ["Sora"])
