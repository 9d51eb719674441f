"""Nodes in this process, for tests that stop them or look at all that their store holds."""

import asyncio
from itertools import count

import pytest
from prometheus_client import REGISTRY

from actors.cluster.directory import Ask
from actors.runtime.messages import UNAVAILABLE
from events.streams import PARTITIONS
from gateway.limits import Limits
from persistence.projector.running import caught_up
from persistence.streams import log
from rules.hero.commands import GrantXp
from tests.actors.cluster.nodes import far_player, two_nodes, until_spread
from tests.support.projections import ask
from tests.support.staff import Console, staff_get
from tests.support.stores import findings, spoil
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


@pytest.fixture
async def pair(nats, store, serve):
    return await two_nodes(serve, db=store, nats=nats.url)


async def test_partitions_spread_evenly_as_nodes_come_and_go(pair, nats, store, serve, sagwan):
    third = await serve(db=store, nats=nats.url)
    await until_spread([*pair, third], 21, 21, 22)
    await pair[0].stop()
    await until_spread([pair[1], third], 32, 32)

    (shown,) = sagwan("status", "--db", store, "--json").lines
    assert sorted(p for node in shown["nodes"] for p in node["partitions"]) == [*range(PARTITIONS)]
    assert third.url in sagwan("status", "--db", store).out
    assert (await third.call("/v1/staff/status", token=ADMIN_TOKEN))[1]["unservedPartitions"] == 0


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


async def test_a_match_plays_on_under_its_next_owner_though_nobody_says_a_word(nats, store, serve):
    quiet = Limits(rate=0, sync_s=3600)
    sites = await two_nodes(serve, db=store, nats=nats.url, limits=quiet)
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
    await until_spread(pair, 32, 32)

    await mina.ok("reset_sp", id="r", heroId=mina.hero_id)
    await mina.send("move", x=1, y=0, seq=1)
    await mina.event("Moved", seq=1)
