"""A ban is the player's."""

import asyncio
import secrets
from types import SimpleNamespace

import pytest

from actors.hero import HeroActor
from actors.runtime.messages import UNAVAILABLE
from actors.runtime.world import Timings
from persistence.accounts import bans
from persistence.nodes import formats
from tests.support import stores
from tests.support.accounts import by_staff, ends_with, guest, story_of
from tests.support.staff import correct, staff_get
from tests.support.wire import ADMIN_TOKEN

LONGER_HOLDS = "A longer ban is in force, and holds. To shorten it, lift it first"


async def ban_of(site, player_id):
    return (await staff_get(site, f"players/{player_id}"))["player"]["ban"]


async def test_a_player_with_no_hero_is_banned_and_needs_a_new_token_afterwards(serve, either_db):
    site = await serve(db=either_db)
    mina = await guest(site)
    code, online = await mina.new_code(), await mina.hello()
    assert (await by_staff(site, mina.id, "corrections", kind="unban"))["code"] == "WRONG_STATE"
    assert (await by_staff(site, mina.id, "corrections", kind="ban", hours=0))[
        "code"
    ] == "BAD_MESSAGE"
    stale = (await by_staff(site, mina.id, "previews", kind="ban"))["version"]
    await mina.log_in()
    asked = {"kind": "ban", "id": "once", "expectedVersion": stale}
    first = await by_staff(site, mina.id, "corrections", **asked)
    assert first["sentences"] == ["The player is banned for good"]
    assert await ends_with(online) == await mina.hello() == await mina.log_in() == "BANNED"
    assert await mina.log_in("recover", code=code) == "BANNED"
    assert (
        await mina.call("account", method="DELETE")
        == await mina.call("auth/logout", {})
        == "BANNED"
    )

    await by_staff(site, mina.id, "corrections", kind="unban")
    assert await by_staff(site, mina.id, "corrections", **asked) == first
    assert await mina.hello() == "UNAUTHORIZED"
    assert await (await (await mina.log_in()).hello()).ok("list_rooms") == []
    actions = [entry["action"] for entry in (await staff_get(site, "audit"))["entries"]]
    assert actions == ["unban", "ban"]


@pytest.mark.parametrize("route", ["players", "heroes", "heroes, during a deploy"])
async def test_the_longer_ban_holds_and_the_preview_says_so(serve, route):
    site = await serve(timings=Timings(sweep_s=3600))
    mina = await site.player()
    if "deploy" in route:
        site.server.node.world.writer.withheld = frozenset({formats.ACCOUNTS})
    path = f"players/{mina.id}" if route == "players" else f"heroes/{mina.hero_id}"

    async def send(action, **fields):
        body = {"id": secrets.token_hex(), "reason": "for a test", "kind": "ban"} | fields
        return " ".join(
            (await site.call(f"/v1/staff/{path}/{action}", body, ADMIN_TOKEN))[1]["sentences"]
        )

    await send("corrections", hours=5)
    assert LONGER_HOLDS not in await send("previews", hours=6) + await send("corrections")
    assert LONGER_HOLDS in await send("previews", hours=1)
    assert LONGER_HOLDS in await send("corrections", hours=1)
    assert (await ban_of(site, mina.id))["until"] is None
    await send("corrections", kind="unban")
    await send("corrections", hours=1)
    assert (await ban_of(site, mina.id))["until"] is not None


async def test_a_ban_of_the_first_release_holds_and_can_be_lifted(site):
    mina = await guest(site)
    await site.server.node.world.writer.write([bans.impose(mina.id, "a-hero", 0, None)])
    shorter = await by_staff(site, mina.id, "previews", kind="ban", hours=1)
    assert LONGER_HOLDS in shorter["sentences"][0]
    await by_staff(site, mina.id, "corrections", kind="unban")
    assert await mina.hello() == "UNAUTHORIZED"


async def test_the_heros_route_writes_both_streams_and_a_resend_finishes_it(site, db, monkeypatch):
    mina = await site.player()
    with monkeypatch.context() as dying:
        dying.setattr(HeroActor, "decide", lambda *_: UNAVAILABLE)
        assert (await correct(site, mina.hero_id, kind="ban", id="b"))["code"] == "UNAVAILABLE"
    assert (await ban_of(site, mina.id))["heroId"] == mina.hero_id
    await asyncio.gather(*(correct(site, mina.hero_id, kind="ban", id="b") for _ in "12"))
    told = stores.rows(db, "SELECT stream FROM commits WHERE events LIKE '%Banned%' ORDER BY id")
    assert told == [(f"account-{mina.id}",), (f"hero-{mina.hero_id}",)]
    assert len((await staff_get(site, "audit"))["entries"]) == 1
    assert "The player is banned for good" in await story_of(site, mina.id)
    reused = await correct(site, mina.hero_id, kind="unban", id="b")
    assert reused["code"] == "COMMAND_ID_REUSED"
    assert await ban_of(site, mina.id)


async def test_a_banned_players_hero_leaves_the_match_at_once(site):
    room, host, jun = await site.party(2)
    await host.ok("start_match", roomId=room["id"])
    await by_staff(site, host.id, "corrections", kind="ban")
    await jun.event("PlayerLeft", playerId=host.id, reason="removed")
    [last] = (commit for commit in jun.seen if "removed" in str(commit))
    assert {"Despawned", "HostChanged"} <= {event["type"] for event in last["events"]}


async def test_so_does_one_who_took_the_seat_as_the_ban_was_written(site, monkeypatch):
    _, host, jun = await site.party(2)
    monkeypatch.setattr("actors.account.lobby", SimpleNamespace(room_of=lambda *_: None))
    await by_staff(site, jun.id, "corrections", kind="ban")
    await host.event("PlayerLeft", playerId=jun.id, reason="removed")


async def test_the_command_line_bans_and_relinks_a_player(site, sagwan, db):
    mina = await guest(site)

    def run(*arguments):
        return asyncio.to_thread(sagwan, "player", *arguments, "--reason", "why", "--db", db)

    [made] = (await run("relink", mina.id, "--json")).lines
    assert "banned until" in (await run("correct", mina.id, "ban", "hours:=2", "--yes")).out
    assert await mina.log_in("recover", **made) == "BANNED"
