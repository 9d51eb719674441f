"""The server's resident memory: for a connection, for a hero, and over half an hour of play."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import AsyncExitStack
from statistics import median

from benchmarks.harness import LOAD_CORE, RUNS, Stores, on_core, resident_bytes, server_on
from benchmarks.rooms import crowd
from ops.serving import loops
from sagwan_client import Client

CONNECTIONS = 500
HEROES_EACH = 10
SOAK_MINUTES = 30
SOAK_PLAYERS = {"arena": 12, "boss": 12, "survivor": 2}


def memory(stores: Stores) -> Iterator[str]:
    with on_core(LOAD_CORE):
        runs = [loops.run(_bytes_each(stores.new())) for _ in range(RUNS)]
    connection, hero = (median(figures) / 1000 for figures in zip(*runs, strict=True))
    yield f"Memory: {connection:.0f} KB for an idle connection, {hero:.1f} KB for an active hero"


async def _bytes_each(db: str) -> tuple[float, float]:
    """Without compression, whose memory would count as the heroes'. `wire` measures that."""
    async with server_on(db, "--no-compression") as server, AsyncExitStack() as stack:

        async def connect(count: int) -> list[Client]:
            clients = [Client(server.url, device_id=secrets.token_hex()) for _ in range(count)]
            return [await stack.enter_async_context(client) for client in clients]

        async def create_heroes(client: Client) -> None:
            for _ in range(HEROES_EACH):
                await client.create_hero("Bot", "warrior")

        await asyncio.gather(*map(create_heroes, await connect(50)))  # Warms the caches.
        empty = resident_bytes(server.process.pid)
        clients = await connect(CONNECTIONS)
        connected = resident_bytes(server.process.pid)
        await asyncio.gather(*map(create_heroes, clients))
        per_hero = (resident_bytes(server.process.pid) - connected) / CONNECTIONS / HEROES_EACH
        return (connected - empty) / CONNECTIONS, per_hero


def soak(stores: Stores) -> Iterator[str]:
    with on_core(LOAD_CORE):
        samples = loops.run(_soak(stores.new()))
    yield f"Resident MB at the end of each of {SOAK_MINUTES} minutes: {samples}"


async def _soak(db: str) -> list[int]:
    """Each mode gets new players every six minutes, so that a leak by player or room shows too."""
    samples = []
    async with server_on(db) as server, AsyncExitStack() as everyone:
        groups = {
            mode: await everyone.enter_async_context(AsyncExitStack()) for mode in SOAK_PLAYERS
        }
        for minute in range(SOAK_MINUTES):
            for place, (mode, group) in enumerate(groups.items()):
                if minute == 0 or minute % 6 == 2 * place:
                    await group.aclose()
                    _, add = await group.enter_async_context(crowd([server.url], mode))
                    add(SOAK_PLAYERS[mode])
            await asyncio.sleep(60)
            samples.append(resident_bytes(server.process.pid) // 10**6)
    return samples
