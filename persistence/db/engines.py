"""All that differs between opening a SQLite file and a PostgreSQL database."""

import secrets
import sqlite3
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from enum import Enum
from pathlib import Path
from types import NoneType
from typing import Any, Self

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.pool import NullPool

from persistence.db import driver, sqlite_files
from persistence.db.locations import describe
from persistence.db.timeouts import (
    CONNECT_TIMEOUT_S,
    FROZEN_S,
    LOCK_WAIT_S,
    LONG_CALL_TIMEOUT_S,
    LONG_PAUSE_S,
    WRITE_TIMEOUT_S,
)
from persistence.errors import NoStore, StoreBusy, StoreError

READERS = 4
CACHE_KIB = 8 * 1024
WAL_LIMIT_BYTES = 16 * 2**20
SQLITE_VERSION = sqlite3.sqlite_version
OLDEST_SQLITE = (3, 32)
"""Before it a statement takes only 999 values."""

_WRITER_LOCK = 0x5A67_0001

# These change no value. Without an adapter, the driver searches for one each time, at some cost.
sqlite3.register_adapter(bytes, bytes.__bytes__)
sqlite3.register_adapter(NoneType, dict[None, None]().get)


class Access(Enum):
    READ = "read"
    WRITE = "write"
    """As the only writer."""
    SHARED = "shared"
    """As one node of a cluster."""


def is_own_file(url: URL, path: Path) -> bool:
    is_sqlite = url.get_backend_name() == "sqlite"
    return is_sqlite and sqlite_files.belongs_to(Path(str(url.database)), path)


def allow_long_calls(connection: Connection) -> None:
    """Until the transaction ends, the client waits for a statement that reads a whole table."""
    if connection.dialect.name == "postgresql":
        driver: Any = connection.connection.driver_connection
        driver.long_timeout_s = LONG_CALL_TIMEOUT_S


def allow_long_work(connection: Connection) -> None:
    """The same for the writing connection, on which the server has limits too."""
    allow_long_calls(connection)
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            "SET LOCAL statement_timeout = 0; "
            f"SET LOCAL idle_in_transaction_session_timeout = '{LONG_PAUSE_S}s'"
        )


def reading_engine(url: URL) -> Engine:
    """Each transaction sees one moment of the store, and cannot write."""
    if url.get_backend_name() == "postgresql":
        engine = _postgres(url, isolation_level="REPEATABLE READ")
        # As an option of the engine, it would be set and reset for each transaction.
        event.listen(engine.pool, "connect", lambda opened, _: opened.set_read_only(True))
        return engine
    if not Path(str(url.database)).is_file():
        raise NoStore(f"there is no store at {describe(url)}")
    return _sqlite(url, "ro", "BEGIN")


def writing_engine(
    url: URL, access: Access, cleanup: ExitStack, lock_wait_s: float = LOCK_WAIT_S
) -> Engine:
    """One connection, and a lock that the system takes back if the process is killed."""
    if url.get_backend_name() == "postgresql":
        return _postgres_writer(url, access, lock_wait_s)
    if access is Access.SHARED:
        raise StoreError("a cluster needs PostgreSQL: a SQLite file has only one writer")
    try:
        lock = FileLock(f"{url.database}.lock", timeout=lock_wait_s, thread_local=False)
        cleanup.enter_context(lock)
        sqlite_files.take_up_a_saved_copy(path := Path(str(url.database)))
        if not path.exists():
            path.touch(0o600)  # Whoever can read a store can act as its admin.
    except Timeout:
        raise _busy(url) from None
    except OSError as error:
        raise StoreError(f"cannot write to {describe(url)}: {error.strerror}") from None
    return _sqlite(url, "rwc", "BEGIN IMMEDIATE", *writer_pragmas())


def transactions_of(writer: Connection) -> Callable[[], AbstractContextManager[object]]:
    return writer.begin if writer.dialect.name == "postgresql" else _SqliteTransaction(writer)


class _SqliteTransaction:
    """Straight on the driver: SQLAlchemy's own would be a tenth of the cost of a lone command."""

    def __init__(self, writer: Connection) -> None:
        self._writer = writer
        self._driver: Any = writer.connection.driver_connection
        writer.dialect.do_begin = lambda _: None  # type: ignore[method-assign,assignment]

    def __call__(self) -> Self:
        return self

    def __enter__(self) -> None:
        driver.execute(self._writer, "BEGIN IMMEDIATE", ())

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None and self._driver.in_transaction:
                driver.execute(self._writer, "COMMIT", ())
        finally:
            if self._driver.in_transaction:
                self._driver.rollback()


def watch_files(url: URL, writer: Connection, cleanup: ExitStack) -> sqlite_files.Watch | None:
    if url.get_backend_name() != "sqlite" or sys.platform == "win32":
        return None
    sqlite: Any = writer.connection.driver_connection
    try:
        watch = sqlite_files.Watch(Path(str(url.database)), sqlite)
    except BlockingIOError:
        raise _busy(url) from None
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"cannot write to {describe(url)}: {error}") from None
    cleanup.callback(watch.close)
    return watch


def writer_pragmas() -> list[str]:
    return [
        "journal_mode = WAL",
        "synchronous = FULL",
        # On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
        "fullfsync = ON",
        # A statement of many rows may keep a journal of its own. In a file, that doubles its cost.
        "temp_store = MEMORY",
        f"cache_size = -{CACHE_KIB}",
        # A busy page is copied back once for each checkpoint, so fewer of them is less work.
        f"wal_autocheckpoint = {WAL_LIMIT_BYTES // 4096 * 3 // 4}",
        f"journal_size_limit = {WAL_LIMIT_BYTES}",
        # Erased personal text must not linger in free pages.
        "secure_delete = ON",
    ]


def unpooled(url: URL | str, connect: Callable[[], Any], **options: Any) -> Engine:
    """Its errors show no parameters, which may be secrets or a player's text."""
    return create_engine(url, creator=connect, poolclass=NullPool, hide_parameters=True, **options)


def _sqlite(url: URL, mode: str, begin: str, *pragmas: str) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            f"Sagwan needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, "
            f"and this Python is linked with {sqlite3.sqlite_version}"
        )

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{Path(str(url.database)).as_uri()}?mode={mode}",
            uri=True,
            timeout=CONNECT_TIMEOUT_S,
            # The driver's own BEGIN would leave reads and DDL outside the transaction.
            isolation_level=None,
            check_same_thread=False,
            cached_statements=512,
        )
        # A damaged byte must fail its own hash check, not the whole query.
        connection.text_factory = lambda text: text.decode("utf-8", "replace")
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    engine = unpooled(url, connect)
    # A "begin" listener would do, but any listener slows down each of the engine's statements.
    engine.dialect.do_begin = lambda connection: connection.execute(begin)  # type: ignore[method-assign,assignment]
    return engine


def _postgres(url: URL, **options: Any) -> Engine:
    try:
        from persistence.db import postgres
    except ImportError:
        raise StoreError("PostgreSQL needs the `postgres` extra of Sagwan") from None
    return unpooled(url, lambda: postgres.connect(url), **options)


def _postgres_writer(url: URL, access: Access, lock_wait_s: float) -> Engine:
    """The writing connection itself holds the lock, so it cannot lose the lock and write on.

    A second lock is this process's own. With it a new connection waits out a broken one, whose
    last commit may still be under way, also where the first lock is shared.
    """
    own_lock = secrets.randbits(63)
    engine = _postgres(url)
    from psycopg.errors import LockNotAvailable  # An optional extra.

    from persistence.db import postgres

    lock = "pg_advisory_lock_shared" if access is Access.SHARED else "pg_advisory_lock"

    @event.listens_for(engine, "connect")
    def take_lock(connection: Any, _record: object) -> None:
        try:
            postgres.require_fit_to_write(connection, url)
        except StoreError:
            connection.close()
            raise
        connection.execute(f"SET statement_timeout = '{WRITE_TIMEOUT_S}s'")
        # So that PostgreSQL frees the lock of a machine that has vanished.
        for name, value in postgres.KEEPALIVES.items():
            connection.execute(f"SET tcp_{name} = {value}")
        if connection.execute("SHOW synchronous_commit").fetchone()[0] == "off":
            connection.execute("SET synchronous_commit = on")
        connection.execute(f"SET LOCAL lock_timeout = '{lock_wait_s}s'")
        try:
            connection.execute(f"SELECT {lock}({_WRITER_LOCK}), pg_advisory_lock({own_lock})")
        except LockNotAvailable:
            connection.close()
            raise _busy(url) from None
        if access is Access.SHARED:
            connection.execute(f"SET idle_in_transaction_session_timeout = '{FROZEN_S}s'")
        connection.commit()

    @event.listens_for(engine, "handle_error")
    def leave_a_standby(context: Any) -> None:
        if driver.is_read_only(context.original_exception):
            context.is_disconnect = True

    return engine


def _busy(url: URL) -> StoreBusy:
    return StoreBusy(f"another server is using {describe(url)}; stop it, or choose another --db")
