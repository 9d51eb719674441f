"""A store's connections, and the threads that keep their work off the event loop."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from itertools import count
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, DBAPIError, InterfaceError, OperationalError

from persistence.apps import OPTION, chosen_app
from persistence.db import engines, features, migrate
from persistence.db import partitions as partitioning
from persistence.db.engines import Access
from persistence.db.locations import describe, parse_location
from persistence.db.readers import Readers
from persistence.db.sqlite_files import Watch
from persistence.db.threads import Threads
from persistence.db.timeouts import LOCK_WAIT_S
from persistence.errors import StoreBusy, StoreError, Unavailable, first_line
from persistence.streams import tail
from rules.features.app import App

__all__ = ["Access", "Connection", "Database"]

P = ParamSpec("P")
T = TypeVar("T")

RECONNECTIONS = "reconnections"
"""In the `info` of the writing connection: how many came before it."""

_NOT_ALLOWED = ("42501", "3F000")
"""PostgreSQL's codes for a missing privilege, and for having no schema to create in."""


class Database:
    """Queries are plain functions of a `Connection`, and each call is one transaction.

    A server awaits `read` and `write`. A tool with no event loop uses `reading` and `writing`.
    """

    def __init__(
        self,
        location: str,
        access: Access,
        *,
        inline: bool = False,
        lock_wait_s: float = LOCK_WAIT_S,
        app: App | None = None,
        partitions: int | None = None,
    ) -> None:
        """Open a store, and create or upgrade it unless only reading.

        `inline` runs queries on the caller's thread, which makes a simulation repeatable.
        `partitions` is the number that a new store gets, and that any other must have.
        """
        self.url = parse_location(location)
        self.name = describe(self.url)
        self.inline, self.app = inline, app or chosen_app()
        self.shared = access is Access.SHARED
        self._outages = _OnExit(partial(_name_an_outage, self.name))
        self._after_writing = _OnExit(self._end_writing)
        self._watch: Watch | None = None
        self._connections = count()
        with ExitStack() as cleanup, _failure_to_open(self.name), self._outages:
            if access is not Access.READ:
                writer = engines.writing_engine(self.url, access, cleanup, lock_wait_s)
                writer.update_execution_options(**{OPTION: self.app})
                self._writer = cleanup.enter_context(writer.connect())
                self._watch = engines.watch_files(self.url, self._writer, cleanup)
                self._transaction = engines.transactions_of(self._writer)
                with self._transaction():
                    features.require_all(self._writer, self.app, self.name)
                    is_new = migrate.upgrade(self._writer)
                    if partitions is not None:
                        partitioning.choose(self._writer, partitions, self.name, is_new=is_new)
            reader = engines.reading_engine(self.url)
            reader.update_execution_options(**{OPTION: self.app})
            self._readers = cleanup.enter_context(closing(Readers(reader, engines.READERS)))
            if access is not Access.READ:
                self._prepare_writer()
            with self.reading() as connection:
                migrate.require_current(connection)
                features.require_all(connection, self.app, self.name)
                self.partitions = partitioning.count(connection)
            self._read_threads = cleanup.enter_context(closing(Threads(engines.READERS, "read")))
            self._write_thread = cleanup.enter_context(closing(Threads(1, "write")))
            self._cleanup = cleanup.pop_all()

    def partition_of(self, stream: str) -> int:
        return self.app.partition_of(stream, self.partitions)

    def close(self) -> None:
        """Waits for the queries that have begun, then gives up the store's lock."""
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def run() -> T:
            with self._outages, self._begin_reading() as connection:
                return query(connection, *args, **kwargs)

        return run() if self.inline else await self._read_threads.run(run)

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Returns once the transaction is on disk. Every commit waits meanwhile, so be brief."""

        def run() -> T:  # As `writing`, whose generator would slow a lone commit by 2%.
            with self._after_writing, self._outages, self._begin_writing():
                return query(self._writer, *args, **kwargs)

        return run() if self.inline else await self._write_thread.run(run)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._outages, self._begin_reading() as connection:
            engines.allow_long_calls(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._after_writing, self._outages, self._begin_writing():
            yield self._writer

    def _begin_reading(self) -> AbstractContextManager[Connection]:
        self._require_own_files()
        return self._readers.begin()

    def _begin_writing(self) -> AbstractContextManager[object]:
        """Reconnects if need be."""
        self._require_own_files()
        try:
            is_prepared = RECONNECTIONS in self._writer.info
        except StoreBusy as error:
            held = "is still locked, by this server's last connection or by another server"
            raise Unavailable(f"{self.name} {held}") from error
        except StoreError as error:
            raise Unavailable(f"cannot reconnect: {error}") from error
        if not is_prepared:
            self._prepare_writer()
        return self._transaction()

    def _end_writing(self, error: BaseException | None) -> None:
        try:
            if isinstance(error, Unavailable):
                self._writer.rollback()
        finally:
            if self._watch is not None:
                self._watch.check()
                self._require_own_files()

    def _prepare_writer(self) -> None:
        """The address may lead to another server by now, as after a failover or a restore."""
        with self._transaction():
            tail.align(self._writer)
        self._readers.close()
        self._writer.info[RECONNECTIONS] = next(self._connections)

    def _require_own_files(self) -> None:
        if self._watch is not None and self._watch.problem is not None:
            raise Unavailable(self._watch.problem)


@contextmanager
def _failure_to_open(name: str) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        cause = first_line(error)
        if getattr(error.orig, "sqlstate", None) in _NOT_ALLOWED:
            cause += (
                "; the role must own the database, and be allowed to create tables in its schema"
            )
        raise StoreError(f"cannot open {name}: {cause}") from error


def _name_an_outage(store: str, error: BaseException | None) -> None:
    """Tells a database that is down, full or unreadable from a statement that is wrong."""
    if not isinstance(error, DBAPIError):
        return
    down = isinstance(error, OperationalError | InterfaceError)
    if down or error.connection_invalidated or type(error) is DatabaseError:
        raise Unavailable(f"cannot use {store}: {first_line(error)}") from error


class _OnExit:
    """Calls a function at the end of each `with` block, with the block's error if it had one."""

    def __init__(self, call: Callable[[BaseException | None], None]) -> None:
        self._call = call

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._call(error)
