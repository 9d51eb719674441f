"""Gives back the space that archived rows leave in PostgreSQL's indexes.

Autovacuum frees only the index pages that are empty. Two indexes of `commits` are in the order of
time, and the commits of heroes, which stay, keep a few entries on nearly every page of them.
"""

import asyncio
from contextlib import closing, suppress
from typing import Any

from sqlalchemy import text

from persistence.archive import order
from persistence.db import settings
from persistence.db.database import Connection, Database
from persistence.db.timeouts import CONNECT_TIMEOUT_S, LONG_CALL_TIMEOUT_S
from persistence.errors import Unavailable, first_line

LEAST_BYTES = 2**18
"""A smaller index is left alone."""

_INDEXES = ("commits_pkey", "commits_by_command_id")
_SETTING = "reindexed"
"""The first index's size after the last rebuild, and the id of the last archived commit then."""
_LOCK = 0x5A67_0021
_SIZE = f"SELECT pg_relation_size('{_INDEXES[0]}')"
# What an interrupted rebuild has left behind.
_LEFTOVERS = """
    SELECT indexrelid::regclass::text FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
    WHERE indrelid = 'commits'::regclass AND NOT indisvalid AND relname ~ '_cc(new|old)[0-9]*$'
"""


async def reclaim(database: Database) -> None:
    """Rebuilds those two whenever they have doubled, so the work is constant for each commit.

    Appends go on meanwhile. If another node is at it, this returns at once.
    """
    if database.url.get_backend_name() != "postgresql":
        return
    if (archived := await database.read(_due)) is None:
        return
    import psycopg  # An optional extra.

    from persistence.db import postgres

    try:
        with closing(await asyncio.to_thread(postgres.connect, database.url)) as connection:
            connection.autocommit, connection.long_timeout_s = True, LONG_CALL_TIMEOUT_S
            work = asyncio.ensure_future(asyncio.to_thread(_rebuild, connection))
            try:
                size = await asyncio.shield(work)
            except asyncio.CancelledError:
                with suppress(psycopg.Error):
                    while not work.done():  # A cancel that falls between two statements is lost.
                        await asyncio.to_thread(connection.cancel_safe, timeout=CONNECT_TIMEOUT_S)
                        await asyncio.wait([work], timeout=0.1)
                    work.result()
                raise
    except psycopg.Error as error:
        raise Unavailable(
            f"cannot rebuild the indexes of `commits`: {first_line(error)}"
        ) from error
    if size is not None:
        await database.write(settings.put, _SETTING, f"{size} {archived}")


def _due(connection: Connection) -> int | None:
    """The id of the last archived commit, if a rebuild is due."""
    size_then, archived_then = map(int, (settings.get(connection, _SETTING) or "0 0").split())
    _, archived = order.newest(connection) or (0, 0)
    size = connection.execute(text(_SIZE)).scalar_one()
    return (
        archived if archived != archived_then and size >= max(2 * size_then, LEAST_BYTES) else None
    )


def _rebuild(connection: Any) -> int | None:
    if not connection.execute(f"SELECT pg_try_advisory_lock({_LOCK})").fetchone()[0]:
        return None
    connection.execute("SET statement_timeout = 0")
    for (name,) in connection.execute(_LEFTOVERS).fetchall():
        connection.execute(f"DROP INDEX CONCURRENTLY {name}")
    for name in _INDEXES:
        connection.execute(f"REINDEX INDEX CONCURRENTLY {name}")
    return int(connection.execute(_SIZE).fetchone()[0])
