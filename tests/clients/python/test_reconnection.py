import asyncio
import secrets

import pytest

from gateway.limits import Limits
from ops.serving.server_process import ServerProcess
from sagwan_client import (
    AiohttpTransport,
    CaughtUp,
    Commit,
    Disconnected,
    GameStateSync,
    Staff,
    Stopped,
    TimedOut,
    Welcome,
)
from tests.support.feeds import read_through, read_through_event, unread, versions
from tests.support.proxy import Proxy
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


class Tampering(AiohttpTransport):
    """The real network, but each frame that arrives becomes the list that `tamper` makes of it."""

    def __init__(self, tamper):
        self._tamper = tamper

    async def open(self, url):
        socket = await super().open(url)
        receive, frames = socket.receive, []

        async def tampered():
            while not frames:
                frames.extend(self._tamper(await receive()))
            return frames.pop(0)

        socket.receive = tampered
        return socket


async def go_offline(proxy, client):
    proxy.refusing = True
    proxy.cut()
    await until(lambda: not client.connected)


async def test_a_command_whose_ack_died_with_the_server_takes_effect_once(db, connect):
    env = {"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}
    async with ServerProcess(db, env=env) as server, Proxy(server.url) as proxy:
        client, staff = await connect(proxy.url), Staff(server.url, ADMIN_TOKEN)
        hero = await client.create_hero("Mina", "warrior")
        await staff.grant(hero.id, 5_000, "a test")
        await read_through_event(client, "XpGained")

        proxy.drop_replies()
        spending = asyncio.create_task(client.spend_sp(hero.id, "attack"))
        await until(lambda: b'"ack"' in proxy.lost_replies)
        committed = await staff.hero(hero.id)
        await server.kill()
        proxy.cut()
        await server.start()

        assert await spending == committed == await staff.hero(hero.id) == client.heroes[hero.id]
        assert committed.sp_upgrades.attack == 1
        assert versions(await unread(client), hero.stream) == [committed.version]


async def test_what_was_missed_comes_once_in_order_and_marked_as_catch_up(proxy, connect, staff):
    client = await connect(proxy.url)
    hero = await client.create_hero("Mina", "warrior")
    await unread(client)
    await go_offline(proxy, client)
    await staff.grant(hero.id, 10, "missed")
    away = await staff.grant(hero.id, 10, "missed")
    proxy.refusing = False
    messages = await read_through(client, CaughtUp)

    assert list(map(type, messages)) == [Disconnected, Welcome, Commit, Commit, CaughtUp]
    assert [(commit.version, commit.live) for commit in messages[2:4]] == [(2, False), (3, False)]
    assert client.heroes == {hero.id: away}
    await staff.grant(hero.id, 10, "live")
    (commit,) = await read_through(client, Commit)
    assert (commit.version, commit.live) == (4, True)


async def test_a_match_goes_on_without_a_gap_and_with_the_move_made_while_away(proxy, connect):
    client = await connect(proxy.url)
    hero = await client.create_hero("Mina", "warrior")
    room = await client.create_room(hero.id, "arena")
    await client.start_match(room.id)
    await go_offline(proxy, client)
    client.move(1, 0, seq=1)
    client.move(-1, 0, seq=2)
    proxy.refusing = False

    seen = versions(await read_through_event(client, "Moved", body=hero.id, seq=2), room.stream)
    assert seen == list(range(1, len(seen) + 1))
    assert (client.room.id, client.room.status) == (room.id, "playing")


async def test_a_join_and_a_leave_whose_replies_were_lost_still_end_well(site, proxy, connect):
    room, host = await site.party(1)
    client = await connect(proxy.url)
    hero = await client.create_hero("Joon", "mage")

    async def despite_a_lost_reply(call, meanwhile):
        proxy.lost_replies = b""
        proxy.drop_replies()
        calling = asyncio.create_task(call)
        await until(lambda: b'"ack"' in proxy.lost_replies)
        await host.ok(meanwhile, roomId=room["id"])
        proxy.cut()
        return await calling

    joined = await despite_a_lost_reply(client.join_room(room["id"], hero.id), "start_match")
    assert (joined.status, client.room.status) == ("lobby", "playing")
    assert len(joined.players) == len(client.room.players) == 2
    assert (await read_through(client, GameStateSync))[-1].match is not None
    left = await despite_a_lost_reply(client.leave_room(room["id"]), "leave_room")
    assert [seat.player_id for seat in left.players] == [host.id]
    assert client.room is None


async def test_a_client_cut_off_between_its_join_and_the_rooms_state_asks_for_the_state(
    site, connect
):
    def tamper(frame):
        if '"game_state_sync"' in frame and not lost:
            lost.append(frame)
            raise ConnectionError("cut")
        return [frame]

    lost = []
    client = await connect(site.url, transport=Tampering(tamper))
    room = await client.create_room((await client.create_hero("Mina", "mage")).id, "arena")
    assert lost
    assert [m.room.id for m in await unread(client) if isinstance(m, GameStateSync)] == [room.id]


async def test_a_proxy_that_swallows_traffic_is_noticed_and_a_quiet_link_is_kept(proxy, connect):
    frames = []
    transport = Tampering(lambda frame: frames.append(frame) or [frame])
    client = await connect(proxy.url, silence_s=1, transport=transport)
    await until(lambda: frames.count('{"type":"pong"}') >= 4)
    assert list(map(type, await unread(client))) == [Welcome, CaughtUp]

    proxy.swallow()
    hero = await client.create_hero("Mina", "warrior")
    assert "nothing heard for 1 s" in (await anext(client.feed)).reason
    assert list(client.heroes) == [hero.id]


async def test_the_client_returns_while_its_old_socket_still_looks_open(proxy, connect):
    client = await connect(proxy.url)
    room = await client.create_room((await client.create_hero("Mina", "mage")).id, "arena")
    proxy.cut_client_side()
    assert (await client.get_room(room.id)).players[0].connected
    await until(lambda: b"UNAVAILABLE" in proxy.lost_replies)
    assert await client.get_room(room.id) == client.room


async def test_a_replaced_client_stops_for_good(site, proxy, connect):
    device_id = secrets.token_hex()
    old = await connect(proxy.url, device_id=device_id)
    accepted = proxy.accepted
    new = await connect(site.url, device_id=device_id)

    with pytest.raises(Stopped, match="SESSION_REPLACED"):
        await read_through(old, Disconnected)
    with pytest.raises(Stopped, match="SESSION_REPLACED"):
        await old.list_rooms()
    with pytest.raises(Stopped, match="SESSION_REPLACED"):
        old.jump()
    assert await new.list_rooms() == []
    assert proxy.accepted == accepted


async def test_an_expired_token_is_renewed_by_those_who_know_how(serve, connect):
    site = await serve(limits=Limits(rate=0, token_s=2))
    staff, tokens = Staff(site.url, ADMIN_TOKEN), []

    async def fetch_token():
        tokens.append((await staff.login("with-a-backend")).token)
        if len(tokens) == 2:
            raise RuntimeError("the studio's backend is down")
        return "refused, as after a clock's jump" if len(tokens) == 3 else tokens[-1]

    async def last_token_has_expired():
        return await site.server.services.logins.player_with(last_token) is None

    async with Proxy(site.url) as proxy:
        guest, custom = await connect(proxy.url), await connect(proxy.url, token=fetch_token)
        last_token = (await staff.login("with-one-token")).token
        bare = await connect(proxy.url, token=last_token)
        heroes = [await client.create_hero("Mina", "mage") for client in (guest, custom)]
        await until(last_token_has_expired)
        proxy.cut()

        assert [await guest.get_hero(heroes[0].id), await custom.get_hero(heroes[1].id)] == heroes
        assert len(tokens) == 4
        with pytest.raises(Stopped, match="UNAUTHORIZED"):
            await bare.list_rooms()


async def test_with_several_urls_it_moves_on_by_itself(site, proxy, connect):
    async with Proxy(site.url) as dead, Proxy(site.url) as spare:
        dead.refusing = True
        urls = [dead.url, proxy.url, spare.url]
        client = await connect(urls)
        hero = await client.create_hero("Mina", "mage")
        assert (dead.accepted, spare.accepted) == (1, 0)

        await go_offline(proxy, client)
        assert await client.get_hero(hero.id) == hero
        assert await Staff(urls, ADMIN_TOKEN).hero(hero.id) == hero


async def test_a_call_that_times_out_can_be_settled_by_its_id(proxy, connect):
    client = await connect(proxy.url, timeout_s=1)
    proxy.drop_replies()
    with pytest.raises(TimedOut) as timeout:
        await client.create_hero("Mina", "mage")
    proxy.cut()
    hero = await client.create_hero("Mina", "mage", id=timeout.value.command_id)
    assert hero.id.encode() in proxy.lost_replies
    assert list(client.heroes) == [hero.id]


async def test_closing_ends_every_waiting_call_the_feed_and_every_task(site, proxy, connect):
    client = await connect(proxy.url)
    proxy.drop_replies()
    waiting = asyncio.create_task(client.create_hero("Mina", "mage", id="late"))
    await until(lambda: proxy.lost_replies)
    await client.close()

    with pytest.raises(Stopped) as stop:
        await waiting
    assert (stop.value.code, stop.value.command_id) == ("CLOSED", "late")
    assert [type(message) async for message in client.feed] == [Welcome, CaughtUp]
    running = [task.get_coro().cr_code.co_filename for task in asyncio.all_tasks()]
    assert not [path for path in running if "sagwan_client" in path]


async def test_repeated_lost_and_unknown_frames_leave_the_feed_whole(site, connect, staff):
    def tamper(frame):
        if '"events"' in frame and '"version":3,' in frame and not lost:
            lost.append(frame)
            return []
        return [frame, frame, '{"type":"novel","id":5}'] if '"events"' in frame else [frame]

    lost = []
    client = await connect(site.url, transport=Tampering(tamper))
    hero = await client.create_hero("Mina", "mage")
    for _ in range(4):
        await staff.grant(hero.id, 1, "a test")
    messages = await read_through(client, Commit, lambda commit: commit.version == 5)
    assert lost
    assert versions(messages, hero.stream) == [1, 2, 3, 4, 5]


async def test_a_server_that_breaks_the_protocol_is_named(site, connect):
    transport = Tampering(lambda frame: [frame.replace('"playerId"', '"player"')])
    with pytest.raises(Stopped, match=r"BAD_REPLY.*welcome.*playerId"):
        await connect(site.url, transport=transport)


async def test_a_late_hello_from_a_connection_that_was_given_up_does_not_stop_the_client(
    site, connect
):
    class Recording(AiohttpTransport):
        async def open(self, url):
            socket = await super().open(url)
            send = socket.send
            socket.send = lambda text: sent.append(text) or send(text)
            return socket

    sent = []
    client = await connect(site.url, transport=Recording())
    late = await site.open({"token": None})
    await late.socket.send_str(sent[0])
    await read_through(client, Disconnected)
    assert (await client.create_hero("Mina", "warrior")).name == "Mina"
