import asyncio
import getpass
import json
from functools import partial

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from msgspec.structs import replace

from ops.staff import client
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.nodes import servers
from persistence.streams import log
from tests.rules.hero.story import with_row
from tests.support.staff import HOSTILE, Console, staff_get


@pytest.fixture
def run(sagwan, monkeypatch, db):
    monkeypatch.setenv("SAGWAN_DB", db)
    return partial(asyncio.to_thread, sagwan)


async def test_a_command_finds_the_running_server_from_the_store_alone(
    serve, either_db, run, monkeypatch
):
    site = await serve(db=either_db, secret="known only to the server")
    monkeypatch.setattr(client, "LOCK_WAIT_S", "it must not be waited for")
    mina = await site.player()
    done = await run(
        "correct", "mina", "grant-xp", "--xp", 50, "--reason", "lost", "-y", "--db", either_db
    )
    assert "Reached level 2" in done.out
    await mina.event("XpGained", amount=50)
    (entry,) = (await staff_get(site, "audit"))["entries"]
    assert entry["staff"] == f"os:{getpass.getuser()}"


async def test_without_a_server_a_command_leaves_rooms_and_balance_alone(serve, db, run):
    site = await serve(content=replace(with_row("classes", "warrior", hp=7), version="0" * 12))
    room, mina = await site.party(1, name=HOSTILE)
    await site.stop()

    def room_commits():
        with Database(db, Access.READ) as database, database.reading() as connection:
            return log.read(connection, f"room-{room['id']}", 0)

    before = room_commits()
    grant = (
        "correct",
        mina.hero_id,
        "grant-xp",
        "--xp",
        50,
        "--reason",
        "lost\n\x1b[2J",
        "--id",
        1,
    )
    unasked = await run(*grant)
    assert (unasked.status, "Preview" in unasked.out, "--yes" in unasked.err) == (1, True, True)
    first, second = [(await run(*grant, "--yes", "--json")).lines for _ in "12"]
    assert first == second
    assert (first[0]["hero"]["xp"], first[0]["hero"]["stats"]["hp"]) == (50, 7)
    assert room_commits() == before

    told = (await run("history", HOSTILE, "--lang", "ko", "--zone", "Asia/Seoul")).out
    assert all(part in told for part in ("Asia/Seoul", "레벨 2에 도달", "lost  [2J"))
    assert "\x1b" not in (await run("staff", "log")).out
    assert (await run("search", "DROP", "--json")).lines[0]["name"] == HOSTILE
    assert (await run("diff", HOSTILE, "--since", "2001-01-01")).status == 1
    since = (await run("history", HOSTILE, "--json")).lines[0]["at"]
    changed = (await run("diff", HOSTILE, "--since", since, "--json")).lines
    assert [line["field"] for line in changed] == ["level", "xp", "sp"]
    site = await serve()
    mina = await site.connect(again=mina)
    await mina.take(lambda m: '"xp": 50' in json.dumps(m.get("room") or m.get("events")))


async def test_a_player_is_exported_and_erased(serve, db, run, tmp_path):
    site = await serve()
    await site.player(name="미나")
    await site.stop()
    assert (await run("player", "export", "미나", "--output", tmp_path / "out")).status == 0
    assert "미나" in (tmp_path / "out").read_text("utf-8")
    assert (await run("player", "export", "미나", "--output", db)).status == 2
    unwritable = await run("player", "export", "미나", "--output", tmp_path / "out" / "below")
    assert (unwritable.status, "cannot write" in unwritable.err) == (1, True)
    assert (await run("player", "erase", "미나")).status == 1
    (erased,) = (await run("player", "erase", "미나", "--yes", "--json")).lines
    exported = await run("player", "export", erased["id"])
    assert exported.lines[0]["player"]["loginKind"] == "erased"
    assert "미나" not in exported.out


async def test_only_making_an_account_creates_a_store_and_it_makes_no_admin_token(serve, db, run):
    assert "no store" in (await run("staff", "revoke", "kim")).err
    (kim,) = (await run("staff", "add", "Kim", "--role", "support", "--json")).lines
    (reset,) = (await run("staff", "reset", "kim", "--json")).lines
    await run("staff", "roles", "kim", "--role", "support", "--role", "analyst")
    assert (await run("staff", "list", "--json")).lines[0]["roles"] == ["analyst", "support"]
    site = await serve(admin_token=None)
    assert site.server.new_admin_token
    assert (await Console(site).log_in("kim", kim["password"])).status == 401
    assert (await Console(site).log_in("kim", reset["password"])).status == 303


async def test_no_token_goes_to_whatever_has_taken_a_dead_servers_address(db, run, monkeypatch):
    monkeypatch.setattr(client, "FIND_S", 0.5)
    seen = []

    async def squatter(request):
        seen.append(request.headers.get("Authorization"))
        return web.json_response({"proof": "trust me"})

    async with RawTestServer(squatter) as server:
        with Database(db, Access.WRITE) as database:
            await database.write(apply, [servers.enter("key", str(server.make_url("")))])
            held = await run("staff", "add", "kim", "--role", "admin")
        assert (held.status, "in use" in held.err, set(seen)) == (1, True, {None})
        seen.clear()
        assert (await run("staff", "add", "kim", "--role", "admin")).status == 0
        assert seen == []
