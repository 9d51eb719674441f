"""Private rooms and kicks."""

import asyncio

from actors.room import RoomActor
from actors.runtime.world import Timings
from gateway.follower import Follower
from gateway.game.hero_feed import HeroFeed
from persistence.nodes import formats
from tests.support import stores
from tests.support.waiting import until


def join(player, room, by="id"):
    return player.ask("join_room", roomId=room[by], heroId=player.hero_id)


async def test_only_its_code_opens_a_private_room_also_after_a_restart(serve, either_db):
    site = await serve(db=either_db)
    mina, jun = await site.player(), await site.player()
    asked = {"heroId": mina.hero_id, "mode": "arena", "id": "once"}
    assert await mina.refused("create_room", private="yes", **asked) == "BAD_MESSAGE"
    room = await mina.ok("create_room", private=True, **asked)
    assert room["private"]
    assert await mina.ok("create_room", private=True, **asked) == room
    await site.stop()

    site = await serve(db=either_db)
    mina, jun = await site.connect(mina), await site.connect(jun)
    assert await jun.ok("list_rooms") == []
    assert (await join(jun, room))["code"] == "NOT_FOUND"
    for read in ("get_room", "get_result", "get_card_figures"):
        assert await jun.refused(read, roomId=room["id"]) == "NOT_FOUND"
    other = await jun.ok("quick_join", heroId=jun.hero_id, mode="arena")
    assert other["id"] != room["id"]
    assert "private" not in other
    await jun.ok("leave_room", roomId=other["id"])
    assert len((await join(jun, room, by="code"))["room"]["players"]) == 2


async def test_guessing_codes_is_limited_for_a_player_and_for_an_address(site, monkeypatch):
    monkeypatch.setattr(site.server.services.matchmaker._by_address, "_limit", 12)
    room, _ = await site.party(1)
    first, second = await site.player(), await site.player()
    for command in ("get_room", "leave_room", "start_match", "get_room", "get_room") * 2:
        assert await first.refused(command, roomId="AAAAAA") == "NOT_FOUND"
    assert (await join(first, room, by="code"))["code"] == "RATE_LIMITED"
    guesses = [(await join(second, {"id": "BBBBBB"}))["code"] for _ in range(3)]
    assert guesses == ["NOT_FOUND", "NOT_FOUND", "RATE_LIMITED"]
    assert (await join(second, room))["type"] == "ack"


async def test_a_kicked_player_is_told_keeps_their_xp_and_cannot_come_back(serve, either_db):
    site = await serve(db=either_db)
    room, host, jun = await site.party(2, xp=100, locale="ko")
    await host.ok("start_match", roomId=room["id"])
    kick = {"roomId": room["id"], "playerId": jun.id}
    after = await host.ok("kick", id="once", **kick)
    assert [seat["playerId"] for seat in after["players"]] == [host.id]
    assert await host.ok("kick", id="once", **kick) == after
    assert await host.refused("kick", **kick) == "NOT_FOUND"

    told = await jun.message("error", code="KICKED", id=None)
    assert "방장" in told["message"]
    assert jun.commits(f"room-{room['id']}")[-1]["events"][0]["reason"] == "kicked"
    assert (await jun.ok("get_hero", heroId=jun.hero_id))["xp"] == 100
    await until(
        lambda: stores.rows(either_db, "SELECT 1 FROM commits WHERE events LIKE '%Unseated%'")
    )
    await site.stop()

    jun = await (await serve(db=either_db)).connect(jun)
    assert {(await join(jun, room, by))["code"] for by in ("id", "code")} == {"KICKED"}


async def test_one_who_was_away_is_told_on_return_and_quick_join_passes_the_room_over(site):
    room, host, jun = await site.party(2)
    await jun.socket.close()
    await host.ok("kick", roomId=room["code"], playerId=jun.id)
    jun = await site.connect(jun, resume={f"room-{room['id']}": room["version"]})
    await jun.message("error", code="KICKED", id=None)
    assert (await jun.ok("quick_join", heroId=jun.hero_id, mode="arena"))["id"] != room["id"]

    stranger = await site.connect(resume={f"room-{room['id']}": 1, "room-\0": 1})
    await stranger.ok("list_rooms")
    assert "KICKED" not in str(stranger.seen)


async def test_who_is_kicked_before_the_ack_of_their_join_is_told(site, monkeypatch):
    (room, host), jun = await site.party(1), await site.player()
    kicked, hold_room = asyncio.Event(), Follower._hold_room

    async def slowly(follower):
        await kicked.wait()
        return await hold_room(follower)

    monkeypatch.setattr(Follower, "_hold_room", slowly)
    joining = asyncio.create_task(join(jun, room))
    await host.take(lambda message: jun.id in str(message))
    await host.ok("kick", roomId=room["id"], playerId=jun.id)
    kicked.set()
    assert (await joining)["type"] == "ack"
    assert await jun.message("error", code="KICKED", id=None)


async def test_a_seat_that_is_taken_during_a_welcome_is_in_it(site, monkeypatch):
    async def held_up(actor, *command):
        has_come.set()
        await go_on.wait()
        return await execute(actor, *command)

    async def after_the_join(feed, stream):
        go_on.set()
        await until(lambda: is_seated(feed, stream))
        return await look(feed, stream)

    async def is_seated(feed, stream):
        return (await look(feed, stream)).state.rooms

    (room, _), old = await site.party(1), await site.player()
    has_come, go_on = asyncio.Event(), asyncio.Event()
    execute, look = RoomActor.execute, HeroFeed.look
    monkeypatch.setattr(RoomActor, "execute", held_up)
    await old.send("join_room", id="join", roomId=room["id"], heroId=old.hero_id)
    await has_come.wait()
    monkeypatch.setattr(HeroFeed, "look", after_the_join)

    assert (await site.connect(old)).welcome["room"]["id"] == room["id"]


async def test_only_the_host_kicks_and_only_another_player_of_the_room(site):
    (room, host, jun), (_, stranger) = await site.party(2), await site.party(1)
    for who, whom, code in (
        (jun, host, "NOT_HOST"),
        (stranger, jun, "FORBIDDEN"),
        (host, stranger, "NOT_FOUND"),
        (host, host, "BAD_MESSAGE"),
    ):
        assert await who.refused("kick", roomId=room["id"], playerId=whom.id) == code
    assert await host.refused("kick", roomId=room["id"]) == "BAD_MESSAGE"
    assert await host.ok("get_room", roomId=room["id"]) == room


async def test_neither_is_written_while_an_older_node_would_misread_it(serve):
    site = await serve(timings=Timings(sweep_s=3600))
    (room, host, jun), mina = await site.party(2), await site.player()
    site.server.node.world.writer.withheld = frozenset({formats.ROOM_ACCESS})
    assert await host.refused("kick", roomId=room["id"], playerId=jun.id) == "UNAVAILABLE"
    opening = {"heroId": mina.hero_id, "mode": "arena", "private": True}
    assert await mina.refused("create_room", **opening) == "UNAVAILABLE"
