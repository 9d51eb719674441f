"""How many rooms a core holds, how soon they are back after a kill, and what they cost."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from benchmarks.harness import (
    ADMIN_TOKEN,
    LOAD_CORE,
    RUNS,
    SERVER_CORE,
    Stores,
    cpu_seconds,
    metrics_of,
    on_core,
    server_on,
)
from events.combat import Mode
from events.streams import kind_of
from gateway.outbound import CommitFrames
from ops.content import builtin
from ops.game.bots.load import Load
from ops.game.simulation.stage import Plan, Played, stage
from ops.serving import loops
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from persistence.projector import scan
from persistence.projector.running import catch_up

STEPS = (25, 50, 75, 100, 125, 150, 200, 250, 300)
WINDOW_S = 5
SETTLE_S = 8
PATIENCE_S = 120


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_S):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def crowd(
    urls: list[str], mode: Mode, compress: bool = False
) -> AsyncIterator[tuple[Load, Callable[[int], object]]]:
    """The load, and a function that sends it more bots."""
    load, tasks = Load(urls, mode, 15, ADMIN_TOKEN, compress), []
    try:
        yield load, lambda players: tasks.append(asyncio.create_task(load.run(players)))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def plays_again(load: Load) -> None:
    """Until every bot has seen its match's clock move on, or another match begin."""
    await asyncio.sleep(0.1)  # For what was sent before the end.
    before = [(pilot.sight, pilot.sight.committed_t) for pilot in load.pilots]
    await until(lambda: all(sight.committed_t != t for sight, t in before))


def capacity(stores: Stores) -> Iterator[str]:
    with on_core(LOAD_CORE):
        for mode in ("arena", "boss"):
            yield from loops.run(_capacity(stores.new(), mode))


async def _capacity(db: str, mode: Mode) -> list[str]:
    """Adds rooms step by step, so that at each step they are at many stages of their matches."""
    lines = []
    async with server_on(db, "--no-shed") as server, crowd([server.url], mode) as (load, add):
        for rooms in STEPS:
            add(rooms * 4 - load.tally.playing)
            await until(lambda rooms=rooms: load.tally.playing == rooms * 4)
            await asyncio.sleep(SETTLE_S)
            windows = [await _window(server) for _ in range(RUNS)]
            late, busy = (median(figures) for figures in zip(*windows, strict=True))
            lines.append(
                f"{rooms} {mode} rooms: {late:.2%} of ticks over 10 ms late; core {busy:.0%} busy"
            )
            if late > 0.01:
                break
        waits = [await _restart_s(server, load) for _ in range(RUNS)]
        lines.append(f"{rooms} {mode} rooms all play again {median(waits):.1f} s after a restart")
    return lines


async def _window(server: ServerProcess) -> tuple[float, float]:
    before, cpu_s = await _ticks(server.url), cpu_seconds(server.process.pid)
    await asyncio.sleep(WINDOW_S)
    on_time, total = (
        now - then for now, then in zip(await _ticks(server.url), before, strict=True)
    )
    return 1 - on_time / total, (cpu_seconds(server.process.pid) - cpu_s) / WINDOW_S


async def _ticks(url: str) -> tuple[float, float]:
    found, bucket = await metrics_of(url), "sagwan_tick_lateness_seconds_bucket"
    return found[f"{bucket} 0.01"], found[f"{bucket} +Inf"]


async def _restart_s(server: ServerProcess, load: Load) -> float:
    await server.kill()
    began_at, back = perf_counter(), asyncio.create_task(plays_again(load))
    with on_core(SERVER_CORE):
        await server.start()
    await back
    return perf_counter() - began_at


def sizes(stores: Stores) -> Iterator[str]:
    """Whole matches of skilled level-15 bots."""
    party = ("warrior", "archer", "knight", "mage")
    for mode, classes in (("arena", party), ("boss", party), ("survivor", party[:1])):
        db, frames = stores.new(), CommitFrames()
        play_virtually(db, [Plan(mode, classes, 15, "skilled", 0, 0)])
        empty_bytes = Path(db).stat().st_size
        plans = [Plan(mode, classes, 15, "skilled", seed, 1800) for seed in range(1, RUNS + 1)]
        played = play_virtually(db, plans)
        minutes = sum(max(commit.t or 0 for commit in one.commits) for one in played) / 60_000
        commits = [c for one in played for c in one.commits if kind_of(c.stream) != "hero"]
        stored_kb = (Path(db).stat().st_size - empty_bytes) / minutes / 1000
        sent_kb = sum(len(frames.of(commit)) for commit in commits) / minutes / 1000
        yield (
            f"A minute of {mode}: {len(commits) / minutes:.0f} commits, {stored_kb:.0f} KB stored "
            f"with indexes and projections, {sent_kb:.0f} KB sent to each player, "
            f"{median(_projection_us(db) for _ in range(RUNS)):.0f} µs to project a commit"
        )


def _projection_us(db: str) -> float:
    """CPU time in a rebuild. Following costs more, since it writes busy rows again and again."""
    with Database(db, Access.WRITE, inline=True) as database:
        began_at = process_time()
        loops.run(catch_up(database, rebuild=True))
        with database.reading() as connection:
            return (process_time() - began_at) / scan.count_commits(connection) * 1e6


def play_virtually(db: str, plans: list[Plan]) -> list[Played]:
    async def play(database: Database) -> list[Played]:
        async with stage(database, builtin(), command_ids=True) as ready:
            return [await ready.play(plan) for plan in plans]

    with Database(db, Access.WRITE, inline=True) as database:
        return loops.run_virtually(play(database))
