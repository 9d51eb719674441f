"""Three real processes whose clocks disagree by a minute, under bots, while nodes come and go."""

import asyncio
import os
import signal
import time
from email.utils import parsedate_to_datetime
from functools import partial

import psycopg
import pytest
import pytest_asyncio
from sqlalchemy import select

from ops.cluster.programs import Nats, Postgres
from persistence.db.schema import nodes
from persistence.nodes.leases import database_clock
from persistence.nodes.status import status
from tests.actors.cluster.nodes import SHARING_NODES
from tests.actors.cluster.processes import cluster_of
from tests.support.programs import installed
from tests.support.waiting import until
from tests.support.wire import Site

pytestmark = [SHARING_NODES, pytest.mark.timeout(300)]

SHIFTS_S = (60, 0, -60)
SHIFT_THE_CLOCK = """
import time

_time_ns = time.time_ns
time.time_ns = lambda: _time_ns() + {ahead_s} * 10**9
time.time = lambda: time.time_ns() / 10**9
"""


def with_clock(ahead_s, folder):
    (folder / "sitecustomize.py").write_text(SHIFT_THE_CLOCK.format(ahead_s=ahead_s))
    return {"PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [os.getenv("PYTHONPATH")])])}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def _started(tmp_path_factory):
    envs = [with_clock(ahead_s, tmp_path_factory.mktemp("clock")) for ahead_s in SHIFTS_S]
    # Its own PostgreSQL, since a test stops it.
    with installed(partial(Postgres, "fsync=off")) as postgres, installed(Nats) as nats:
        async with cluster_of(postgres, nats, envs) as cluster:
            yield cluster


@pytest_asyncio.fixture(loop_scope="module")
async def cluster(_started):
    async with _started.playing():
        yield _started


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
    await until(has_gone, every_s=0.05)
    (ends_at, _), (_, gone_at) = looks[-2:]
    assert gone_at >= ends_at


async def test_matches_outlive_a_killed_node_new_nodes_and_a_rolling_deploy(cluster):
    async def plays_on(size):
        await cluster.settles_on(size)
        await cluster.plays_on()

    async def drain(node):
        assert await node.stop() == 0
        # A drained node has given up its leases itself: nobody waits for its term to run out.
        assert node.url not in [n.url for n in (await cluster.database.read(status)).nodes]

    ahead, true, behind = cluster.nodes
    logged = [len(node.log) for node in cluster.nodes]
    for node, ahead_s in zip(cluster.nodes, SHIFTS_S, strict=True):
        date = parsedate_to_datetime((await cluster.http.get(f"{node.url}/readyz")).headers["Date"])
        assert date.timestamp() - time.time() == pytest.approx(ahead_s, abs=20)
    await cluster.visit_each_node()

    await ahead.kill()
    # Nobody waits for its term to run out.
    run(cluster, "UPDATE nodes SET expires_at = expires_at + 3600000 WHERE url = %s", ahead.url)
    await plays_on(2)
    # Each stream comes to the clock that is behind, and goes on to one that is ahead of it.
    await drain(true)
    await plays_on(1)
    await asyncio.gather(ahead.start(), true.start())
    await plays_on(3)
    await drain(behind)
    await behind.start()
    await plays_on(3)
    await cluster.visit_each_node()
    for node, start in zip(cluster.nodes, logged, strict=True):
        assert "do not answer" not in node.log[start:]


async def test_a_paused_node_is_replaced_and_tells_its_clients_nothing_false(cluster):
    sleeper, *others = cluster.nodes
    awake, logged = Site(cluster.http, others[0].url), [len(node.log) for node in others]
    while True:
        mina = await Site(cluster.http, sleeper.url).player()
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
    for node, start in zip(others, logged, strict=True):
        assert "not ready" not in node.log[start:]
    await cluster.plays_on()


async def test_matches_outlive_a_restart_of_nats_and_of_postgresql(cluster):
    async def readiness_is(expected):
        replies = [await Site(cluster.http, node.url).call("/readyz") for node in cluster.nodes]
        return {status for status, _ in replies} == {expected}

    for program in (cluster.nats, cluster.postgres):
        await asyncio.to_thread(program.stop)
        await until(lambda: readiness_is(503), every_s=0.1)
        await asyncio.to_thread(program.start)
        await until(lambda: readiness_is(200), every_s=0.1)
        await cluster.settles_on(3)
        await cluster.plays_on()
