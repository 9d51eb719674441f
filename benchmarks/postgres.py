"""What play costs PostgreSQL itself: the room that whole matches take, and a node's live work."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import psycopg

from benchmarks.cluster import fill
from benchmarks.harness import LOAD_CORE, RUNS, Stores, cpu_seconds, metrics_of, on_core, server_on
from benchmarks.rooms import SETTLE_S, crowd, play_virtually
from events.combat import Mode
from ops.cluster.programs import Nats, Postgres
from ops.game.simulation.stage import Plan
from ops.serving import loops

STEPS = ((0, 10), (15, 20), (60, 45))
"""Rooms, and the seconds to measure them for. The more rooms, the fuller each transaction."""
TICKS_A_MINUTE = 1200

_COUNTS = """
    SELECT pg_current_wal_insert_lsn() - '0/0' AS wal, xact_commit + xact_rollback AS transactions,
        pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS writes,
        (SELECT coalesce(sum(version), 0) FROM heads) AS commits, dead, hot
    FROM pg_stat_database, (
        SELECT sum(n_tup_upd + n_tup_del) AS dead, sum(n_tup_hot_upd) AS hot
        FROM pg_stat_user_tables
    ) AS tables
    WHERE datname = current_database()
"""
_SIZES = """
    SELECT CASE WHEN relname = 'commits' THEN 'log' ELSE 'other' END,
        sum(pg_table_size(relid)), sum(pg_indexes_size(relid))
    FROM pg_stat_user_tables GROUP BY 1
"""
_REWRITTEN = "SELECT relid::regclass::text FROM pg_stat_user_tables WHERE relname <> 'commits'"
_STILL_DEAD = "SELECT sum(n_dead_tup) FROM pg_stat_user_tables"
_CONNECTIONS = "SELECT numbackends - 1 FROM pg_stat_database WHERE datname = current_database()"


def costs(_stores: Stores) -> Iterator[str]:
    """It has a PostgreSQL of its own, with default settings, so that all of its CPU counts."""
    with on_core(LOAD_CORE), Postgres() as postgres, Nats() as nats:
        yield from loops.run(_measure(postgres, nats.url))
    with Postgres("fsync=off") as postgres:  # Syncs change no size.
        party = ("warrior", "archer", "knight", "mage")
        for mode, classes in (("arena", party), ("boss", party), ("survivor", party[:1])):
            yield _growth(postgres.new_database(), mode, classes)


def _growth(db: str, mode: Mode, classes: tuple[str, ...]) -> str:
    """Whole matches of skilled level-15 bots, before any archiving."""

    def lasting_bytes() -> Counter[str]:
        """Without dead rows, whose room is used again. The log has none, and stays as it grew."""
        with psycopg.connect(db, autocommit=True) as connection:
            tables = ", ".join(name for (name,) in connection.execute(_REWRITTEN))
            connection.execute(f"VACUUM FULL {tables}".encode())
            return _sizes(connection)

    play_virtually(db, [Plan(mode, classes, 15, "skilled", 0, 0)])
    before = lasting_bytes()
    plans = [Plan(mode, classes, 15, "skilled", seed, 1800) for seed in range(1, RUNS + 1)]
    played = play_virtually(db, plans)
    minutes = sum(max(commit.t or 0 for commit in one.commits) for one in played) / 60_000
    grown = {name: (size - before[name]) / minutes / 1000 for name, size in lasting_bytes().items()}
    parts = ", ".join(f"{name} {kb:.0f}" for name, kb in sorted(grown.items()))
    return f"A minute of {mode} takes {sum(grown.values()):.0f} KB in PostgreSQL: {parts}"


def _sizes(connection: psycopg.Connection[Any]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for name, table_bytes, index_bytes in connection.execute(_SIZES):
        sizes[name], sizes[f"{name} indexes"] = int(table_bytes), int(index_bytes)
    return sizes


async def _measure(postgres: Postgres, nats_url: str) -> list[str]:
    db, lines = postgres.new_database(), []
    async with server_on(db, "--nats", nats_url) as node, crowd([node.url], "arena") as (load, add):

        async def totals() -> Counter[str]:
            found = _totals(postgres, connection)
            found["ticks"] = (await metrics_of(node.url))["sagwan_tick_lateness_seconds_count"]
            return found

        with psycopg.connect(db, autocommit=True) as connection:
            for rooms, window_s in STEPS:
                await fill(load, add, rooms)
                await asyncio.sleep(SETTLE_S)
                connection.execute("CHECKPOINT")  # So that the WAL includes whole pages too.
                before = await totals()
                await asyncio.sleep(window_s)
                (spent := await totals()).subtract(before)
                ((connections,),) = connection.execute(_CONNECTIONS)
                lines.append(f"{_describe(rooms, spent)}; {connections} connections")
            ((dead,),) = connection.execute(_STILL_DEAD)
            lines.append(f"{dead} dead rows are left at the end")
    return lines


def _totals(postgres: Postgres, connection: psycopg.Connection[Any]) -> Counter[Any]:
    counts = connection.execute(_COUNTS)
    names = [column.name for column in counts.description or ()]
    totals: dict[str, Any] = dict(zip(names, map(int, *counts), strict=True))
    return Counter(totals | {"cpu": _cpu_seconds(postgres), "seconds": perf_counter()})


def _cpu_seconds(postgres: Postgres) -> float:
    """Of every process, also of those that have ended, such as a worker of autovacuum."""
    first = int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
    children = Path(f"/proc/{first}/task/{first}/children").read_text().split()
    return cpu_seconds(first, ended_children=True) + sum(cpu_seconds(int(pid)) for pid in children)


def _describe(rooms: int, spent: Counter[str]) -> str:
    minutes = spent["ticks"] / TICKS_A_MINUTE if rooms else spent["seconds"] / 60
    each = {name: total / minutes for name, total in spent.items()}
    work = (
        f"{each['cpu'] * 1000:.0f} ms of CPU, {each['wal'] / 1000:.0f} KB of WAL, "
        f"{each['transactions']:.0f} transactions of which {each['writes']:.0f} write"
    )
    if not rooms:
        return f"A minute of an idle node costs PostgreSQL {work}"
    return (
        f"At {rooms} rooms, a match-minute of {each['commits']:.0f} commits costs it {work}; "
        f"it leaves {each['dead']:.0f} dead rows, {spent['hot'] / spent['dead']:.0%} of them "
        "by updates that change no index"
    )
