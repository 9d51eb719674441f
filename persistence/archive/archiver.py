"""Archives all that has ended and is old enough, a bounded step at a time."""

import heapq
from collections.abc import Callable
from itertools import islice
from operator import itemgetter

from msgspec import Struct, field
from prometheus_client import Counter
from sqlalchemy import bindparam, func, select

from persistence.archive import changing, finding, index, opening, outside, space
from persistence.archive.endings import Horizon
from persistence.archive.index import Archive
from persistence.archive.making import Maker
from persistence.db.bulk import all_rows
from persistence.db.database import Connection, Database
from persistence.db.schema import archives, commits
from persistence.errors import Damaged, StoreError, Unavailable, Withheld
from persistence.nodes import formats
from persistence.projector import ledger
from persistence.streams import log, tail
from persistence.streams.tail import Position

COMMITS_PER_STEP = 100_000
WINDOWS_PER_STEP = 100
MOVES_PER_STEP = 200
ROWS_PER_DELETE = 128
"""The game's commits wait behind one such write."""

_ARCHIVED = Counter("sagwan_archived_commits", "Commits that were put into archives")
_BYTES = Counter("sagwan_archived_bytes", "The size of the archives that were made")

_COVERED = (
    select(commits.c.txid, commits.c.id)
    .where(commits.c.stream == bindparam("stream"))
    .where(commits.c.version.between(bindparam("first"), bindparam("last")))
    .order_by(commits.c.version)
)

Places = list[tuple[int, int]]


class Step(Struct):
    """What one step did."""

    passed: Position
    """Nothing up to here waits only to grow older, so a later run can begin here."""
    next: Position | None = None
    """Where the next step of this run begins. None after the last."""
    archives: int = 0
    commits: int = 0
    bytes: int = 0
    moved: int = 0
    """Archives that went from the database to the folder or bucket."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each of these streams was left as it is."""
    stopped: str | None = None
    """Why the run cannot go on for now."""


class Archiver:
    """Any number may run on a store without harm."""

    def __init__(
        self,
        database: Database,
        now_ms: Callable[[], int],
        older_than_ms: int,
        location: str | None = None,
        owns: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self.older_than_ms = older_than_ms
        self._database, self._now_ms = database, now_ms
        self._location, self._owns = location, owns
        self._maker = Maker(database, location)
        self._passed_over: dict[int, str] = {}
        """For each partition, one stream that it has left to another node."""

    def has_gained_streams(self) -> bool:
        """Whether it now owns any that it passed over, as after a failover. It says so once."""
        if has_gained := any(map(self._owns, self._passed_over.values())):
            self._passed_over.clear()
        return has_gained

    async def step(self, after: Position = tail.START) -> Step:
        step, leaving = Step(passed=after), dict[tuple[str, int], Places]()
        try:
            await self._pack(step, leaving)
            await self._delete(leaving)
            if step.next is None and await self._move_out(step):
                step.next = step.passed
            if step.next is None:
                await space.reclaim(self._database)
        except (Unavailable, Withheld) as error:
            step.passed, step.next, step.stopped = after, None, str(error)
        return step

    async def _pack(self, step: Step, leaving: dict[tuple[str, int], Places]) -> None:
        """Fills `leaving` with the rows that may go, by their archive's stream and last version."""
        now, position = self._now_ms(), step.passed
        cutoff = now - self.older_than_ms if self.older_than_ms else log.NO_END
        horizon = Horizon(cutoff, await self._database.read(_projected))
        has_young, seen = False, set[str]()
        for _ in range(WINDOWS_PER_STEP):
            window = await self._database.read(finding.window, position, horizon, now)
            for stream in window.streams:
                if not self._owns(stream):
                    self._passed_over[self._database.partition_of(stream)] = stream
                elif stream not in seen:
                    seen.add(stream)
                    await self._pack_stream(stream, horizon, step, leaving)
                    if _is_enough(leaving):
                        step.next = position
                        return
            position, has_young = window.end, has_young or window.has_young
            if not has_young:
                step.passed = position
            if window.is_last:
                return
        step.next = position

    async def _pack_stream(
        self,
        stream: str,
        horizon: Horizon | None,
        step: Step,
        leaving: dict[tuple[str, int], Places],
    ) -> None:
        async def read_back(archive: Archive) -> None:
            if (key := (stream, archive.last_version)) not in leaving:
                leaving[key] = await self._database.read(_read_back, archive)

        try:
            for archive in await self._database.read(_unfinished, stream):
                await read_back(archive)
            while made := await self._maker.next_of(stream, horizon):
                step.archives += 1
                step.commits += made.archive.commits
                step.bytes += made.archive.size
                _ARCHIVED.inc(made.archive.commits)
                _BYTES.inc(made.archive.size)
                await read_back(made.archive)
                if made.companion is not None:
                    await self._pack_stream(made.companion, None, step, leaving)
                if horizon is not None and _is_enough(leaving):
                    return
        except (Unavailable, Withheld):
            raise
        except StoreError as error:
            step.skipped[stream] = str(error)

    async def _delete(self, leaving: dict[tuple[str, int], Places]) -> None:
        """In the order of their ids, since matches that were played together share pages.

        Each stream so loses its oldest rows first.
        """
        places = heapq.merge(*leaving.values(), key=itemgetter(1))
        while some := list(islice(places, ROWS_PER_DELETE)):
            await self._database.write(changing.delete_rows, some)

    async def _move_out(self, step: Step) -> bool:
        """Moves archives from the database to the location. Returns whether more may wait."""
        after = 0
        while self._location and (some := await self._database.read(_inside, after)):
            for archive in (each for each in some if self._owns(each.stream)):
                try:
                    blob = await self._database.read(opening.blob_of, archive)
                except Damaged as damage:
                    step.skipped[archive.stream] = str(damage)
                    continue
                await self._maker.aside(outside.put, self._location, archive, blob)
                await self._database.write(changing.move, archive, self._location)
                step.moved += 1
            if step.moved >= MOVES_PER_STEP:
                return True
            after = some[-1].last_id
        return False


def _is_enough(leaving: dict[tuple[str, int], Places]) -> bool:
    return sum(map(len, leaving.values())) >= COMMITS_PER_STEP


def _projected(connection: Connection) -> Position:
    """How far archiving may go. Raises `Unavailable` or `Withheld` if it must wait."""
    formats.require(connection, formats.ARCHIVES)
    progress = ledger.read_progress(connection) if ledger.is_begun(connection) else None
    if progress is None or progress.rebuilt_to is not None:
        raise Unavailable("the projections are being rebuilt")
    return progress.position


def _unfinished(connection: Connection, stream: str) -> list[Archive]:
    """The archives whose rows have not all been deleted, as after a kill."""
    first = connection.scalar(select(func.min(commits.c.version)).filter_by(stream=stream))
    return index.of_stream(connection, stream, first - 1) if isinstance(first, int) else []


def _read_back(connection: Connection, archive: Archive) -> Places:
    """The rows that may go, once the blob has come back whole from where it is kept."""
    opening.blob_of(connection, archive)
    span = {"first": archive.first_version, "last": archive.last_version}
    return list(all_rows(connection, _COVERED, stream=archive.stream, **span))


def _inside(connection: Connection, after: int) -> list[Archive]:
    query = index.ALL.where(archives.c.location.is_(None), archives.c.last_id > after)
    return index.found(connection, query.order_by(archives.c.last_id).limit(MOVES_PER_STEP))
