"""Three real processes on real PostgreSQL and NATS, under bots, while nodes come and go."""

import asyncio
import signal

import psycopg
import pytest
from sqlalchemy import select

from ops.cluster.programs import Postgres
from persistence.db.schema import nodes
from persistence.nodes.leases import database_clock
from persistence.nodes.status import status
from tests.actors.cluster.processes import playing
from tests.support.programs import installed
from tests.support.waiting import until
from tests.support.wire import Site

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
async def cluster(nats, http):
    with installed(Postgres) as postgres:  # Its own, since a test stops it.
        async with playing(postgres, nats, http) as started:
            started.postgres = postgres
            yield started


def run(cluster, statement, *values):
    with psycopg.connect(cluster.db) as connection:
        connection.execute(statement, values)


async def keeps_its_whole_term(cluster, node):
    def look(connection):
        term = connection.scalar(select(nodes.c.expires_at).filter_by(url=node.url))
        return term, database_clock(connection)

    async def has_gone():
        looks.append(await cluster.database.read(look))
        return looks[-1][0] is None

    looks = []
    await until(has_gone)
    (ends_at, _), (_, gone_at) = looks[-2:]
    assert gone_at >= ends_at


async def test_matches_outlive_a_killed_node_a_new_node_and_a_rolling_deploy(cluster):
    boss_room = f"room-{cluster.rooms[0].id}"
    victim = await cluster.owner_of(boss_room)
    await victim.kill()
    # Nobody waits for its term to run out.
    run(cluster, "UPDATE nodes SET expires_at = expires_at + 3600000 WHERE url = %s", victim.url)
    await cluster.settles_on(2)
    await cluster.plays_on()

    await victim.start()
    await cluster.settles_on(3)
    await cluster.plays_on()

    for node in cluster.nodes:
        assert await node.stop() == 0
        # A drained node has given up its leases itself: nobody waits for its term to run out.
        assert node.url not in [n.url for n in (await cluster.database.read(status)).nodes]
        await node.start()
    await cluster.settles_on(3)
    await cluster.plays_on()
    await cluster.check()


async def test_a_paused_node_is_replaced_and_tells_its_clients_nothing_false(cluster, http):
    sleeper = await cluster.owner_of(f"room-{cluster.rooms[0].id}")
    awake = Site(http, next(node.url for node in cluster.nodes if node is not sleeper))
    while True:
        mina = await Site(http, sleeper.url).player()
        if await cluster.owner_of(f"hero-{mina.hero_id}") is sleeper:
            break
    sleeper.process.send_signal(signal.SIGSTOP)
    try:
        await keeps_its_whole_term(cluster, sleeper)
        await cluster.settles_on(2)
        await awake.grant(mina.hero_id, 50)
        # These wait in the socket, and meet the sleeper's stale hero the moment that it wakes.
        await mina.send("get_hero", id="read", heroId=mina.hero_id)
        await mina.send("spend_sp", id="write", heroId=mina.hero_id, stat="hp", points=1)
        await cluster.plays_on()
    finally:
        sleeper.process.send_signal(signal.SIGCONT)

    for id in ("read", "write"):
        reply = await mina.reply(id)
        assert reply.get("code") == "UNAVAILABLE" or reply["hero"]["xp"] == 50
    await cluster.settles_on(3)
    hero = await mina.ok("spend_sp", id="write", heroId=mina.hero_id, stat="hp", points=1)
    assert (hero["xp"], hero["sp"], hero["version"]) == (50, 0, 3)
    assert not any("not ready" in node.log for node in cluster.nodes if node is not sleeper)
    await cluster.plays_on()
    await cluster.check()


async def test_matches_outlive_a_restart_of_nats_and_of_postgresql(cluster, http):
    async def readiness_is(expected):
        replies = [await Site(http, node.url).call("/readyz") for node in cluster.nodes]
        return {status for status, _ in replies} == {expected}

    for program in (cluster.nats, cluster.postgres):
        await asyncio.to_thread(program.stop)
        await until(lambda: readiness_is(503))
        await asyncio.to_thread(program.start)
        await until(lambda: readiness_is(200))
        await cluster.settles_on(3)
        await cluster.plays_on()
    await cluster.check()
