"""Real processes, killed in the middle of a job."""

import asyncio
import sys
from contextlib import AsyncExitStack

from actors.runtime.world import wall_clock_ms
from events.streams import partition_by_name
from events.times import to_iso
from ops.cluster.programs import Nats
from ops.serving.server_process import ServerProcess
from tests.support.jobs import heroes_file, outcomes, reaches, start
from tests.support.programs import installed
from tests.support.stores import rows
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN, Site

HEROES = 200
GRANTS = """
    SELECT count(*), count(DISTINCT stream) FROM commits
    WHERE command_id LIKE 'job %' AND events LIKE '%"amount"_7,%'
"""


def granted(db):
    return rows(db, GRANTS)[0]


async def test_a_command_that_was_killed_goes_on_when_it_is_repeated(sagwan, db, tmp_path):
    file, _ = heroes_file(tmp_path, HEROES)
    await asyncio.to_thread(sagwan, "import", file, "--db", db)
    command = ("correct-many", file, "grant-xp", "--xp", "7", "--reason", "Sorry", "--db", db)

    asked = await asyncio.to_thread(sagwan, *command)
    assert f"{HEROES} would be corrected" in asked.out
    assert (asked.status, "add --yes" in asked.err, granted(db)) == (1, True, (0, 0))

    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "ops", *command, "--yes")
    await until(lambda: granted(db)[0], every_s=0.002)
    process.kill()
    await process.wait()
    assert granted(db)[0] < HEROES

    again = await asyncio.to_thread(sagwan, *command, "--yes", "--json")
    *results, job = again.lines
    assert (again.status, job["state"], granted(db)) == (0, "done", (HEROES, HEROES))
    assert [result["outcome"] for result in results] == ["corrected"] * HEROES
    listed = await asyncio.to_thread(sagwan, "job", "list", "--db", db, "--json")
    assert listed.lines == [job]
    table = await asyncio.to_thread(sagwan, "job", "results", job["id"], "--db", db)
    assert len(table.out.splitlines()) == 1 + HEROES


async def test_another_node_finishes_the_job_of_one_that_was_killed(
    sagwan, postgres, http, tmp_path
):
    db, (file, ids) = postgres.new_database(), heroes_file(tmp_path, HEROES)
    await asyncio.to_thread(sagwan, "import", file, "--db", db)
    async with AsyncExitStack() as stack:
        nats, env = stack.enter_context(installed(Nats)), {"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}
        nodes = [ServerProcess(db, "--nats", nats.url, env=env) for _ in "12"]
        await asyncio.gather(*map(stack.enter_async_context, nodes))
        shares = "SELECT count(*) FROM leases WHERE node IS NOT NULL GROUP BY node"
        await until(lambda: rows(db, shares) == [(32,), (32,)])
        site, then = Site(http, nodes[0].url), {"to": to_iso(wall_clock_ms())}
        # About half of these streams are on the node that does not run the job.
        steps = {"grant_xp": {"xp": 1}, "grant_gold": {"gold": 1}}
        for step in (steps, {"rewind": then, "rewind_village": then}):
            for job in [await start(site, ids[:12], kind, **step[kind]) for kind in step]:
                assert await outcomes(site, job) == ["corrected"] * 12

        job = await start(site, ids, "grant_xp", xp=7)
        owner = "SELECT url FROM leases JOIN nodes USING (node) WHERE partition = :partition"
        [(url,)] = rows(db, owner, partition=partition_by_name(f"job-{job['id']}", 64))
        runner, other = sorted(nodes, key=lambda node: node.url != url)
        await until(lambda: granted(db)[0], every_s=0.002)
        await runner.kill()
        assert granted(db)[0] < HEROES
        assert (await reaches(Site(http, other.url), job))["counts"]["corrected"] == HEROES
    assert granted(db) == (HEROES, HEROES)
