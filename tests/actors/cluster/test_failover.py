"""Three real processes on real PostgreSQL and NATS, under bots, while nodes come and go."""

import asyncio
import signal

import pytest

from ops.cluster.programs import Postgres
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


async def test_matches_outlive_a_killed_node_a_new_node_and_a_rolling_deploy(cluster):
    boss_room = f"room-{cluster.rooms[0].id}"
    victim = await cluster.owner_of(boss_room)
    await victim.kill()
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
    cluster.check()


async def test_a_paused_node_is_replaced_and_tells_its_clients_nothing_false(cluster, http):
    sleeper = await cluster.owner_of(f"room-{cluster.rooms[0].id}")
    awake = Site(http, next(node.url for node in cluster.nodes if node is not sleeper))
    while True:
        mina = await Site(http, sleeper.url).player()
        if await cluster.owner_of(f"hero-{mina.hero_id}") is sleeper:
            break
    sleeper.process.send_signal(signal.SIGSTOP)
    try:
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
    cluster.check()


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
    cluster.check()
