"""What a hop between nodes costs, how long a failover takes, and how projecting is shared."""

import asyncio
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, ExitStack
from statistics import median
from time import perf_counter

from sqlalchemy import func, select

from benchmarks.harness import (
    LOAD_CORE,
    RUNS,
    SERVER_CORE,
    Stores,
    cpu_seconds,
    metrics_of,
    on_core,
    server_on,
)
from benchmarks.rooms import SETTLE_S, crowd, plays_again, until
from events.hero import hero_stream
from ops.cluster.programs import Nats
from ops.game.bots.load import Load
from ops.serving import loops
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from persistence.db.schema import leases
from persistence.nodes.status import status
from sagwan import game
from sagwan_client import Client

ROOMS = 15
COMMANDS = 400
FAILOVER_S = 3
PROJECTED_ROOMS = 48
WINDOW_S = 15
SPINNERS, FREEZE_S = 8, 3.5


def cluster(stores: Stores) -> Iterator[str]:
    with on_core(LOAD_CORE), Nats() as nats:
        yield from loops.run(_measure(stores.new("PostgreSQL"), nats.url))
        yield from loops.run(_share_out(stores.new("PostgreSQL"), nats))


async def fill(load: Load, add: Callable[[int], object], rooms: int) -> None:
    """Sends bots until this many rooms play."""
    add(rooms * 4 - load.tally.playing)
    await until(lambda: load.tally.playing == rooms * 4 or load.tally.failures)
    if load.tally.failures:
        raise RuntimeError(f"bots gave up: {dict(load.tally.failures)}")


async def _share_out(db: str, nats: Nats) -> list[str]:
    """The same rooms play on while nodes are added."""
    async with AsyncExitStack() as stack:
        nodes = [await stack.enter_async_context(server_on(db, "--nats", nats.url))]
        async with crowd([nodes[0].url], "arena") as (load, add):
            await fill(load, add, PROJECTED_ROOMS)
            lines = [await _projecting_on(nodes, nats)]
            for _ in "23":
                nodes.append(await stack.enter_async_context(server_on(db, "--nats", nats.url)))
                lines.append(await _projecting_on(nodes, nats))
    return lines


async def _projecting_on(nodes: list[ServerProcess], nats: Nats) -> str:
    def rates(name: str) -> list[float]:
        return [
            (now[name] - then[name]) / WINDOW_S for now, then in zip(after, before, strict=True)
        ]

    await asyncio.sleep(SETTLE_S)
    before, nats_s = [await metrics_of(node.url) for node in nodes], -cpu_seconds(nats.process.pid)
    await asyncio.sleep(WINDOW_S)
    after = [await metrics_of(node.url) for node in nodes]
    nats_s += cpu_seconds(nats.process.pid)
    memory, log = (rates(f"sagwan_projected_commits_total {name}") for name in ("memory", "log"))
    each = zip(rates("sagwan_projection_cpu_seconds_total"), memory, log, strict=True)
    shares = ", ".join(f"{cpu_s * 1000:.1f} ms for {m + n:.0f} commits" for cpu_s, m, n in each)
    return (
        f"A second of {PROJECTED_ROOMS} rooms on {len(nodes)} node{'s' * (len(nodes) > 1)} takes "
        f"projecting {shares}; {sum(log) / sum(memory + log):.1%} come from the log; "
        f"all work takes the nodes {sum(rates('process_cpu_seconds_total')) * 1000:.0f} ms "
        f"and NATS {nats_s / WINDOW_S * 1000:.0f}"
    )


async def _measure(db: str, nats_url: str) -> list[str]:
    async with AsyncExitStack() as stack:
        nodes = [await stack.enter_async_context(server_on(db, "--nats", nats_url)) for _ in "123"]
        database = stack.enter_context(Database(db, Access.READ))

        def partitions() -> dict[str, list[int]]:
            with database.reading() as connection:
                return {node.url: node.partitions for node in status(connection).nodes}

        async def balanced() -> None:
            await until(lambda: sorted(map(len, partitions().values())) == [21, 21, 22])

        await balanced()
        hop = await _hop(nodes, partitions()[nodes[0].url])
        load, add = await stack.enter_async_context(crowd([node.url for node in nodes], "arena"))
        await fill(load, add, ROOMS)
        busy = await _on_a_busy_host(nodes, database)
        waits: dict[str, list[float]] = {"kill": [], "stop": []}
        for how in waits:
            for node in nodes[:RUNS]:
                await balanced()
                await asyncio.sleep(2)
                began_at = perf_counter()
                ending = asyncio.create_task(getattr(node, how)())
                await until(
                    lambda node=node: node.url not in partitions() or node.process.returncode
                )
                await plays_again(load)
                waits[how].append(perf_counter() - began_at)
                await ending
                with on_core(SERVER_CORE):
                    await node.start()
    killed, stopped = (f"{median(s):.1f} s (at worst {max(s):.1f})" for s in waits.values())
    verdict = f"{'ok' if max(waits['kill']) < FAILOVER_S else 'SHORT'} ({FAILOVER_S} s)"
    failover = f"All {ROOMS} rooms play again {killed} after a kill, {stopped} after SIGTERM"
    return [hop, f"{failover}  {verdict}", busy]


async def _on_a_busy_host(nodes: list[ServerProcess], database: Database) -> str:
    """Other programs crowd the nodes' core, and then each node in turn stands still."""

    def takeovers() -> int:
        with database.reading() as connection:
            return int(connection.execute(select(func.sum(leases.c.epoch))).scalar_one())

    before = takeovers()
    with ExitStack() as stack:
        with on_core(SERVER_CORE):
            for _ in range(SPINNERS):
                spin = [sys.executable, "-c", "while True: pass"]
                stack.callback(stack.enter_context(subprocess.Popen(spin)).kill)  # noqa: ASYNC220
        for node in nodes:
            await asyncio.sleep(2)
            node.process.send_signal(signal.SIGSTOP)
            try:
                await asyncio.sleep(FREEZE_S)
            finally:
                node.process.send_signal(signal.SIGCONT)
    await asyncio.sleep(2)
    moved = takeovers() - before
    return (
        f"With {SPINNERS} programs spinning on their core, and each node frozen for {FREEZE_S} s, "
        f"{moved} partitions were taken over  {'SHORT' if moved else 'ok'} (0)"
    )


async def _hop(nodes: list[ServerProcess], near_partitions: list[int]) -> str:
    """One client of the first node commands a hero that lives there, and one that does not."""
    async with Client(nodes[0].url, device_id=secrets.token_hex()) as client:
        heroes: dict[bool, str] = {}
        while len(heroes) < 2:
            hero = await client.create_hero("Bot", "warrior")
            heroes[game.app.partition_of(hero_stream(hero.id)) in near_partitions] = hero.id

        async def cost_ms(hero_id: str) -> tuple[float, float]:
            waits, cpu_s = [], -sum(cpu_seconds(node.process.pid) for node in nodes)
            for _ in range(COMMANDS):
                began_at = perf_counter()
                await client.reset_sp(hero_id)
                waits.append(perf_counter() - began_at)
            cpu_s += sum(cpu_seconds(node.process.pid) for node in nodes)
            return median(waits) * 1000, cpu_s / COMMANDS * 1000

        runs = [(*await cost_ms(heroes[True]), *await cost_ms(heroes[False])) for _ in range(RUNS)]
    near, near_cpu, far, far_cpu = (median(figures) for figures in zip(*runs, strict=True))
    return (
        f"A command takes {near:.2f} ms on its hero's node and {far:.2f} ms through another, "
        f"{far / near:.2f}×; the nodes' CPU for it is {near_cpu:.2f} and {far_cpu:.2f} ms"
    )
