"""A real server under load, while it is killed, its database restarts and its disk fills."""

import asyncio
import resource

from tests.faults.mishaps import becomes
from tests.faults.siege import besieged


async def test_kills_and_a_full_disk_lose_nothing_on_sqlite(db, http):
    async with besieged(db) as siege:
        await siege.kill()
        await siege.kill()
        await siege.play_goes_on()

        # No file can grow, and that includes the one that the server logs to.
        server, unlimited = siege.server, resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        await siege.sees("unavailable", 5)
        await becomes(http, server, "/readyz", 503)
        await becomes(http, server, "/healthz", 200)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        await becomes(http, server, "/readyz", 200)

        assert await siege.problems() == []


async def test_a_kill_and_a_database_crash_lose_nothing_on_postgresql(postgres, http):
    async with besieged(postgres.new_database()) as siege:
        await siege.kill()
        await siege.play_goes_on()

        await asyncio.to_thread(postgres.stop, "immediate")
        try:
            await siege.sees("unavailable", 5)
            await becomes(http, siege.server, "/readyz", 503)
        finally:
            await asyncio.to_thread(postgres.start)
        await becomes(http, siege.server, "/readyz", 200)

        assert await siege.problems() == []
