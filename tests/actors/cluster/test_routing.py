"""Nodes in this process, on real PostgreSQL and NATS."""

import asyncio
from itertools import count

import msgspec
import pytest
from prometheus_client import REGISTRY

from actors.cluster import directory
from actors.cluster.directory import Ask
from actors.cluster.lease_keeper import LeaseKeeper
from actors.cluster.nats_bus import NatsBus
from actors.cluster.ownership import Ownership
from actors.hero import read_hero
from actors.runtime.containment import seal_off
from actors.runtime.messages import UNAVAILABLE, Read
from events.streams import PARTITIONS
from gateway.game.names import HeroNames
from gateway.limits import Limits
from persistence.errors import Damaged
from persistence.nodes import leases
from persistence.projector.running import caught_up
from persistence.streams import log
from rules.hero.commands import GrantXp
from tests.actors.cluster.nodes import far_player, spread_is
from tests.support.projections import ask
from tests.support.staff import Console, correct, staff_get
from tests.support.stores import findings, spoil
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


@pytest.fixture
async def pair(serve, store, nats):
    sites = [await serve(db=store, nats=nats.url) for _ in range(2)]
    await until(lambda: spread_is(sites[0], [32, 32]))
    return sites


def lose(monkeypatch, word):
    """NATS drops each message with this word in it. Gives the list of those dropped."""
    publish, lost = NatsBus.publish, []

    def unless_it_has_the_word(bus, subject, message):
        return lost.append(message) if word in message else publish(bus, subject, message)

    monkeypatch.setattr(NatsBus, "publish", unless_it_has_the_word)
    return lost


async def test_partitions_spread_evenly_as_nodes_come_and_go(serve, store, nats, pair, sagwan):
    third = await serve(db=store, nats=nats.url)
    await until(lambda: spread_is(third, [21, 21, 22]))
    await pair[0].stop()
    await until(lambda: spread_is(third, [32, 32]))

    (shown,) = sagwan("status", "--db", store, "--json").lines
    assert sorted(p for node in shown["nodes"] for p in node["partitions"]) == [*range(PARTITIONS)]
    assert third.url in sagwan("status", "--db", store).out
    assert (await third.call("/v1/staff/status", token=ADMIN_TOKEN))[1]["unservedPartitions"] == 0


@pytest.mark.parametrize("mode", ["arena", "boss"])
async def test_players_on_different_nodes_share_a_room(pair, mode):
    host, guest = [await far_player(site) for site in pair]
    room = await host.ok("create_room", heroId=host.hero_id, mode=mode)
    assert [listed["id"] for listed in await guest.ok("list_rooms")] == [room["id"]]
    assert (await guest.ok("quick_join", heroId=guest.hero_id, mode=mode))["id"] == room["id"]
    await host.message("player_info", playerId=guest.id)
    await host.ok("start_match", roomId=room["id"])

    for mover, watcher in ((host, guest), (guest, host)):
        await mover.ok("advancement_request", heroId=mover.hero_id, advancedClass="guardian")
        await watcher.message("player_advanced", playerId=mover.id)
        await mover.send("move", x=1, y=0, seq=7)
        await watcher.event("Moved", body=mover.hero_id, seq=7)
        await mover.ok("use_skill", slot="e", x=0, y=0)
        assert await mover.refused("use_skill", slot="e", x=0, y=0) == "ON_COOLDOWN"
    assert "PlayerDisconnected" not in str(host.seen)
    if mode == "boss":
        await asyncio.gather(host.event("Telegraphed"), guest.event("Telegraphed"))
    await guest.socket.close()
    await host.event("PlayerDisconnected", playerId=guest.id)


async def test_a_token_and_a_command_id_hold_on_every_node_and_the_newest_connection_wins(pair):
    old = await far_player(pair[0])
    spend = {"id": "once", "heroId": old.hero_id, "stat": "hp", "points": 1}
    first = await old.ask("spend_sp", **spend)

    new = await pair[1].connect(old)

    await old.closed()
    assert old.seen[-1]["code"] == "SESSION_REPLACED"
    assert await new.ask("spend_sp", **spend) == first


async def test_a_feed_is_whole_and_a_command_acts_once_when_nats_drops_and_repeats(
    pair, monkeypatch
):
    mina, publish = await far_player(pair[0]), NatsBus.publish

    def unreliably(bus, subject, message):
        for _ in range(0 if ".feed." in subject else 2):
            publish(bus, subject, message)

    monkeypatch.setattr(NatsBus, "publish", unreliably)
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=1)
    for _ in range(2):
        await pair[1].grant(mina.hero_id, 1)

    await mina.message("events", version=5)
    assert [commit["version"] for commit in mina.commits(f"hero-{mina.hero_id}")] == [1, 2, 3, 4, 5]


async def test_staff_correct_ban_and_erase_through_any_node(pair, monkeypatch):
    """The shared's node has neither the hero nor the connection."""
    shared, other = pair
    mina = await far_player(shared)
    mina = await other.connect(mina)
    for fields in ({"kind": "take_back_xp", "xp": 250, "expectedVersion": 2}, {"kind": "note"}):
        assert (await correct(shared, mina.hero_id, **fields)).get("hero", {}).get("xp") == 5000
    stale = await correct(shared, mina.hero_id, kind="grant_xp", xp=1, expectedVersion=2)
    assert stale["code"] == "STATE_CHANGED"

    for dismissal_is_lost in (False, True):
        if dismissal_is_lost:
            lose(monkeypatch, b"Dismissal")
        await correct(shared, mina.hero_id, kind="ban", hours=1)
        await mina.closed()
        assert mina.seen[-1]["code"] == "BANNED"
        await correct(shared, mina.hero_id, kind="unban")
        mina.token = (await other.call("/v1/auth/guest", {"deviceId": mina.device}))[1]["token"]
        mina = await other.connect(mina)

    status, _ = await shared.call(f"/v1/staff/players/{mina.id}/erase", {}, ADMIN_TOKEN)
    await mina.closed()
    assert (status, mina.seen[-1]["code"]) == (200, "UNAUTHORIZED")
    for site in pair:
        assert "Mina" not in str(await HeroNames(site.server.services).of([mina.hero_id]))


async def test_the_command_line_imports_and_repairs_on_every_node(pair, store, sagwan, tmp_path):
    def run(*arguments):
        return asyncio.to_thread(sagwan, *arguments, "--db", store, "--json")

    login = (await pair[0].call("/v1/auth/custom", {"externalId": "kim"}, ADMIN_TOKEN))[1]
    kim = await pair[0].open(login)
    await kim.send("hello", token=kim.token)
    await kim.message("caught_up")
    # Whichever node the command line finds, one of these two lives on the other.
    ids = [
        next(f"h{n}" for n in count() if site.server.node.directory.owns(f"hero-h{n}"))
        for site in pair
    ]
    saved = tmp_path / "saved.csv"
    saved.write_text(
        "id,externalId,name,class,level\n" + "".join(f"{i},kim,Kim,mage,9\n" for i in ids)
    )
    assert [line["status"] for line in (await run("import", saved)).lines] == ["imported"] * 2
    for hero_id in ids:
        assert (await kim.message("hero_info", heroId=hero_id))["hero"]["name"] == "Kim"
        await kim.ok("spend_sp", heroId=hero_id, stat="hp", points=1)
        spoil(store, f"hero-{hero_id}", 2)

    assert (await run("repair")).status == 1
    for hero_id in ids:
        await kim.message("hero_info", heroId=hero_id, hero=None)
        assert await kim.refused("reset_sp", heroId=hero_id) == "QUARANTINED"
    assert (await run("repair", "--accept-loss", "all")).status == 0
    for hero_id in ids:
        assert (await kim.ok("spend_sp", heroId=hero_id, stat="hp", points=2))["sp"] == 6
    assert findings(store) == []


async def test_an_actor_that_missed_the_news_of_its_quarantine_stops_all_the_same(pair):
    mina = await far_player(pair[0])
    stream, far = f"hero-{mina.hero_id}", pair[1].server.node.directory
    assert stream in far.refs

    await seal_off(pair[0].server.node.world, Damaged(stream, 1, "found on another node"))

    await until(lambda: stream not in far.refs, within_s=10)
    assert await mina.refused("reset_sp", heroId=mina.hero_id) == "QUARANTINED"


async def test_a_held_move_outlasts_a_lost_message_and_a_moment_of_being_counted_away(
    pair, monkeypatch
):
    room, mina, _ = await pair[0].party(2)
    home, far = sorted(pair, key=lambda s: not s.server.node.directory.owns(f"room-{room['id']}"))
    mina = await far.connect(mina)
    await mina.ok("start_match", roomId=room["id"])

    with monkeypatch.context() as patch:
        lost = lose(patch, b"Press")
        await mina.send("move", x=1, y=0)
        await until(lambda: lost)
    await mina.event("Steered", dx=1000)

    with monkeypatch.context() as patch:
        patch.setattr(home.server.node.world.presence, "is_online", lambda id: id != mina.id)
        await mina.event("PlayerDisconnected", playerId=mina.id)
        assert not (await mina.event("Steered")).get("dx")
    await mina.event("Steered", dx=1000)


async def test_nobody_waits_for_the_answer_of_a_node_that_has_left(pair, monkeypatch):
    mina, stays = await far_player(pair[0]), pair[0].server.node.directory
    monkeypatch.setattr("actors.cluster.directory.PEER_REPLY_S", 3600)
    pair[1].server.lease_keeper.peers.on(Ask, lambda *_: None)
    read = asyncio.create_task(stays.hero(mina.hero_id))
    grant = asyncio.create_task(stays.send(f"hero-{mina.hero_id}", GrantXp(1)))

    await pair[1].stop()

    await until(lambda: read.done() and grant.done())
    assert grant.result() == UNAVAILABLE
    assert read.result().character.xp == 5250


async def test_a_command_that_comes_late_over_nats_does_not_undo_the_refusal_of_its_resend(
    pair, monkeypatch
):
    mina, publish, held = await far_player(pair[0]), NatsBus.publish, []
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=14)
    spend = {"id": "late", "heroId": mina.hero_id, "stat": "hp", "points": 1}

    def hold_up(bus, subject, message):
        """All that the first node says, so that nothing overtakes the command."""
        if held[0][0] is bus if held else b"SpendSp" in message:
            held.append((bus, subject, message))
        else:
            publish(bus, subject, message)

    with monkeypatch.context() as patch:
        patch.setattr("actors.cluster.directory.PEER_REPLY_S", 0.2)
        patch.setattr(NatsBus, "publish", hold_up)
        assert await mina.refused("spend_sp", **spend) == "UNAVAILABLE"
        mina = await pair[1].connect(mina)
        assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"
        await mina.ok("reset_sp", heroId=mina.hero_id)
    for late in held:
        publish(*late)

    assert (await read_hero(pair[0].server.node.directory, mina.hero_id)).character.sp == 14


async def test_a_player_learns_of_a_quarantine_though_nats_lost_the_notice(pair, monkeypatch):
    monkeypatch.setattr("actors.cluster.lease_keeper.FEED_CHECK_S", 0.01)
    mina = await far_player(pair[0])
    lost = lose(monkeypatch, msgspec.msgpack.encode((0, None)))

    await seal_off(pair[1].server.node.world, Damaged(f"hero-{mina.hero_id}", 1, "found elsewhere"))

    await mina.message("hero_info", heroId=mina.hero_id, hero=None)
    assert lost


async def test_status_and_the_console_count_a_nodes_open_rooms_and_no_closed_one(pair):
    async def nodes_once_all_have_reported():
        nodes = (await staff_get(pair[0], "status"))["nodes"]
        return sum(node["connections"] for node in nodes) == 2 and nodes

    (closed, leaver), (room, _) = [await site.party(1) for site in pair]
    await leaver.ok("leave_room", roomId=closed["id"])

    nodes = await until(nodes_once_all_have_reported)
    assert {node["url"]: node["rooms"] for node in nodes} == {
        site.url: site.server.node.directory.owns(f"room-{room['id']}") for site in pair
    }
    await (console := Console(pair[0])).log_in()
    page = (await console.get("/console/nodes")).html
    assert all(node["node"] in page and node["url"] in page for node in nodes)


async def test_a_match_plays_on_under_its_next_owner_though_nobody_says_a_word(serve, store, nats):
    quiet = Limits(rate=0, sync_s=3600)
    sites = [await serve(db=store, nats=nats.url, limits=quiet) for _ in range(2)]
    await until(lambda: spread_is(sites[0], [32, 32]))
    room, mina = await sites[0].party(1)
    stream = f"room-{room['id']}"
    heir, owner = sorted(sites, key=lambda site: site.server.node.directory.owns(stream))
    mina = await heir.connect(mina)
    await mina.ok("start_match", roomId=room["id"])

    await owner.stop()

    stood_at = (await heir.server.node.world.database.read(log.versions_of, [stream]))[stream]
    await mina.message("events", stream=stream, version=stood_at + 2)


async def test_each_node_projects_and_its_partitions_move_on_without_it(pair, store, sagwan):
    def claims_are(*sites):
        claims = ask(sites[0].server.node.world.database, "SELECT node FROM projection_shares")
        return set(claims) == {(site.server.lease_keeper.node,) for site in sites}

    spent_s = REGISTRY.get_sample_value("sagwan_projection_cpu_seconds_total")
    await until(lambda: claims_are(*pair))
    first, second = sorted(pair, key=lambda site: not site.server.lease_keeper.holds(0))
    await first.player()
    await first.stop()
    await second.player()
    await caught_up(second.server.node.world.database)

    counted = sagwan("query", "SELECT count(*) AS n FROM heroes", "--db", store, "--format", "json")
    assert counted.lines == [{"n": 2}]
    await until(lambda: claims_are(second))
    assert REGISTRY.get_sample_value("sagwan_projection_cpu_seconds_total") > spent_s


async def test_a_node_whose_renewal_is_late_answers_only_what_the_database_confirms(
    pair, monkeypatch
):
    node, mina = pair[0].server.node, await far_player(pair[1])
    stream = f"hero-{mina.hero_id}"
    monkeypatch.setattr(LeaseKeeper, "_take_turn", lambda _: asyncio.sleep(0))
    monkeypatch.setattr(Ownership, "is_good", True)
    monkeypatch.setattr(Ownership, "is_sure", False)
    monkeypatch.setattr(directory, "HANDOVER_WAIT_S", 0)
    assert await node.directory.ask(stream, Read()) != UNAVAILABLE
    await node.world.database.write(leases.leave, pair[0].server.lease_keeper.node)
    assert await node.directory.ask(stream, Read()) == UNAVAILABLE


async def test_without_nats_a_node_says_so_and_recovers_by_itself(pair, nats):
    room, mina = await pair[0].party(1)
    await mina.ok("start_match", roomId=room["id"])

    async def readiness_is(expected):
        return {(await site.call("/readyz"))[0] for site in pair} == {expected}

    nats.stop()
    await until(lambda: readiness_is(503))
    assert await mina.refused("reset_sp", id="r", heroId=mina.hero_id) == "UNAVAILABLE"
    await asyncio.to_thread(nats.start)
    await until(lambda: readiness_is(200))
    await until(lambda: spread_is(pair[0], [32, 32]))

    await mina.ok("reset_sp", id="r", heroId=mina.hero_id)
    await mina.send("move", x=1, y=0, seq=1)
    await mina.event("Moved", seq=1)
