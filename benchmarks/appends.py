"""Appends in batches of 64, against the bare driver writing the same rows to the same tables."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from os import urandom
from time import perf_counter

import psycopg

from benchmarks.harness import Result, Stores
from events.base import Commit
from events.hero import XpGained
from persistence.db.database import Access, Database
from persistence.db.engines import writer_pragmas
from persistence.db.writer import Writer
from persistence.streams import log
from persistence.streams.rows import Cause, Head, Row, seal
from sagwan_client import new_command_id

BATCH, BATCHES = 64, 300

COMMITS = f"INSERT INTO commits ({', '.join(Row._fields)}) "
HEADS = "INSERT INTO heads {} ON CONFLICT (stream) DO UPDATE "
HEADS += "SET version = excluded.version, hash = excluded.hash"
COMMIT_TYPES = "text bigint bigint bigint bigint text text bytea bytea text bytea"


def appends(stores: Stores) -> Iterator[Result]:
    batches = _batches()
    for kind, raw in zip(stores.KINDS, (_sqlite, _postgres), strict=True):
        yield stores.compare(
            f"Appends in batches of {BATCH}, {kind}",
            kind,
            ("batches",),
            lambda kind=kind, raw=raw: raw(_migrated(stores.new(kind)), batches),
            must=0.6,
        )


def _batches() -> list[list[Row]]:
    heads, batches = [Head()] * BATCH, []
    for version in range(1, BATCHES + 1):
        commit = partial(Commit, version=version, at=1, t=None, events=(XpGained(1, 1, "staff"),))
        causes = [Cause(f"player:{n}", new_command_id(), urandom(16)) for n in range(BATCH)]
        batch = [seal(commit(f"hero-{n}"), heads[n], "0" * 12, causes[n]) for n in range(BATCH)]
        heads = [row.head for row in batch]
        batches.append(batch)
    return batches


def _migrated(db: str) -> str:
    Database(db, Access.WRITE).close()
    return db


def _heads(batch: list[Row]) -> list[tuple[object, ...]]:
    return [(row.stream, row.version, row.hash) for row in batch]


async def _ours(db: str, batches: list[list[Row]]) -> float:
    with Database(db, Access.WRITE) as database:
        writer, began_at = Writer(database), perf_counter()
        for batch in batches:
            await asyncio.gather(*(writer.write(log.append(row)) for row in batch))
        return BATCH * BATCHES / (perf_counter() - began_at)


def _sqlite(db: str, batches: list[list[Row]]) -> float:
    """With Sagwan's own settings and statements, which are quicker than `executemany`."""

    def values(columns: int) -> str:
        return "VALUES " + ",".join([f"({','.join('?' * columns)})"] * BATCH)

    commits, heads = COMMITS + values(len(Row._fields)), HEADS.format(values(3))
    commits, heads = (sql.replace("INSERT", "INSERT OR FAIL") for sql in (commits, heads))
    with closing(sqlite3.connect(db)) as connection:
        for pragma in writer_pragmas():
            connection.execute(f"PRAGMA {pragma}")
        began_at = perf_counter()
        for batch in batches:
            with connection:
                connection.execute(commits, tuple(chain(*batch)))
                connection.execute(heads, tuple(chain(*_heads(batch))))
        return BATCH * BATCHES / (perf_counter() - began_at)


def _postgres(db: str, batches: list[list[Row]]) -> float:
    """With arrays, since psycopg's `executemany` is several times slower."""

    def unnest(types: str) -> str:
        return f"SELECT * FROM unnest({', '.join(f'%b::{name}[]' for name in types.split())})"

    commits, heads = (
        COMMITS + unnest(COMMIT_TYPES),
        HEADS.format(unnest("text bigint bytea")),
    )
    with psycopg.connect(db) as connection:
        began_at = perf_counter()
        for batch in batches:
            connection.execute(commits, [list(column) for column in zip(*batch, strict=True)])
            connection.execute(heads, [list(c) for c in zip(*_heads(batch), strict=True)])
            connection.commit()
        return BATCH * BATCHES / (perf_counter() - began_at)
