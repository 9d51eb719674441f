import asyncio
import json
import socket

import aiohttp
import pytest

from actors.runtime.feed import Feed
from gateway.limits import Limits
from gateway.link import Link
from tests.support.proxy import Proxy
from tests.support.waiting import until
from tests.support.wire import Site


@pytest.mark.parametrize("token", ["", "nonsense", "a.b.c"])
async def test_a_bad_token_is_refused_and_the_connection_closed(site, token):
    wire = await site.open({"token": token})
    await wire.send("hello", token=token)
    assert await wire.closed() == 1008
    assert [(m["type"], m["code"]) for m in wire.seen] == [("error", "UNAUTHORIZED")]


async def test_a_token_expires_and_serves_one_purpose(site):
    mina, tokens = await site.connect(), site.server.services.tokens
    for token in (tokens.issue("player", mina.id, 0), tokens.issue("staff", mina.id, 60)):
        wire = await site.open({"token": token})
        await wire.send("hello", token=token)
        await wire.message("error", code="UNAUTHORIZED")


async def test_a_connection_must_say_hello_first_and_soon(serve):
    site = await serve(limits=Limits(hello_s=0.05))
    rude, silent = await site.open({"token": ""}), await site.open({"token": ""})
    await rude.send("list_rooms", id="1")
    for wire in (rude, silent):
        await wire.closed()
        assert wire.seen[0]["code"] == "UNAUTHORIZED"


async def test_the_newest_connection_wins_and_the_room_never_sees_the_player_gone(site):
    room, old = await site.party(1)
    new = await site.connect(old)
    await old.closed()
    assert old.seen[-1]["code"] == "SESSION_REPLACED"
    assert await new.ok("get_room", roomId=room["id"]) == room


@pytest.mark.parametrize(
    ("frame", "id", "named"),
    [
        ("{", None, "truncated"),
        ("[]", None, "object"),
        ('{"id":"a"}', "a", "type"),
        ('{"type":"fly","id":"a"}', "a", "type"),
        ('{"type":"get_hero","id":"a"}', "a", "heroId"),
        ('{"type":"get_hero","id":7,"heroId":"h"}', None, "id"),
        ('{"type":"get_hero","id":"%s","heroId":"h"}' % ("x" * 65), None, "id"),
        ('{"type":"get_hero","id":"a","heroId":"h\\u0000"}', "a", "heroId"),
        ('{"type":"create_hero","id":"a","name":"  ","class":"mage"}', "a", "name"),
        ('{"type":"create_hero","id":"a","name":"a\\n","class":"mage"}', "a", "name"),
        ('{"type":"spend_sp","id":"a","heroId":"h","stat":"luck","points":1}', "a", "stat"),
        ('{"type":"spend_sp","id":"a","heroId":"h","stat":"hp","points":-1}', "a", "points"),
        ('{"type":"move","x":2,"y":0}', None, "x"),
        ('{"type":"move","x":NaN,"y":0}', None, "malformed"),
        ('{"type":"hello","token":"t"}', None, "hello"),
        ('{"x":' + "[" * 30_000, None, "Bad message"),
    ],
    ids=lambda value: str(value)[:60],
)
async def test_a_malformed_frame_is_named_and_the_connection_stays_open(site, frame, id, named):
    wire = await site.connect()
    await wire.socket.send_str(frame)
    error = await wire.message("error", id=id, code="BAD_MESSAGE")
    assert named in error["message"]
    assert (await wire.ask("list_rooms", extra="is ignored"))["type"] == "ack"


async def test_a_frame_of_64_kib_passes_and_a_larger_one_closes_the_connection(site):
    wire, frame = await site.connect(), json.dumps({"type": "list_rooms", "id": "a"})
    await wire.socket.send_str(frame.ljust(65_536))
    await wire.message("ack")
    await wire.socket.send_str(frame.ljust(65_537))
    assert await wire.closed() == 1009


async def test_a_flood_gets_one_reply_each_and_the_excess_may_be_retried(serve):
    wire = await (await serve(limits=Limits(rate=5))).connect()
    for number in range(100):
        await wire.send("list_rooms", id=str(number))
    replies = [await wire.reply(str(number)) for number in range(100)]
    assert {reply["type"] for reply in replies[:10]} == {"ack"}
    limited = [reply for reply in replies if reply["type"] == "error"]
    assert {(reply["code"], reply["retryable"]) for reply in limited} == {("RATE_LIMITED", True)}


async def test_without_a_rate_limit_a_long_pipeline_is_answered_in_order(site):
    mina = await site.player()
    for number in range(200):
        await mina.send("reset_sp", id=str(number), heroId=mina.hero_id)
    versions = [(await mina.reply(str(number)))["hero"]["version"] for number in range(200)]
    assert versions == list(range(2, 202))


async def test_a_quiet_server_pings_and_answers_pings(serve):
    wire = await (await serve(limits=Limits(ping_s=0.02))).connect()
    await wire.message("ping")
    await wire.send("ping")
    await wire.message("pong")


async def test_the_server_notices_a_proxy_that_swallows_traffic(serve):
    site = await serve(limits=Limits(silence_s=0.9))
    room, host, guest = await site.party(2)
    async with Proxy(site.url) as proxy:
        await Site(site.http, proxy.url).connect(guest)
        proxy.swallow()
        await host.event("PlayerDisconnected", playerId=guest.id)
    assert (await host.ok("get_room", roomId=room["id"]))["players"][1]["connected"] is False


async def test_a_client_that_stops_reading_is_cut_off_while_its_room_plays_and_it_resumes(serve):
    site = await serve(limits=Limits(rate=0, unsent_bytes=20_000, sync_s=0.002))
    room, host, guest = await site.party(2)
    stream = f"room-{room['id']}"

    def small_socket(address):
        made = socket.socket(*address[:3])
        made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        return made

    connector = aiohttp.TCPConnector(socket_factory=small_socket)
    async with aiohttp.ClientSession(connector=connector) as http:
        stuck = await Site(http, site.url).connect(guest)
        stuck.socket._response.connection.transport.pause_reading()
        await host.ok("start_match", roomId=room["id"])
        # Each of these is answered at some length, which soon fills the system's own buffers.
        with pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(10**6):
                await stuck.send("x" * 200, id="y" * 64)
        await host.event("PlayerDisconnected", playerId=guest.id)
    await host.send("move", x=1, y=0, seq=1)
    await host.event("Moved", seq=1)

    back = await site.connect(guest, resume={stream: room["version"]})

    caught_up = back.commits(stream)
    await host.message("events", stream=stream, version=caught_up[-1]["version"])
    first = room["version"] + 1
    assert caught_up == [c for c in host.commits(stream) if first <= c["version"]][: len(caught_up)]


async def test_resuming_resends_the_very_commits_and_then_says_caught_up(site):
    room, mina = await site.party(1, xp=100)
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=1)
    await mina.event("CharacterChanged")
    hero, stream = f"hero-{mina.hero_id}", f"room-{room['id']}"

    again = await site.connect(mina, resume={hero: 1, stream: 0})

    assert again.commits(hero) == mina.commits(hero)[1:]
    assert again.commits(stream) == mina.commits(stream)
    assert [m["type"] for m in again.seen] == ["welcome", *["events"] * 5, "caught_up"]


async def test_notices_are_not_replayed(site):
    room, host, guest = await site.party(2, xp=5250)
    await guest.ok("advancement_request", heroId=guest.hero_id, advancedClass="guardian")
    await host.message("player_advanced")
    again = await site.connect(host, resume={f"room-{room['id']}": 0})
    await again.ask("list_rooms")
    assert {m["type"] for m in again.seen} == {"welcome", "events", "caught_up", "ack"}


async def test_a_stream_left_out_or_ahead_of_its_head_gets_its_state_and_goes_on(site):
    room, mina = await site.party(1)
    hero = f"hero-{mina.hero_id}"
    for resume in ({}, {hero: 99, f"room-{room['id']}": 99}):
        again = await site.connect(mina, resume=resume)
        assert [m["type"] for m in again.seen] == ["welcome", "game_state_sync", "caught_up"]
        version = again.welcome["heroes"][0]["version"]
        await again.ok("reset_sp", heroId=mina.hero_id)
        assert [commit["version"] for commit in again.commits(hero)] == [version + 1]


async def test_a_client_too_far_behind_in_a_match_gets_the_state(site, monkeypatch):
    monkeypatch.setattr("gateway.follower.MAX_CATCH_UP_MS", 0)
    room, mina = await site.party(1)
    await mina.ok("start_match", roomId=room["id"])
    await mina.send("move", x=1, y=0, seq=1)
    await mina.event("Moved", seq=1)
    again = await site.connect(mina, resume={f"room-{room['id']}": 1})
    assert [m["type"] for m in again.seen] == ["welcome", "game_state_sync", "caught_up"]


async def test_nobody_can_resume_another_players_streams(site):
    room, mina = await site.party(1)
    spy = await site.connect(resume={f"hero-{mina.hero_id}": 0, f"room-{room['id']}": 0})
    await mina.ok("start_match", roomId=room["id"])
    await spy.ask("list_rooms")
    assert [m["type"] for m in spy.seen] == ["welcome", "caught_up", "ack"]


async def test_a_gap_in_the_feed_is_filled_from_the_log(site, monkeypatch):
    mina = await site.player()
    with monkeypatch.context() as patch:
        patch.setattr(Feed, "publish", lambda *_: None)
        await site.grant(mina.hero_id, 1)
    await site.grant(mina.hero_id, 1)
    await mina.message("events", version=3)
    assert [commit["version"] for commit in mina.commits(f"hero-{mina.hero_id}")] == [1, 2, 3]


async def test_a_closed_connection_leaves_nothing_behind(site):
    _, mina = await site.party(1)
    await mina.socket.close()
    world = site.server.node.world
    await until(lambda: len(world.presence) == 0)
    assert world.feed._listeners == {}


async def test_frames_of_every_length_arrive_whole_and_in_order(serve, monkeypatch):
    texts = [json.dumps({"type": "x"}).ljust(n) for n in (125, 126, 65_535, 65_536, 300_000)]

    async def say_them(link):
        for text in texts:
            link.send_frame(text.encode())
        await asyncio.Event().wait()

    monkeypatch.setattr(Link, "keep_alive", say_them)
    site = await serve()
    wire = await site.open(await site.log_in())
    await wire.send("hello", token=wire.token)
    assert [await wire.socket.receive_str() for _ in texts] == texts
