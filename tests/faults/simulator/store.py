"""A real SQLite store, as each process reaches it: slowly, unreliably, and not after its death."""

import asyncio
import sqlite3
import tempfile
from contextlib import contextmanager
from functools import partial

from persistence.db.database import RECONNECTIONS, Access, Database
from persistence.errors import Unavailable
from persistence.projector.running import catch_up
from tests.faults.simulator.processes import outside
from tests.support.builtin import partition_of

_NEW_COMMITS = (
    "SELECT id, stream, version, at, caller, command_id FROM commits WHERE id > ? ORDER BY id"
)


@contextmanager
def scratch_disk():
    with (
        tempfile.TemporaryDirectory() as folder,
        Database(f"{folder}/simulated.db", Access.WRITE, inline=True) as database,
    ):
        yield Disk(database)


class Disk:
    """Knows at every moment what is durable, without asking the code under test."""

    def __init__(self, database):
        self.database = database
        asyncio.run(catch_up(database))
        with database.writing() as connection:
            self._sqlite, self._info = connection.connection.driver_connection, connection.info
        self._sqlite.execute("PRAGMA synchronous = OFF")  # Processes die here, but not the power.
        self._empty = self.copy()

    def wipe(self):
        """Seeds take turns on one open store, which spares each the compiling of its SQL."""
        self._info[RECONNECTIONS], self.went_back, self.parents = 0, 0, {}
        """`parents` has the time of the commit before each, by stream, version and time."""
        self._load(self._empty)

    def copy(self):
        self._sqlite.backup(copy := sqlite3.connect(":memory:"))
        return copy

    def go_back_to(self, copy):
        """As when a standby that lacks the last commits is promoted."""
        self.went_back += 1
        self._load(copy)
        self.reconnect()

    def reconnect(self):
        self._info[RECONNECTIONS] += 1

    def _load(self, copy):
        copy.backup(self._sqlite)
        self.database._watch = None  # It would take that for an overwritten file.
        self.heads, self._times, self._last_id = {}, {}, 0
        self.commands = {}
        """Where each (caller, command id) took effect."""
        self._note_new_commits()

    def surely_durable(self):
        return dict(self.heads)

    def owner_of(self, stream):
        lease = "SELECT node FROM leases WHERE partition = ?"
        return self._sqlite.execute(lease, (partition_of(stream),)).fetchone()[0]

    def transact(self, query):
        """The query's result, and the commits that it added."""
        with self.database.writing() as connection:
            result = query(connection)
        return result, self._note_new_commits()

    def _note_new_commits(self):
        added = self._sqlite.execute(_NEW_COMMITS, (self._last_id,)).fetchall()
        for self._last_id, stream, version, at, caller, command_id in added:
            self.parents[stream, version, at] = self._times.get(stream)
            self.heads[stream], self._times[stream] = version, at
            if command_id is not None:
                self.commands.setdefault((caller, command_id), []).append((stream, version))
        return added


class FaultyDatabase:
    """Stands in for `Database`. Like the real one, it has one write under way at a time."""

    inline = True

    def __init__(self, disk, weather, on_commits):
        self._disk, self._weather, self._on_commits = disk, weather, on_commits
        self._loop = asyncio.get_running_loop()
        self.name, self.url = disk.database.name, disk.database.url
        self.busy_until = self._hangs_until = 0.0
        self.reachable = True

    @property
    def hangs(self):
        return self._loop.time() < self._hangs_until

    def hang(self, for_s):
        """Nothing fails, and nothing is answered."""
        self._hangs_until = self._loop.time() + for_s
        self.busy_until = max(self.busy_until, self._hangs_until)

    async def read(self, query, *arguments, **options):
        hangs_s = self._hangs_until - self._loop.time()
        await asyncio.sleep(max(hangs_s, self._weather.delay_s("slow read")))
        if not self.reachable or self._weather.strikes("failed read"):
            raise Unavailable("a read failed")
        with self._disk.database.reading() as connection:
            result = query(connection, *arguments, **options)
        await asyncio.sleep(self._weather.delay_s("slow read"))  # By when the result may be old.
        return result

    async def write(self, query, *arguments, **options):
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
        done = self._loop.create_future()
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

    def _commit(self, query, done, went_back):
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


def _call(query, arguments, options, connection):
    return query(connection, *arguments, **options)
