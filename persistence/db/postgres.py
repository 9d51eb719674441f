"""Connections to PostgreSQL. psycopg is an optional extra, so import this only when needed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import Any

import psycopg
from psycopg.errors import PipelineAborted, _WaitTimeout
from psycopg.pq import TransactionStatus
from sqlalchemy import URL

from persistence.db.locations import describe
from persistence.db.timeouts import CALL_TIMEOUT_S, CONNECT_TIMEOUT_S
from persistence.errors import StoreError

KEEPALIVES = {"keepalives_idle": 4, "keepalives_interval": 2, "keepalives_count": 3}
"""Either end notices in about 10 s that the other's machine has vanished."""


class Connection(psycopg.Connection[Any]):
    """A connection that times out when the server does not answer.

    TCP keepalives are not enough: a stopped server, or one that waits for its standby, still has a
    live socket.
    """

    long_timeout_s: float | None = None
    """Takes the place of the usual limit on each call, until the transaction ends."""

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        timeout = timeout or self.long_timeout_s or CALL_TIMEOUT_S
        try:
            return super().wait(gen, interval, timeout)
        except _WaitTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError(f"no answer within {timeout:g} s") from None

    def execute_ahead(
        self, rows: list[Any], sql: str, each: Iterable[Sequence[object]]
    ) -> Iterator[list[Any]]:
        with self.pipeline():
            for values in each:
                cursor = self.execute(sql, values, binary=True, prepare=True)
                yield rows
                rows = cursor.fetchall()
        yield rows

    def commit_after(self, queries: Iterable[tuple[str, Sequence[object]]]) -> None:
        """Runs them and commits in one round trip. It begins the transaction if none is open."""
        if self.pgconn.transaction_status == TransactionStatus.IDLE:
            self.autocommit = True  # Or psycopg would send BEGIN, and wait for the answer.
            queries = chain([("BEGIN", ())], queries)
        try:
            with self.pipeline() as pipeline:
                try:
                    for sql, values in chain(queries, [("COMMIT", ())]):
                        self.execute(sql, values)
                except psycopg.Error:
                    with suppress(psycopg.Error):  # The later queries fail for the same cause.
                        pipeline.sync()
                    raise
        except PipelineAborted as error:  # Leaving the pipeline can raise it on top of its cause.
            raise error.__context__ or error from None
        finally:
            if not self.closed:
                self.rollback()
                self.autocommit = False

    def commit(self) -> None:
        super().commit()
        self.long_timeout_s = None

    def rollback(self) -> None:
        self.long_timeout_s = None
        super().rollback()


def connect(url: URL) -> Connection:
    _, given = url.get_dialect()().create_connect_args(url)
    defaults: dict[str, Any] = KEEPALIVES | {
        "connect_timeout": CONNECT_TIMEOUT_S,
        "tcp_user_timeout": CALL_TIMEOUT_S * 1000,
    }
    if "," in given.get("host", ""):  # Readers and the writer must all choose the same one.
        defaults["target_session_attrs"] = "primary"
    parameters: dict[str, Any] = {**defaults, **given, "client_encoding": "utf8"}
    return Connection.connect(**parameters)


def require_fit_to_write(connection: Connection, url: URL) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    # SQL_ASCII stores UTF-8 as it comes. A store that has served in another encoding may go on.
    if encoding not in ("UTF8", "SQL_ASCII") and not _has_commits(connection):
        raise StoreError(
            f"{describe(url)} has the encoding {encoding}, which cannot hold players' text; "
            "make the database with `createdb --encoding UTF8 --template template0`"
        )
    if _shares_its_session(connection, url):
        raise StoreError(
            f"{describe(url)} is behind a pooler in transaction mode, where the store's lock "
            "would not hold; connect directly, or through a pool in session mode"
        )


def _has_commits(connection: Connection) -> bool:
    if connection.execute("SELECT to_regclass('commits')").fetchone() == (None,):
        return False
    return connection.execute("SELECT 1 FROM commits LIMIT 1").fetchone() is not None


def _shares_its_session(connection: Connection, url: URL) -> bool:
    """Detects a pooler in transaction mode, which moves clients between server sessions."""
    session = _session_of(connection)
    if session == connection.info.backend_pid:  # A pooler reports a made-up pid.
        return False
    if _session_of(connection) != session:
        return True
    with closing(connect(url)) as other:
        return _session_of(other) == session or _session_of(connection) != session


def _session_of(connection: Connection) -> int:
    (pid,) = connection.execute("SELECT pg_backend_pid()").fetchall()[0]
    connection.commit()
    return int(pid)
