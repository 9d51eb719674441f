"""Three real processes under bots, which differ in their release or in their clocks."""

import asyncio
import os
import subprocess
import time
from email.utils import parsedate_to_datetime
from pathlib import Path

import psycopg
import pytest
from yarl import URL

from persistence.db import migrate
from tests.actors.cluster.processes import playing
from tests.support.programs import missing
from tests.support.wire import Site

pytestmark = pytest.mark.timeout(300)

RELEASED = "f14d6b0"
SHIFT_THE_CLOCK = """
import time

_time_ns = time.time_ns
time.time_ns = lambda: _time_ns() + {ahead_s} * 10**9
time.time = lambda: time.time_ns() / 10**9
"""


@pytest.fixture
def released(tmp_path):
    """The environment in which `python -m ops` is the released code."""
    git = ["git", "-C", Path(__file__).parents[3], "archive", RELEASED]
    try:
        archive = subprocess.run(git, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        missing(f"this copy lacks the history of commit {RELEASED}: `git fetch --unshallow`")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive, check=True)
    # Without the second, the working folder would come first.
    return {"PYTHONPATH": f"{tmp_path}:{tmp_path}/clients/python", "PYTHONSAFEPATH": "1"}


def with_clock(ahead_s, folder):
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(SHIFT_THE_CLOCK.format(ahead_s=ahead_s))
    return {"PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [os.getenv("PYTHONPATH")])])}


def revision_of(db):
    with psycopg.connect(db) as connection:
        return connection.execute("SELECT version_num FROM alembic_version").fetchone()[0]


async def which_are_new(cluster, http):
    pages = [await (await http.get(f"{node.url}/metrics")).text() for node in cluster.nodes]
    return ["sagwan_unreachable_nodes" in page for page in pages]


async def visit_each_node(cluster, http):
    """A player who moves from node to node is refused, served and replaced on each."""
    sites = [Site(http, node.url) for node in cluster.nodes]
    mina = await sites[-1].player()
    for site in sites:
        before, mina = mina, await site.connect(mina, locale="ko")
        await before.closed()
        assert before.seen[-1]["code"] == "SESSION_REPLACED"
        spend = {"heroId": mina.hero_id, "stat": "hp", "points": 1}
        refused = await mina.ask("spend_sp", **spend | {"points": 999})
        assert refused["code"] == "NOT_ENOUGH_SP"
        assert refused["message"].startswith("SP가 부족합니다. (필요 999, ")
        await site.grant(mina.hero_id, 5250)
        await mina.ok("reset_sp", heroId=mina.hero_id)
        await mina.ok("spend_sp", **spend)
    await mina.socket.close()


async def check(cluster):
    await cluster.check()
    assert [player.client.room.match_id for player in cluster.players] == [
        room.match_id for room in cluster.rooms for _ in range(3)
    ]
    assert not any("do not answer" in node.log for node in cluster.nodes)


async def test_no_match_ends_while_the_released_nodes_are_replaced_one_by_one(
    postgres, nats, http, released
):
    async with playing(postgres, nats, http, [released] * 3) as cluster:
        assert await which_are_new(cluster, http) == [False] * 3
        assert revision_of(cluster.db) == "0004"

        for number, old in enumerate(list(cluster.nodes)):
            assert await old.stop() == 0
            assert "Traceback" not in old.log
            cluster.nodes[number] = await cluster.new_node({}, URL(old.url).port)
            await cluster.settles_on(3)
            assert await which_are_new(cluster, http) == [n <= number for n in range(3)]
            await cluster.plays_on()
            await visit_each_node(cluster, http)

        assert revision_of(cluster.db) == migrate.revisions()[-1]
        await check(cluster)


async def test_nodes_whose_clocks_disagree_by_a_minute_play_and_take_over(
    postgres, nats, http, tmp_path
):
    shifts_s = (60, 0, -60)
    envs = [with_clock(ahead_s, tmp_path / str(ahead_s)) for ahead_s in shifts_s]
    async with playing(postgres, nats, http, envs) as cluster:
        for node, ahead_s in zip(cluster.nodes, shifts_s, strict=True):
            date = parsedate_to_datetime((await http.get(f"{node.url}/readyz")).headers["Date"])
            assert date.timestamp() - time.time() == pytest.approx(ahead_s, abs=20)
        await visit_each_node(cluster, http)

        # Each stream comes to the clock that is behind, and most go on to one that is ahead.
        ahead, true, _ = cluster.nodes
        await ahead.kill()
        assert await true.stop() == 0
        await cluster.settles_on(1)
        await cluster.plays_on()
        await asyncio.gather(ahead.start(), true.start())
        await cluster.settles_on(3)
        await cluster.plays_on()
        await visit_each_node(cluster, http)
        await check(cluster)
