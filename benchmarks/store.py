"""Commands and replay, against `eventsourcing`; and against ourselves with ten times the data."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import perf_counter

from actors.hero import read_hero
from actors.runtime.messages import Nudge
from benchmarks import heroes, peer
from benchmarks.harness import Result, Stores, compare, node_on
from ops.serving import loops
from persistence.db.database import Access, Database
from persistence.game.models import HERO
from persistence.projector.running import caught_up
from persistence.streams.replay import replay
from sagwan_client import new_command_id

REPLAYED = 10_000


def commands(stores: Stores) -> Iterator[Result]:
    for kind in stores.KINDS:
        new = partial(stores.new, kind)
        for ids, new_id in (("", new_command_id), (", random ids", heroes.random_id)):
            yield compare(
                f"Commands, 64 at once, {kind}{ids}",
                lambda new=new, new_id=new_id: loops.run(
                    _commands_a_second(new(), 64, 400, new_id)
                ),
                # Whether threads help it depends on the machine, so it gets its best.
                lambda new=new: max(peer.commands_a_second(new(), 64, n, 100) for n in (1, 8, 64)),
                "/s",
                must=6,
            )
        yield compare(
            f"Commands, one at a time, {kind}",
            lambda new=new: loops.run(_commands_a_second(new(), 1, 6000)),
            lambda new=new: peer.commands_a_second(new(), 1, 1, 6000),
            "/s",
            must=0.7,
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
        ours, theirs = stores.new(kind), stores.new(kind)
        loops.run(_fill(ours, others=0, history=REPLAYED))
        yield compare(
            f"Replay of {REPLAYED:,} commits, {kind}",
            partial(_replayed_a_second, ours),
            partial(peer.replayed_a_second, theirs, peer.fill(theirs, REPLAYED)),
            "/s",
            must=5,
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
