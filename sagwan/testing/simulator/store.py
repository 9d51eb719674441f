"""A real SQLite store, as each process reaches it: slowly, unreliably, and not after its death."""

import asyncio
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from ops.serving.loops import run_virtually
from persistence.db.database import RECONNECTIONS, Access, Database
from persistence.errors import Unavailable
from persistence.projector.running import catch_up
from rules.features.app import App
from sagwan.testing.simulator.processes import outside
from sagwan.testing.simulator.weather import Weather

T = TypeVar("T")
Query = Callable[..., T]
Added = list[tuple[Any, ...]]
"""Rows of `_NEW_COMMITS`."""

_NEW_COMMITS = (
    "SELECT id, stream, version, at, caller, command_id FROM commits WHERE id > ? ORDER BY id"
)


@contextmanager
def scratch_disk(app: App) -> Iterator["Disk"]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Database(f"{folder}/simulated.db", Access.WRITE, inline=True, app=app) as database,
    ):
        yield Disk(database)


class Disk:
    """Knows at every moment what is durable, without asking the code under test."""

    def __init__(self, database: Database) -> None:
        self.database = database
        run_virtually(catch_up(database))
        with database.writing() as connection:
            sqlite: Any = connection.connection.driver_connection
            self._sqlite, self._info = sqlite, connection.info
        self._sqlite.execute("PRAGMA synchronous = OFF")  # Processes die here, but not the power.
        self.log: Added = []
        """Every commit that was added, also those that have since been archived."""
        self._logs: dict[sqlite3.Connection, Added] = {}
        self._empty = self.copy()
        self.wipe()

    def wipe(self) -> None:
        """Seeds take turns on one open store, which spares each the compiling of its SQL."""
        self._info[RECONNECTIONS], self.went_back = 0, 0
        self.parents: dict[tuple[str, int, int], int | None] = {}
        """The time of the commit before each, by stream, version and time."""
        self._logs.clear()
        self._load(self._empty, [])

    def copy(self) -> sqlite3.Connection:
        self._sqlite.backup(copy := sqlite3.connect(":memory:"))
        self._logs[copy] = list(self.log)
        return copy

    def go_back_to(self, copy: sqlite3.Connection) -> None:
        """As when a standby that lacks the last commits is promoted."""
        self.went_back += 1
        self._load(copy, self._logs[copy])
        self.reconnect()

    def reconnect(self) -> None:
        self._info[RECONNECTIONS] += 1

    def _load(self, copy: sqlite3.Connection, log: Added) -> None:
        copy.backup(self._sqlite)
        self.database._watch = None  # It would take that for an overwritten file.
        self.heads, self._times, self._last_id = dict[str, int](), dict[str, int](), 0
        self.commands: dict[tuple[str, str], list[tuple[str, int]]] = {}
        """Where each (caller, command id) took effect."""
        self.log = []
        self._note(log)
        self._note_new_commits()

    def surely_durable(self) -> dict[str, int]:
        return dict(self.heads)

    def count_archived(self) -> int:
        return len(self.log) - int(
            self._sqlite.execute("SELECT count(*) FROM commits").fetchone()[0]
        )

    def owner_of(self, stream: str) -> object:
        lease = "SELECT node FROM leases WHERE partition = ?"
        return self._sqlite.execute(lease, (self.database.partition_of(stream),)).fetchone()[0]

    def transact(self, query: Query[T]) -> tuple[T, Added]:
        """The query's result, and the commits that it added."""
        with self.database.writing() as connection:
            result = query(connection)
        return result, self._note_new_commits()

    def _note_new_commits(self) -> Added:
        added: Added = self._sqlite.execute(_NEW_COMMITS, (self._last_id,)).fetchall()
        self._note(added)
        return added

    def _note(self, added: Added) -> None:
        self.log += added
        for self._last_id, stream, version, at, caller, command_id in added:
            self.parents[stream, version, at] = self._times.get(stream)
            self.heads[stream], self._times[stream] = version, at
            if command_id is not None:
                self.commands.setdefault((caller, command_id), []).append((stream, version))


class FaultyDatabase:
    """Stands in for `Database`. Like the real one, it has one write under way at a time."""

    inline, shared = True, False

    def __init__(self, disk: Disk, weather: Weather, on_commits: Callable[[Added], None]) -> None:
        self._disk, self._weather, self._on_commits = disk, weather, on_commits
        self._loop = asyncio.get_running_loop()
        self.name, self.url, self.app = disk.database.name, disk.database.url, disk.database.app
        self.partitions, self.partition_of = disk.database.partitions, disk.database.partition_of
        self.busy_until = self._hangs_until = 0.0
        self.reachable = True

    @property
    def hangs(self) -> bool:
        return self._loop.time() < self._hangs_until

    def hang(self, for_s: float) -> None:
        """Nothing fails, and nothing is answered."""
        self._hangs_until = self._loop.time() + for_s
        self.busy_until = max(self.busy_until, self._hangs_until)

    async def read(self, query: Query[T], *arguments: object, **options: object) -> T:
        hangs_s = self._hangs_until - self._loop.time()
        await asyncio.sleep(max(hangs_s, self._weather.delay_s("slow read")))
        if not self.reachable or self._weather.strikes("failed read"):
            raise Unavailable("a read failed")
        with self._disk.database.reading() as connection:
            result = query(connection, *arguments, **options)
        await asyncio.sleep(self._weather.delay_s("slow read"))  # By when the result may be old.
        return result

    async def write(self, query: Query[T], *arguments: object, **options: object) -> T:
        weather, now = self._weather, self._loop.time()
        begins_in_s = max(0, self.busy_until - now)
        takes_s = begins_in_s + weather.delay_s("slow commit")
        self.busy_until = now + takes_s
        if not self.reachable or weather.strikes("failed commit"):
            await asyncio.sleep(takes_s)
            raise Unavailable("a commit failed")
        is_late = weather.strikes("commit after its failure")
        if is_late:
            self.busy_until += weather.rng.uniform(0.01, 1)
        done: asyncio.Future[tuple[T, Exception | None]] = self._loop.create_future()
        bound = partial(_call, query, arguments, options)
        outside(self.busy_until - now, self._commit, bound, done, self._disk.went_back)
        if is_late:
            await asyncio.sleep(takes_s)
            raise Unavailable("the connection broke, and the commit goes on")
        result, error = await done
        await asyncio.sleep(weather.delay_s())
        if weather.strikes("commit reported as failed"):
            raise Unavailable("the connection broke after the commit")
        if error is not None:
            raise error
        return result

    def _commit(self, query: Query[Any], done: asyncio.Future[Any], went_back: int) -> None:
        outcome: tuple[object, Exception | None]
        try:
            if went_back != self._disk.went_back:
                raise Unavailable("the server that it was sent to has gone")
            result, added = self._disk.transact(query)
        except Exception as error:
            outcome = None, error
        else:
            outcome = result, None
            self._on_commits(added)
        if not done.cancelled():
            done.set_result(outcome)


def _call(query: Query[T], arguments: Any, options: Any, connection: object) -> T:
    return query(connection, *arguments, **options)
