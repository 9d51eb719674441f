"""What `baseline.measure` can time. It runs on either tree, so it uses only the release's names."""

import asyncio
import os
import sys
from contextlib import AsyncExitStack
from statistics import median
from time import perf_counter

from benchmarks import appends, harness, heroes, rooms, sockets, store
from ops import logs, loops
from sagwan_client import Client, new_command_id

ROOMS, TICKS_A_MINUTE, WINDOW_S = 25, 1200, 15
CROWD = 500


def commands(db: str, at_once: str, each: str, ids: str) -> float:
    new_id = heroes.random_id if ids == "random" else new_command_id
    return loops.run(store._commands_a_second(db, int(at_once), int(each), new_id))


def replay(db: str) -> float:
    loops.run(store._fill(db, others=0, history=store.REPLAYED))
    return median(store._replayed_a_second(db) for _ in range(harness.RUNS))


def batches(db: str) -> float:
    return loops.run(appends._ours(db, appends._batches()))


def socket_commands(db: str) -> float:
    return asyncio.run(sockets._ours(db))


def match_minutes(db: str, mode: str) -> float:
    """For each second of the server's CPU. Counted in ticks, so a slow clock gains nothing."""

    async def play() -> float:
        async with harness.server_on(db) as server:
            with harness.on_core(harness.LOAD_CORE):
                async with rooms.crowd([server.url], mode) as (load, add):
                    add(4 * ROOMS)
                    await rooms.until(lambda: load.tally.playing == 4 * ROOMS)
                    readings = []
                    for wait_s in (rooms.SETTLE_S, WINDOW_S):
                        await asyncio.sleep(wait_s)
                        _, ticks = await rooms._ticks(server.url)
                        readings.append((ticks, harness.cpu_seconds(server.process.pid)))
        ticks, cpu_s = (last - first for first, last in zip(*readings, strict=True))
        return ticks / TICKS_A_MINUTE / cpu_s

    return loops.run(play())


def crowd(db: str, timed: str) -> float:
    async def arrive() -> float:
        async with harness.server_on(db) as server, AsyncExitStack() as stack:
            with harness.on_core(harness.LOAD_CORE):
                clients = [Client(server.url, device_id=f"{n:016}") for n in range(CROWD)]
                began_at = perf_counter()
                await asyncio.gather(*map(stack.enter_async_context, clients))
                if timed == "quick joins":
                    made = await asyncio.gather(*(c.create_hero("Mina", "mage") for c in clients))
                    began_at = perf_counter()
                    joins = map(Client.quick_join, clients, (h.id for h in made), ["arena"] * CROWD)
                    assert len({room.id for room in await asyncio.gather(*joins)}) == CROWD // 4
                return CROWD / (perf_counter() - began_at)

    return loops.run(arrive())


if __name__ == "__main__":
    logs.configure("error")
    os.sched_setaffinity(0, {harness.SERVER_CORE})
    print(globals()[sys.argv[1]](*sys.argv[2:]))
