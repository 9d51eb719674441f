"""The client, unchanged, with apps that it knows nothing of."""

import asyncio
import json

import pytest

import guilds
import hill
from gateway.limits import Limits
from sagwan_client import Commit, GameStateSync, Refused, StreamChanged, Welcome
from sagwan_client.messages import decode
from sagwan_client.mirror import Mirror
from tests.clients.examples import example_server
from tests.support.proxy import Proxy
from tests.support.waiting import PATIENCE_S, until


async def read_until(client, fits):
    """The feed's messages, up to the first that fits."""
    seen = []
    async with asyncio.timeout(PATIENCE_S):
        async for message in client.feed:
            seen.append(message)
            if fits(message):
                return seen
    pytest.fail("the client was closed")


def has(kind, **fields):
    wanted = (fields | {"type": kind}).items()
    return lambda m: isinstance(m, Commit) and any(wanted <= event.items() for event in m.events)


def versions(messages, stream):
    return [m.version for m in messages if isinstance(m, Commit) and m.stream == stream]


async def found(client):
    guild = (await client.command("create_guild", name="호랑이")).raw["guild"]
    return guild["id"], f"guild-{guild['id']}"


async def test_a_guild_is_followed_from_joining_to_leaving_and_again(serve, connect):
    site = await serve(app=guilds.app)
    founder, member, third = [await connect(site.url) for _ in range(3)]
    id, stream = await found(founder)

    ack = await member.command("join_guild", guildId=id)
    view = {"id": id, "name": "호랑이", "members": [founder.player_id, member.player_id]}
    assert (ack.raw["guild"], ack.raw["membership"]) == (view, {"guildId": id})
    await read_until(founder, lambda m: m == StreamChanged(stream, view))
    assert founder.streams[stream] == view
    with pytest.raises(Refused, match="ALREADY_IN_GUILD"):
        await member.command("join_guild", guildId=id)

    await member.command("leave_guild", guildId=id)
    seen = await read_until(member, lambda m: m == StreamChanged(stream, None))
    assert stream not in member.streams
    await third.command("join_guild", guildId=id)
    await member.command("join_guild", guildId=id)
    seen += await read_until(member, has("MemberJoined"))
    assert versions(seen, stream) == [2, 3, 5]
    assert sum(isinstance(message, Welcome) for message in seen) == 1


async def test_a_guild_resumes_after_a_kill_also_for_a_player_in_a_room(db, connect):
    async with example_server("guilds", db) as server, Proxy(server.url) as proxy:
        founder, member = await connect(proxy.url), await connect(server.url)
        id, stream = await found(founder)
        await founder.create_room((await founder.create_hero("Mina", "mage")).id, "arena")
        proxy.refusing = True
        await server.kill()
        joining = asyncio.create_task(member.command("join_guild", guildId=id))
        await server.start()
        view = (await joining).raw["guild"]
        proxy.refusing = False

        seen = await read_until(founder, has("MemberJoined", playerId=member.player_id))
        assert versions(seen, stream) == [1, 2]
        assert not seen[-1].live
        assert StreamChanged(stream, view) in seen


async def test_a_stream_that_was_left_during_an_absence_is_dropped(serve, connect):
    site = await serve(app=guilds.app)
    async with Proxy(site.url) as proxy:
        token = (await site.log_in())["token"]
        away = await connect(proxy.url, token=token)
        id, stream = await found(away)
        proxy.refusing = True
        proxy.cut()
        elsewhere = await connect(site.url, token=token)
        await elsewhere.command("leave_guild", guildId=id)
        await elsewhere.close()
        proxy.refusing = False

        await read_until(away, lambda m: m == StreamChanged(stream, None))
        assert stream not in away.streams


async def test_a_match_without_heroes_goes_on_after_a_kill_with_the_held_input(db, connect):
    async with example_server("hill", db) as server:
        host, guest = await connect(server.url), await connect(server.url)
        assert list(await host.catalog()) == ["contentVersion", "leaderboards"]
        room = await host.create_room(None, "hill")
        await guest.join_room(room.code)
        await host.start_match(room.id)
        assert [seat.character for seat in host.room.players] == [None, None]
        seen = await read_until(host, lambda m: isinstance(m, GameStateSync) and m.match)
        assert set(seen[-1].parts["hill"]["climbers"]) == {host.player_id, guest.player_id}
        with pytest.raises(Refused, match="WRONG_STATE"):
            await host.command("shove")
        guest.input("walk", x=1, y=0)
        seen += await read_until(host, has("Turned", playerId=guest.player_id))

        await server.kill()
        await until(lambda: not host.connected)
        host.hold("walk", x=1, y=1)
        await server.start()

        seen += await read_until(host, has("Placed", playerId=host.player_id, cell=[-2, -2]))
        assert versions(seen, room.stream) == list(range(1, seen[-1].version + 1))


async def test_a_match_that_began_during_an_absence_comes_with_its_parts(serve, connect):
    site = await serve(app=hill.app, limits=Limits(rate=0, sync_s=10 * PATIENCE_S))
    async with Proxy(site.url) as proxy:
        host, guest = await connect(site.url), await connect(proxy.url)
        room = await host.create_room(None, "hill")
        await guest.quick_join(None, "hill")
        proxy.refusing = True
        proxy.cut()
        await host.start_match(room.id)
        proxy.refusing = False

        seen = await read_until(guest, lambda m: isinstance(m, GameStateSync) and m.match)
        assert guest.player_id in seen[-1].parts["hill"]["climbers"]


async def test_views_keep_and_fold_the_fields_that_they_do_not_know(site):
    room, player = await site.party(1)
    hero = room["players"][0]["character"] | {"title": "Novice", "pet": "cat"}
    room |= {"region": "kr", "players": [room["players"][0] | {"team": 2}]}
    mirror = Mirror({})
    mirror.learn(decode(json.dumps(player.welcome | {"heroes": [hero], "room": room})))

    def commit(stream, version, *events):
        frame = {"stream": stream, "version": version, "at": "2026-01-01T00:00:00Z", "t": None}
        mirror.advance(decode(json.dumps(frame | {"type": "events", "events": events})))

    stream, version = f"room-{room['id']}", room["version"]
    commit(f"hero-{hero['id']}", hero["version"] + 1, {"type": "Titled", "title": "Sage", "by": 1})
    commit(stream, version + 1, {"type": "RainBegan"})
    commit(stream, version + 2, {"type": "PlayerDisconnected", "playerId": player.id})

    assert mirror.heroes[hero["id"]].raw == hero | {"title": "Sage", "version": hero["version"] + 1}
    assert (mirror.room.raw["region"], mirror.room.version) == ("kr", version + 2)
    assert (mirror.room.players[0].raw["team"], mirror.room.players[0].connected) == (2, False)


def test_a_studios_own_hero_is_left_raw():
    ack = decode('{"type": "ack", "id": "1", "hero": {"mana": 3}}')
    assert (ack.hero, ack.raw["hero"]) == (None, {"mana": 3})
