"""A store's reading connections, kept open between transactions.

SQLAlchemy's pool makes a new `Connection` for each use, which costs more than a short query.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError


class Readers:
    """Any thread may use it. It opens as many connections as are needed at once."""

    def __init__(self, engine: Engine, keep: int) -> None:
        self._engine, self._keep = engine, keep
        self._idle = deque[Connection]()

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        idle = self._idle
        connection = self._take_from(idle) or self._engine.connect()
        try:
            with connection.begin():
                yield connection
        except DBAPIError:
            self.close()  # After a restart of the database, each would fail a query of its own.
            raise
        finally:
            idle.append(connection)
            _close_down_to(self._keep if idle is self._idle else 0, idle)

    def close(self) -> None:
        """Those in use are closed when their transactions end. A later one connects anew."""
        idle, self._idle = self._idle, deque()
        _close_down_to(0, idle)

    def _take_from(self, idle: deque[Connection]) -> Connection | None:
        """One that its last user closed, gave options or went on using is not handed out again."""
        try:
            connection = idle.popleft()  # In turn, so that no proxy drops one for being idle.
        except IndexError:
            return None
        has_options = connection.get_execution_options() is not self._engine.get_execution_options()
        if has_options or connection.closed or connection.in_transaction():
            connection.close()
            return None
        return connection


def _close_down_to(count: int, idle: deque[Connection]) -> None:
    while len(idle) > count:
        with suppress(IndexError):  # Another thread took it first.
            idle.pop().close()
