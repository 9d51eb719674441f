"""Follows the log, and folds afresh the streams that need it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
import structlog
from prometheus_client import Counter

from persistence.db.changes import Change
from persistence.db.database import Connection, Database
from persistence.errors import Damaged, TooNew
from persistence.projector import backlog, ledger, scan, shares
from persistence.projector.catalog import Catalog
from persistence.projector.folding import Folding
from persistence.projector.ledger import Link, Problem, Progress
from persistence.projector.meter import MeteredDatabase
from persistence.projector.pace import Pace
from persistence.projector.recent import Recent, Written
from persistence.streams import tail
from persistence.streams.log import NO_END
from persistence.streams.rows import Row
from persistence.streams.tail import Position

PAGE = 1000
PAGES_PER_ROUND = 16
ROWS_PER_WRITE = 256
"""Rows in one write, which the game's commits wait behind. One stream's rows are never split."""
REFOLDS_PER_ROUND = 16

Versions = dict[str, int]
"""By stream."""

logger = structlog.get_logger()

_FAILURES = Counter(
    "sagwan_projection_failures", "Times that a stream was left out of projections", ["cause"]
)
_FOLDED = Counter("sagwan_projected_commits", "Commits that this process projected", ["source"])
_FROM_MEMORY, _FROM_LOG = _FOLDED.labels("memory"), _FOLDED.labels("log")


def count_failures_from_zero(catalog: Catalog) -> None:
    """An alert on a rise would miss a series that begins with its first failure."""
    for cause in (ledger.DAMAGE, ledger.QUARANTINE, *(entry.name for entry in catalog.entries)):
        _FAILURES.labels(cause)


class Goal(NamedTuple):
    """The last commit of the log when a round began."""

    position: Position
    hash: bytes | None

    @classmethod
    def now(cls, connection: Connection) -> "Goal":
        end = tail.newest(connection, settled=True)
        return cls(end, ledger.hash_at(connection, end))


class Projector:
    """Projects the whole log. Any number may run without harm, but all except one waste work."""

    def __init__(self, database: Database, catalog: Catalog, recent: Recent | None = None) -> None:
        self._database = MeteredDatabase(database)
        self._catalog, self._recent = catalog, recent or Recent()
        self._early: list[Written] = []
        """Commits in memory that came after a gap. They wait one round, for the log to fill it.
        Without them there would be a new gap, and a busy stream would never be back in memory."""
        self._pace = Pace(shared=not database.inline)
        self._progress = Progress(-1, 0, 0, "", None, 0, 0)
        self._unfinished: Folding | None = None
        """The stream that a rebuild is in the middle of."""
        self._written: dict[str, Folding] = {}
        """The streams of the last round, which spares reading and decoding their cursors."""
        self._goal = Goal(tail.START, None)
        self.superseded = False
        """Whether the last round found another release's projections installed."""
        count_failures_from_zero(catalog)

    async def has_done(self, goal: Position) -> bool:
        """Whether it could stop now, and leave nothing up to the goal undone."""
        return await self._database.read(ledger.has_reached, goal)

    async def round(self) -> bool:
        """Do a bounded amount of each kind of work. Returns whether more is waiting.

        Raises `ledger.Overtaken` if someone else has written meanwhile, or the store went back.
        """
        try:
            progress, waiting, self._goal, due = await self._database.read(self._look)
            self.superseded = progress.edition != self._catalog.edition
            if self.superseded:
                return False
            if progress != self._progress and await self._take_over(progress):
                return True
            await self._write_recent(due)  # `_follow` then skips these commits in the log.
            behind = await self._follow(self._goal.position)
            await self._write([await self._refold(stream) for stream in waiting])
            if progress.rebuilt_to is not None:
                await self._rebuild_some(progress.rebuilt_to)
        except BaseException:  # What is in memory may now be ahead of the tables.
            self._forget()
            raise
        return behind or bool(waiting) or progress.rebuilt_to is not None

    def _look(self, connection: Connection) -> tuple[Progress, list[str], Goal, Versions | None]:
        """Last comes what is due up to the goal. None if nothing is, or more than memory holds."""
        progress, goal, due = ledger.read_progress(connection), Goal.now(connection), None
        if (start := progress.position) < goal.position and (size := self._recent.size):
            found, end = backlog.streams_between(connection, start, goal.position, size + PAGE)
            due = found if end == goal.position else None
        return progress, ledger.waiting(connection, REFOLDS_PER_ROUND), goal, due

    async def _write_recent(self, due: Versions | None) -> None:
        """If memory holds all that is due, as it usually does, the same write reaches the goal."""
        foldings = await self._fold_recent()
        is_all = due is not None and all(
            (folding := foldings.get(stream)) and (folding.idle or folding.head.version >= version)
            for stream, version in due.items()
        )
        moved = [folding for folding in foldings.values() if folding.moved]
        await self._write(moved, **(self._goal.position._asdict() if is_all else {}))

    async def _take_over(self, progress: Progress) -> bool:
        """After somebody else has written. Returns whether the round must begin again."""
        if await self._database.read(shares.exist):
            await self._database.write(shares.merge)
            return True
        self._progress = progress
        self._forget()
        return await self._queue_too_new()

    def _forget(self) -> None:
        self._unfinished, self._written = None, {}

    async def _queue_too_new(self) -> bool:
        """An older release may have left such streams after this one was installed."""
        if streams := list(filter(self._owns, await self._database.read(ledger.too_new))):
            await self._advance([ledger.enqueue(stream, "asked") for stream in streams], [])
        return bool(streams)

    async def _fold_recent(self) -> dict[str, Folding]:
        """Folds this process's own commits from memory."""
        new, count = self._recent.take(), 0
        recent, self._early = self._early + new, []
        streams = {row.stream: None for _, row, _ in recent}
        foldings = await self._load(list(filter(self._owns, streams)))
        self._written = {}
        async for some in self._pace.slices(recent):
            for previous, row, events in some:
                folding = foldings.get(row.stream)
                if folding and previous == folding.head.hash and not folding.idle:
                    folding.fold(row, events)
                    count += 1
        _FROM_MEMORY.inc(count)
        if count < len(recent):
            heads = {name: one.head.version for name, one in foldings.items() if not one.idle}
            self._early = [it for it in new if it[1].version > heads.get(it[1].stream, NO_END)]
        return foldings

    async def _take(self, rows: list[Row], foldings: dict[str, Folding]) -> set[str]:
        """Folds commits from the log. Returns the streams that must be folded afresh."""
        doubtful = set()
        async for some in self._pace.slices(rows):
            for row in some:
                folding = foldings[row.stream]
                if row.version <= folding.head.version or folding.idle:
                    continue
                try:
                    folding.take(row)
                except (Damaged, TooNew):
                    doubtful.add(row.stream)
        _FROM_LOG.inc(len(rows))
        return doubtful

    async def _follow(self, goal: Position) -> bool:
        """Fold several pages before writing, so that a busy row is written once."""
        if (position := self._progress.position) >= goal:
            return False
        foldings: dict[str, Folding] = {}
        doubtful: set[str] = set()
        for _ in range(PAGES_PER_ROUND):
            page = await self._database.read(ledger.unfolded, position, goal, PAGE)
            foldings |= await self._load({row.stream for _, row in page} - foldings.keys())
            doubtful |= await self._take([row for _, row in page], foldings)
            if (position := page[-1][0] if len(page) == PAGE else goal) == goal:
                break
        queued = [ledger.enqueue(stream, "doubtful") for stream in doubtful]
        await self._write(foldings.values(), queued, txid=position.txid, id=position.id)
        return position != goal or bool(doubtful)

    async def _load(self, streams: Collection[str]) -> dict[str, Folding]:
        """Resumes each stream from its cursor, or starts over if that is missing or damaged."""
        foldings = {name: self._written.pop(name) for name in streams if name in self._written}
        if not (streams := [name for name in streams if name not in foldings]):
            return foldings
        found = {one.stream: one for one in await self._database.read(ledger.cursors_of, streams)}
        async for some in self._pace.slices(streams):
            for stream in some:
                with suppress(KeyError, msgspec.DecodeError):
                    foldings[stream] = Folding.resumed(self._catalog, found[stream])
                if stream not in foldings:
                    foldings[stream] = Folding(self._catalog, stream, new=stream not in found)
        return foldings

    async def _refold(self, stream: str) -> Folding:
        """Folds a whole stream from the log. It is slow, but decides whether there is damage."""
        return await self._database.read(Folding.of_log, self._catalog, stream)

    async def _rebuild_some(self, done: str) -> None:
        """Rebuilds the next page of streams.

        A stream is written in the same round that read its last commit, so that no commit which
        `_follow` has passed is missed.
        """
        begun = self._unfinished
        within = (begun.stream, begun.head.version) if begun else None
        page = await self._database.read(self._scan, done, within)
        _FROM_LOG.inc(len(page.rows))
        foldings, doubtful = {begun.stream: begun} if begun else {}, set()
        async for some in self._pace.slices(page.rows):
            for row in some:
                if row.stream not in foldings:
                    foldings[row.stream] = Folding(self._catalog, row.stream)
                try:
                    foldings[row.stream].take(row)
                except (Damaged, TooNew):
                    doubtful.add(row.stream)

        ended = list(dict.fromkeys([*foldings, *filter(self._rebuilds, page.ended)]))
        last = page.rows[-1].stream if len(page.rows) == PAGE else None
        self._unfinished = foldings[last] if last and last not in doubtful else None
        finished = []
        for stream in ended:
            folding, head = foldings.get(stream), page.ended.get(stream)
            if folding is not None and folding is self._unfinished:
                continue
            sound = folding and head and stream not in doubtful and folding.head[:2] == head[:2]
            finished.append(folding if folding and sound else await self._refold(stream))

        rebuilt_to: str | None = last if last in doubtful else next(reversed(page.ended), done)
        if last is None and len(page.ended) < scan.STREAMS_PER_PAGE:
            rebuilt_to = None
            for stream in await self._database.read(self._strays):
                if stream not in ended:
                    finished.append(await self._refold(stream))
        await self._write(
            finished,
            rebuilt_to=rebuilt_to,
            rebuilt=self._progress.rebuilt + len(page.rows),
            to_rebuild=self._progress.to_rebuild or await self._database.read(scan.count_commits),
        )

    def _owns(self, stream: str) -> bool:
        return True

    def _rebuilds(self, stream: str) -> bool:
        return True

    def _scan(self, connection: Connection, done: str, within: tuple[str, int] | None) -> scan.Page:
        return scan.read(connection, done, within, PAGE)

    def _strays(self, connection: Connection) -> set[str]:
        return set(filter(self._rebuilds, scan.strays(connection, self._catalog)))

    async def _write(
        self, foldings: Iterable[Folding], last: Iterable[Change] = (), **moves: Any
    ) -> None:
        """Writes each stream's rows with its cursor, and the position in the whole log last."""
        changes: list[Change] = []
        folded: list[Link] = []
        async for some in self._pace.slices(foldings):
            for folding in some:
                self._written.pop(folding.stream, None)
                if folding.moved:
                    folded.append((folding.stream, folding.head.version, folding.head.hash))
                    self._written[folding.stream] = folding
                drained, problems = folding.drain()
                changes += drained
                for problem in problems:
                    _report(problem)
            if len(changes) >= ROWS_PER_WRITE:
                await self._advance(changes, folded)
                changes, folded = [], []
        if changes or moves:
            await self._advance([*changes, *last], folded, **moves)

    async def _advance(self, changes: list[Change], folded: list[Link], **moves: Any) -> None:
        moved = self._progress._replace(step=self._progress.step + 1, **moves)
        goal = self._goal if moves else None

        def write(connection: Connection) -> None:
            # After a failover the store may lack commits that were read, or kept in memory.
            same_end = goal is None or ledger.hash_at(connection, goal.position) == goal.hash
            if not (same_end and ledger.holds(connection, folded)):
                raise ledger.Overtaken
            self._store(connection, moved, changes)

        await self._database.write(write)
        self._progress = moved

    def _store(self, connection: Connection, to: Progress, changes: Iterable[Change]) -> None:
        ledger.advance(connection, to, changes)


def _report(problem: Problem) -> None:
    if problem.cause == ledger.TOO_NEW:
        logger.warning("a stream's projections wait for a newer release", **problem._asdict())
    else:
        _FAILURES.labels(problem.cause).inc()
        logger.error("stream left out of projections", **problem._asdict())
