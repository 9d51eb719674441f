"""A store's connections, and the threads that keep their work off the event loop."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, DBAPIError, InterfaceError, OperationalError

from persistence import engines, migrate, tail
from persistence.engines import Access
from persistence.errors import StoreBusy, Unavailable
from persistence.threads import Threads

__all__ = ["Access", "Connection", "Database"]

P = ParamSpec("P")
T = TypeVar("T")

RECONNECTIONS = "reconnections"
"""In the `info` of the writing connection: how many came before it."""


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
        lock_wait_s: float = engines.LOCK_WAIT_S,
    ) -> None:
        """Open a store, and create or upgrade it unless only reading.

        `inline` runs queries on the caller's thread, which makes a simulation repeatable.
        """
        self.url = engines.parse_location(location)
        self.name = engines.describe(self.url)
        self.inline = inline
        self._outages = _Outages(self.name)
        with ExitStack() as cleanup, self._outages:
            if access is not Access.READ:
                writer = engines.writing_engine(self.url, access, cleanup, lock_wait_s)
                cleanup.callback(writer.dispose)
                self._writer = cleanup.enter_context(writer.connect())
                with self.writing() as connection:
                    migrate.upgrade(connection)
                    tail.align(connection)
            self._readers = engines.reading_engine(self.url)
            cleanup.callback(self._readers.dispose)
            with self.reading() as connection:
                migrate.require_current(connection)
            self._read_threads = cleanup.enter_context(closing(Threads(engines.READERS, "read")))
            self._write_thread = cleanup.enter_context(closing(Threads(1, "write")))
            self._cleanup = cleanup.pop_all()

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
            with self.reading() as connection:
                return query(connection, *args, **kwargs)

        return run() if self.inline else await self._read_threads.run(run)

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Returns once the transaction is on disk. Every commit waits meanwhile, so be brief."""

        def run() -> T:
            with self.writing() as connection:
                return query(connection, *args, **kwargs)

        return run() if self.inline else await self._write_thread.run(run)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._outages, self._readers.begin() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        try:
            with self._outages, self._writer.begin():
                yield self._writer
        except StoreBusy as error:  # On reconnecting, after someone else took the lock.
            raise Unavailable(str(error)) from error
        except Unavailable:
            self._writer.rollback()
            raise


class _Outages:
    """Tells a database that is down, full or unreadable from a statement that is wrong."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if not isinstance(error, DBAPIError):
            return
        down = isinstance(error, OperationalError | InterfaceError)
        if down or error.connection_invalidated or type(error) is DatabaseError:
            cause = str(error.orig).partition("\n")[0]
            raise Unavailable(f"cannot use {self._name}: {cause}") from error
