"""Counts the CPU that projecting takes, on the event loop and in the database's threads."""

import types
from collections.abc import Callable, Coroutine, Generator
from time import thread_time
from typing import Any, Concatenate, ParamSpec, TypeVar

from prometheus_client import Counter

from persistence.db.database import Connection, Database

P = ParamSpec("P")
T = TypeVar("T")

_CPU = Counter("sagwan_projection_cpu_seconds", "CPU time that this process spent on projecting")


@types.coroutine
def metered(work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
    """Awaits the work. Only its own steps count, and not what the loop does between them."""
    error: BaseException | None = None
    while True:
        try:
            awaited = _timed(work.send, None) if error is None else _timed(work.throw, error)
        except StopIteration as end:
            result: T = end.value
            return result
        try:
            error = yield awaited
        except BaseException as thrown:
            error = thrown


class MeteredDatabase:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: Any) -> T:
        return await self._database.read(self._job(query), *args)

    async def write(self, query: Callable[Concatenate[Connection, P], T], *args: Any) -> T:
        return await self._database.write(self._job(query), *args)

    def _job(self, query: Callable[..., T]) -> Callable[..., T]:
        """An inline query is part of a step, and so is counted already."""
        return query if self._database.inline else lambda *args: _timed(query, *args)


def _timed(call: Callable[..., T], *args: object) -> T:
    began_at = thread_time()
    try:
        return call(*args)
    finally:
        _CPU.inc(thread_time() - began_at)
