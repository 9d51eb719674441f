"""Commands and replay, against `eventsourcing`; and against ourselves with ten times the data."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import perf_counter

from actors.hero import read_hero
from actors.runtime.messages import Nudge
from benchmarks import heroes, peer
from benchmarks.harness import RUNS, Result, Stores, compare, node_on
from ops.serving import loops
from persistence.db.database import Access, Database
from persistence.game.models import HERO
from persistence.projector.running import caught_up
from persistence.streams.replay import replay
from sagwan_client import new_command_id

REPLAYED = 10_000


def commands(stores: Stores) -> Iterator[Result]:
    for kind, must in zip(stores.KINDS, (6, 9), strict=True):
        new = partial(stores.new, kind)
        for ids in ("the SDK's", "random"):
            yield stores.compare(
                f"Commands, 64 at once, {kind}{', random ids' if ids == 'random' else ''}",
                kind,
                ("commands", 64, 400, ids),
                # Whether threads help it depends on the machine, so it gets its best.
                lambda new=new: max(peer.commands_a_second(new(), 64, n, 100) for n in (1, 8, 64)),
                must,
            )
        yield stores.compare(
            f"Commands, one at a time, {kind}",
            kind,
            ("commands", 1, 6000, "the SDK's"),
            lambda new=new: peer.commands_a_second(new(), 1, 1, 6000),
            must=1,
        )


async def _commands_a_second(
    db: str, at_once: int, each: int, new_id: Callable[[], str] = new_command_id
) -> float:
    """The time runs until the node has stopped, so the projections have caught up too."""
    async with node_on(db) as directory:
        hero_ids = [f"hero{number:06}" for number in range(at_once)]
        await heroes.create(directory, hero_ids)
        began_at = perf_counter()
        await asyncio.gather(*(heroes.command(directory, id, each, new_id) for id in hero_ids))
    return at_once * each / (perf_counter() - began_at)


def replays(stores: Stores) -> Iterator[Result]:
    for kind in stores.KINDS:
        db = stores.new(kind)
        theirs = partial(peer.replayed_a_second, db, peer.fill(db, REPLAYED))
        yield stores.compare(
            f"Replay of {REPLAYED:,} commits, {kind}",
            kind,
            ("replay",),
            lambda theirs=theirs: median(theirs() for _ in range(RUNS)),
            must=7,
        )


def _replayed_a_second(db: str) -> float:
    with Database(db, Access.READ) as database, database.reading() as connection:
        began_at = perf_counter()
        replayed = replay(connection, HERO, "hero-old", use_snapshot=False)
        return replayed.head.version / (perf_counter() - began_at)


def growth(stores: Stores) -> Iterator[Result]:
    for kind in stores.KINDS:
        small, large = stores.new(kind), stores.new(kind)
        # Both end 16 commits after a snapshot, as a hero does on average.
        loops.run(_fill(small, others=200, history=512 + 16))
        loops.run(_fill(large, others=2000, history=5120 + 16))
        for work, measure in (("Load of a hero", _load_us), ("Command latency", _latency_us)):
            yield compare(
                f"{work}, 10× the data, {kind}",
                lambda measure=measure, db=large: loops.run(measure(db)),
                lambda measure=measure, db=small: loops.run(measure(db)),
                "µs",
                must=1.3,
            )


async def _fill(db: str, others: int, history: int) -> None:
    async with node_on(db) as directory:
        hero_ids = [f"hero{number:06}" for number in range(others)]
        await heroes.create(directory, ["old", *hero_ids])
        filling = [heroes.command(directory, id, 98) for id in hero_ids]
        await asyncio.gather(heroes.command(directory, "old", history - 2), *filling)
        await caught_up(directory.world.database)


async def _load_us(db: str) -> float:
    async with node_on(db) as directory:
        waits = []
        for _ in range(300):
            began_at = perf_counter()
            directory.tell("hero-old", Nudge.RELOAD)
            await read_hero(directory, "old")
            waits.append(perf_counter() - began_at)
    return median(waits) * 1e6


async def _latency_us(db: str) -> float:
    async with node_on(db) as directory:
        waits = []
        for _ in range(160):
            began_at = perf_counter()
            await heroes.command(directory, "old", 2)
            waits.append((perf_counter() - began_at) / 2)
    return median(waits) * 1e6
