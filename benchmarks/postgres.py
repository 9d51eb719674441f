"""What play costs PostgreSQL itself: one node of a cluster, idle and then under bots."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import psycopg

from benchmarks.cluster import metrics_of
from benchmarks.harness import LOAD_CORE, Stores, cpu_seconds, on_core, server_on
from benchmarks.rooms import SETTLE_S, crowd, until
from ops.cluster.programs import Nats, Postgres
from ops.serving import loops

STEPS = ((0, 10), (15, 20), (60, 45))
"""Rooms, and the seconds to measure them for. The more rooms, the fuller each transaction."""
TICKS_A_MINUTE = 1200

_COUNTS = """
    SELECT pg_current_wal_insert_lsn() - '0/0' AS wal, xact_commit + xact_rollback AS transactions,
        pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS writes,
        (SELECT coalesce(sum(version), 0) FROM heads) AS commits
    FROM pg_stat_database WHERE datname = current_database()
"""
_SIZES = """
    SELECT CASE WHEN relname = 'commits' THEN 'log' ELSE 'other' END,
        sum(pg_table_size(relid)), sum(pg_indexes_size(relid))
    FROM pg_stat_user_tables GROUP BY 1
"""
_CONNECTIONS = "SELECT numbackends - 1 FROM pg_stat_database WHERE datname = current_database()"


def costs(_stores: Stores) -> Iterator[str]:
    """It has a PostgreSQL of its own, with default settings, so that all of its CPU counts."""
    with on_core(LOAD_CORE), Postgres() as postgres, Nats() as nats:
        yield from loops.run(_measure(postgres, nats.url))


async def _measure(postgres: Postgres, nats_url: str) -> list[str]:
    db, lines = postgres.new_database(), []
    async with server_on(db, "--nats", nats_url) as node, crowd([node.url], "arena") as (load, add):

        async def totals() -> Counter[str]:
            found = _totals(postgres, connection)
            found["ticks"] = (await metrics_of(node.url))["sagwan_tick_lateness_seconds_count"]
            return found

        with psycopg.connect(db, autocommit=True) as connection:
            for rooms, window_s in STEPS:
                add(rooms * 4 - load.tally.playing)
                await until(lambda rooms=rooms: load.tally.playing == rooms * 4)
                await asyncio.sleep(SETTLE_S)
                before = await totals()
                await asyncio.sleep(window_s)
                (spent := await totals()).subtract(before)
                ((connections,),) = connection.execute(_CONNECTIONS)
                lines.append(f"{_describe(rooms, spent)}; {connections} connections")
    return lines


def _totals(postgres: Postgres, connection: psycopg.Connection[Any]) -> Counter[Any]:
    counts = connection.execute(_COUNTS)
    names = [column.name for column in counts.description or ()]
    totals: dict[str, Any] = dict(zip(names, map(int, *counts), strict=True))
    for name, table_bytes, index_bytes in connection.execute(_SIZES):
        totals |= {name: int(table_bytes), f"{name} indexes": int(index_bytes)}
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
        f"the log grows by {each['log'] / 1000:.0f} KB and its indexes by "
        f"{each['log indexes'] / 1000:.0f}, other tables by {each['other'] / 1000:.0f} and their "
        f"indexes by {each['other indexes'] / 1000:.0f}"
    )
