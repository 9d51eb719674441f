import asyncio

from structlog.testing import capture_logs

from ops.cluster.programs import free_port
from ops.game.bots.latencies import Latencies
from ops.game.bots.load import Load
from persistence.rooms import lobby
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


def test_percentiles_are_waits_that_happened():
    waits = Latencies()
    for ms in range(1, 101):
        waits.add(ms / 1000)
    assert waits.summary() == {"count": 100, "p50Ms": 50, "p90Ms": 90, "p99Ms": 99, "maxMs": 100}


async def test_bots_fill_rooms_play_time_the_server_and_leave(site):
    load, database = Load([site.url], "arena", 15, ADMIN_TOKEN), site.server.node.world.database
    running = asyncio.create_task(load.run(players=5))
    await until(lambda: load.tally.playing == 5 and load.tally.moves)
    assert len(await database.read(lobby.all_rooms)) == 2

    running.cancel()
    await asyncio.wait([running])

    assert (await database.read(lobby.all_rooms), load.tally.failures) == ([], {})


async def test_the_command_reports_percentiles(site, sagwan):
    arguments = ("bots", "--url", site.url, "--players", 2, "--seconds", 4, "--json")
    with capture_logs():  # The server shares this process, and so its output.
        run = await asyncio.to_thread(sagwan, *arguments)
    (report,) = run.lines
    assert (run.status, report["players"], report["failedParties"]) == (0, 2, 0)
    assert 0 < report["commands"]["p50Ms"] <= report["commands"]["maxMs"]


def test_with_no_server_it_fails_and_says_why(sagwan):
    run = sagwan("bots", "--url", f"http://127.0.0.1:{free_port()}", "--players", 1, "--seconds", 1)
    assert run.status == 1
    assert "is a server at --url" in run.err
    assert sagwan("bots", "--url", "nonsense", "--players", 1).status == 2
