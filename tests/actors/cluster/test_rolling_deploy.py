"""Three real processes under bots, as the first release gives way to today's code."""

import subprocess
from pathlib import Path

import psycopg
import pytest
from yarl import URL

from persistence.db import migrate
from tests.actors.cluster.processes import cluster_of
from tests.support.jobs import outcomes, start
from tests.support.programs import missing
from tests.support.publishing import roll_back
from tests.support.wire import Site

pytestmark = pytest.mark.timeout(300)

RELEASED = "f14d6b0"
JOBS = {
    "grant_xp": {"xp": 7},
    "ban": {},
    "rewind": {"toVersion": 1},
    "send_mail": {"text": "Sorry"},
}
"""Made while two released nodes are live, which know only the first two."""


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


def revision_of(db):
    with psycopg.connect(db) as connection:
        return connection.execute("SELECT version_num FROM alembic_version").fetchone()[0]


async def which_are_new(cluster, http):
    pages = [await (await http.get(f"{node.url}/metrics")).text() for node in cluster.nodes]
    return ["sagwan_unreachable_nodes" in page for page in pages]


async def test_no_match_ends_while_the_released_nodes_are_replaced_one_by_one(
    postgres, nats, http, released
):
    async with cluster_of(postgres, nats, [released] * 3) as cluster, cluster.playing():
        assert await which_are_new(cluster, http) == [False] * 3
        assert revision_of(cluster.db) == "0004"
        first = Site(http, cluster.nodes[0].url)
        idle = [(await first.player(xp=100)).hero_id for _ in range(6)]

        for number, old in enumerate(list(cluster.nodes)):
            assert await old.stop() == 0
            assert "Traceback" not in old.log
            cluster.nodes[number] = await cluster.new_node({}, URL(old.url).port)
            await cluster.settles_on(3)
            assert await which_are_new(cluster, http) == [n <= number for n in range(3)]
            await cluster.plays_on()
            await cluster.visit_each_node()
            refused = await roll_back(first)
            assert ("Finish the deploy" in refused["message"]) == (number < 2)
            if number == 0:
                jobs = [await start(first, idle, kind, **JOBS[kind]) for kind in JOBS]

        for job in jobs:
            assert await outcomes(first, job) == ["corrected"] * len(idle)

        assert revision_of(cluster.db) == migrate.revisions()[-1]
        assert not any("do not answer" in node.log for node in cluster.nodes)
