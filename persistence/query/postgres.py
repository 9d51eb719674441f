"""On PostgreSQL, a query runs inside a function whose owner can read only projections.

`SET ROLE` would not do, because a query can undo it. Inside a `SECURITY DEFINER` function nothing
can change the role. See `persistence.projector.grants`.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg import errors
from sqlalchemy import URL

from persistence.db import postgres
from persistence.db.locations import describe
from persistence.db.timeouts import CONNECT_TIMEOUT_S
from persistence.errors import Unavailable, first_line
from persistence.query.answer import MAX_VALUE_BYTES, READ_ONLY, Found, Limits, QueryRefused
from rules.text import worded

NOT_SET_UP = worded(
    "queries are not set up: the server's role must own its database or be a member of the role "
    "sagwan_query. Then run `sagwan rebuild`"
)


BY_INDEX = (
    "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off"
)
"""Without these settings, the planner scans a whole table to join as little as 1% of it."""


class _Pairs(list[tuple[str, Any]]):
    """A JSON object whose names may repeat."""


@contextmanager
def rows_of(url: URL, sql: str, limits: Limits, *, by_index: bool = False) -> Iterator[Found]:
    try:
        db = postgres.connect(url)
    except psycopg.Error as error:
        raise Unavailable(f"cannot use {describe(url)}: {_message_of(error)}") from None
    with closing(db):  # Closing rolls back, and frees the query's locks and settings.
        try:
            db.read_only, db.long_timeout_s = True, limits.seconds + CONNECT_TIMEOUT_S
            if by_index:
                db.execute(BY_INDEX)
            texts = _run(db, sql, limits)
            names = [name for name, _ in _pairs(texts[0])] if texts else _describe(db, sql)
        except psycopg.Error as error:
            if db.closed:
                raise Unavailable(f"cannot use {describe(url)}: {_message_of(error)}") from None
            raise _refusal(error, limits) from None
    yield names, ([_flat(value) for _, value in _pairs(text)] for text in texts)


def _run(db: psycopg.Connection, sql: str, limits: Limits) -> list[str]:
    timeout_ms = max(1, round(limits.seconds * 1000))
    db.execute(f"SET statement_timeout = {timeout_ms}; SET TimeZone = 'UTC'")
    if db.execute("SELECT to_regproc('projection_query')").fetchone() == (None,):
        raise QueryRefused(NOT_SET_UP)
    call = "SELECT projection_query(%s, %s::bigint, %s::bigint, %s::bigint)"
    found = db.execute(call, (sql, limits.rows + 1, MAX_VALUE_BYTES, limits.bytes))
    return [text for (text,) in found]


def _describe(db: psycopg.Connection, sql: str) -> list[str]:
    """An answer without rows still has columns. This parses the query, and does not run it."""
    db.pgconn.prepare(b"", sql.encode())
    shape = db.pgconn.describe_prepared(b"")
    return [(shape.fname(index) or b"").decode() for index in range(shape.nfields)]


def _pairs(text: str) -> _Pairs:
    pairs: _Pairs = json.loads(text, object_pairs_hook=_Pairs)
    return pairs


def _flat(value: object) -> object:
    """Arrays and JSON come as JSON text, as they do from SQLite."""
    return json.dumps(_plain(value), ensure_ascii=False) if isinstance(value, list) else value


def _plain(value: object) -> object:
    if isinstance(value, _Pairs):
        return {name: _plain(inner) for name, inner in value}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value


def _refusal(error: psycopg.Error, limits: Limits) -> QueryRefused:
    match error:
        case errors.QueryCanceled():
            return limits.too_slow
        case errors.ProgramLimitExceeded():
            return limits.too_large
        case errors.ReadOnlySqlTransaction() | errors.InvalidCursorDefinition():
            return QueryRefused(READ_ONLY)
        case errors.InsufficientPrivilege():
            return QueryRefused(f"{_message_of(error)}; {READ_ONLY}")
        case _:
            return QueryRefused(_message_of(error))


def _message_of(error: psycopg.Error) -> str:
    return error.diag.message_primary or first_line(error)
