"""Quick join ends in a match that is worth playing."""

import asyncio
from collections import Counter

import pytest

from actors.runtime.world import Timings
from ops.content import builtin
from persistence.rooms import lobby
from rules.hero.formulas import xp_for
from rules.room.matching import Lobby, best
from tests.sagwan import shop
from tests.support.waiting import until

SOON = Timings(quick_wait_s=0.2)


def at_level(site, level):
    return site.player(xp=xp_for(level, builtin().progression))


def quick_join(player, mode="arena", **fields):
    return player.ok("quick_join", heroId=player.hero_id, mode=mode, **fields)


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (Lobby("absent", 1, 10, 10, absent=1), Lobby("present", 3, 15, 15)),
        (Lobby("far", 1, 20, 20, 60_000), Lobby("near", 3, 13, 13)),
        (Lobby("emptier", 3, 10, 10, 9000), Lobby("fuller", 1, 13, 13)),
        (Lobby("younger", 1, 10, 10), Lobby("older", 1, 10, 10, 9000)),
    ],
)
def test_the_order_of_preference(worse, better):
    assert best([worse], 10) is worse
    assert best([worse, better], 10) is best([better, worse], 10) is better


async def test_a_lobby_takes_near_levels_and_reaches_further_with_age(serve, either_db):
    site = await serve(db=either_db)
    world, players = site.server.node.world, [await at_level(site, n) for n in (1, 98, 6, 12, 37)]
    novice, veteran, near = [(await quick_join(player))["id"] for player in players[:3]]
    assert near == novice != veteran

    clock = world.now_ms
    object.__setattr__(world, "now_ms", lambda: clock() + 12_000)
    assert (await quick_join(players[3]))["id"] == novice
    object.__setattr__(world, "now_ms", lambda: clock() + 3_600_000)
    assert (await quick_join(players[4]))["id"] not in (novice, veteran)


async def test_a_lobby_whose_players_have_dropped_is_passed_over(site):
    room, host = await site.party(1)
    await host.socket.close()

    async def is_deserted():
        return not (await site.server.node.directory.room(room["id"])).seats[0].connected

    await until(is_deserted)
    assert (await quick_join(await site.player()))["id"] != room["id"]


async def test_a_room_between_matches_is_joined_and_starts_again_by_itself(serve):
    site = await serve(timings=SOON, app=shop.app)
    room, host = await site.party(1)
    await host.ok("start_match", roomId=room["id"])
    await host.ok("concede")
    joined = await quick_join(jun := await site.player())
    assert (joined["id"], joined["status"]) == (room["id"], "ended")
    assert [seat.get("quick") for seat in joined["players"]] == [None, True]
    await jun.event("MatchStarted")
    assert "quick" not in str(await jun.ok("get_room", roomId=room["id"]))


async def test_the_wait_ends_in_a_match_also_alone_and_after_a_restart(serve):
    site = await serve()
    mina = await site.player()
    room = await quick_join(mina, id="once")
    await site.stop()

    site = await serve(timings=SOON)
    (made, host), solo = await site.party(1, "boss"), await site.player()
    run = await quick_join(solo, "survivor")
    mina = await site.connect(mina)
    assert await quick_join(mina, id="once") == room
    # The match may start before her welcome, which then has it in place of the event.
    if (await mina.ok("get_room", roomId=room["id"]))["status"] == "lobby":
        await mina.event("MatchStarted")
    for player, waiting in ((host, made), (solo, run)):
        assert (await player.ok("get_room", roomId=waiting["id"]))["status"] == "lobby"


async def test_a_crowd_fills_its_rooms_by_level_with_few_queries(site, monkeypatch):
    players = await asyncio.gather(*(at_level(site, level) for level in (1, 50) * 12))
    reads, lobbies = [], lobby.lobbies
    monkeypatch.setattr(lobby, "lobbies", lambda *given: reads.append(1) or lobbies(*given))
    rooms = await asyncio.gather(*map(quick_join, players))
    seated = Counter((room["id"], number % 2) for number, room in enumerate(rooms))
    assert list(seated.values()) == [4] * 6
    assert len(reads) < len(players) / 2


async def test_a_room_that_does_not_answer_holds_up_nobody_else(site, monkeypatch):
    (room, _), directory = await site.party(1), site.server.node.directory
    send, asked = directory.send, asyncio.Event()

    async def stuck(stream, *given):
        if stream == f"room-{room['id']}":
            asked.set()
            await asyncio.Future()
        return await send(stream, *given)

    unlucky, veteran = await site.player(), await at_level(site, 98)
    monkeypatch.setattr(directory, "send", stuck)
    await unlucky.send("quick_join", id="stuck", heroId=unlucky.hero_id, mode="arena")
    await asked.wait()
    assert await quick_join(veteran)
    assert (await site.server.node.directory.room(room["id"])).version == room["version"]
