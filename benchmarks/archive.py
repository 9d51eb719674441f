"""What an archived match takes, and what archiving costs the matches that are in play."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import aiohttp
import psycopg

from benchmarks.harness import ADMIN_TOKEN, LOAD_CORE, Stores, on_core, server_on
from benchmarks.rooms import _ticks, crowd, play_virtually
from ops.game.simulation.stage import Plan
from ops.serving import loops
from persistence.archive.archiver import Archiver
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from persistence.db.database import Access, Database
from persistence.projector.running import catch_up

MOST_KB = 30
MATCHES = 8
"""Fewer would be lost in the rounding of fifty tables and indexes to whole pages."""
ROOMS = 12
MATCH_S = 900
PARTY = ("warrior", "archer", "knight", "mage")

_ARCHIVED_MS = """SELECT sum(duration_ms) FROM matches
    WHERE 'boss-' || match_id IN (SELECT stream FROM archives)"""
_REWRITTEN = """SELECT relname FROM pg_stat_user_tables
    WHERE relname NOT IN ('archives', 'archived_commands')"""


def sizes(stores: Stores) -> Iterator[str]:
    """The store's growth after its first archived match, with the new heroes of each match."""
    for mode, classes in (("arena", PARTY), ("boss", PARTY), ("survivor", PARTY[:1])):
        db, plans = (
            stores.new(),
            [Plan(mode, classes, 15, "skilled", n, 1800) for n in range(1 + MATCHES)],
        )
        play_virtually(db, plans[:1])
        back_up(db, first := Path(f"{db}.first"))
        played = play_virtually(db, plans[1:])
        back_up(db, every := Path(f"{db}.every"))
        minutes = sum(max(commit.t or 0 for commit in one.commits) for one in played) / 60_000
        for kind in stores.KINDS:
            before, after = (_archived(backup, stores.new(kind)) for backup in (first, every))
            whole, blobs, cpu_s = (
                (now - then) / minutes for now, then in zip(after, before, strict=True)
            )
            yield (
                f"An archived minute of {mode}, {kind}: {whole / 1000:.1f} KB in all tables, "
                f"{'ok' if whole <= MOST_KB * 1000 else 'OVER'} ({MOST_KB}); "
                f"{blobs / 1000:.1f} KB of it archives; {cpu_s * 1000:.0f} ms of CPU"
            )


def _archived(backup: Path, db: str) -> tuple[int, int, float]:
    """The bytes of the store and of its archives, and the CPU time that archiving took."""
    restore(backup, db)
    with Database(db, Access.WRITE, inline=True) as database:
        loops.run(catch_up(database, rebuild=True))
        began_at = process_time()
        step = loops.run(Archiver(database, lambda: 2**50, 0).step())
        cpu_s = process_time() - began_at
    assert (step.next, step.stopped, step.skipped) == (None, None, {})
    return _bytes_in_use(db), step.bytes, cpu_s


def _bytes_in_use(db: str) -> int:
    """Without the free space that later commits will take."""
    if "://" not in db:
        with closing(sqlite3.connect(db)) as sqlite:
            pragmas = ("page_count", "freelist_count", "page_size")
            pages, free, size = (sqlite.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas)
        return int((pages - free) * size)
    with psycopg.connect(db, autocommit=True) as connection:
        for (table,) in connection.execute(_REWRITTEN).fetchall():
            connection.execute(f'VACUUM FULL "{table}"')
        total = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        return int(connection.execute(total).fetchall()[0][0])


def beside_play(stores: Stores) -> Iterator[str]:
    with on_core(LOAD_CORE):
        for kind in stores.KINDS:
            yield f"{kind}: {loops.run(_beside_play(stores.new(kind)))}"


async def _beside_play(db: str) -> str:
    """Bots play match after match. Once each party has ended one, all those are archived."""
    async with (
        server_on(db, "--archive-after=never") as server,
        crowd([server.url], "boss") as (load, add),
    ):
        add(ROOMS * 4)
        async with asyncio.timeout(MATCH_S):
            while load.tally.outcomes.total() < ROOMS:  # noqa: ASYNC110
                await asyncio.sleep(1)
        start, began_at = await _ticks(server.url), perf_counter()
        step = await _archive(server.url)
        middle, took_s = await _ticks(server.url), perf_counter() - began_at
        await asyncio.sleep(took_s)
        end = await _ticks(server.url)
    with Database(db, Access.READ) as database, database.reading() as connection:
        minutes = float(connection.exec_driver_sql(_ARCHIVED_MS).scalar_one()) / 60_000
    late, usual = (1 - (b[0] - a[0]) / (b[1] - a[1]) for a, b in ((start, middle), (middle, end)))
    return (
        f"beside {ROOMS} boss rooms, {minutes:.0f} match-minutes took {took_s:.1f} s and "
        f"{step['bytes'] / minutes / 1000:.1f} KB of archives each; {late:.2%} of ticks were over "
        f"10 ms late, and {usual:.2%} afterwards"
    )


async def _archive(url: str) -> Any:
    request = {"json": {"olderThanMs": 0}, "headers": {"Authorization": f"Bearer {ADMIN_TOKEN}"}}
    async with aiohttp.request("POST", f"{url}/v1/staff/archive", **request) as reply:
        step = await reply.json()
    assert (step["next"], step["stopped"], step["skipped"]) == (None, None, {})
    return step
