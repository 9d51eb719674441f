"""Projects the partitions that one node of a cluster owns.

While a node holds a lease, nobody else appends to that partition. So it knows of every commit there
without following the log, and searches the log only for what came before its claim.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from events.streams import kind_of
from persistence.db.changes import Change, apply
from persistence.db.database import Connection, Database
from persistence.nodes.attempts import Attempts
from persistence.projector import backlog, ledger, projector, scan, shares
from persistence.projector.catalog import Catalog
from persistence.projector.folding import Folding
from persistence.projector.ledger import Progress
from persistence.projector.projector import Goal, Projector
from persistence.projector.recent import Recent
from persistence.streams.tail import Position

WAITING_PER_LOOK = 1000
"""Of the streams that wait to be folded afresh, a node looks for its own among this many."""


class Member(NamedTuple):
    node: str
    attempts: Attempts
    leads: bool
    """One node installs the projections, reports their lag, and decides whether to split the work.

    While the nodes' catalogs differ, it projects every partition.
    """


class _Look(NamedTuple):
    progress: Progress
    goal: Goal
    waiting: list[str]
    epochs: dict[int, int]
    is_split: bool
    claimed: int
    can_split: bool
    is_summed_up: bool
    attempted: dict[str, int] | None
    """Since the last look. None if there were too many to keep."""


@dataclass
class _Batch:
    """Once these streams are folded up to these versions, the partitions have reached `target`."""

    target: Position
    due: dict[str, int]
    attempted: set[str] = field(default_factory=set)
    """Those whose last commit may have failed, or may still be under way."""


class SharingProjector(Projector):
    def __init__(
        self, database: Database, catalog: Catalog, recent: Recent, member: Member
    ) -> None:
        super().__init__(database, catalog, recent)
        self._whole = Projector(database, catalog, recent)
        self._node, self._attempts, self._leads = member
        self._partitions, self._partition_of = database.partitions, database.partition_of
        self._projects_all = self._leads
        self._has_share = False
        self._epochs: dict[int, int] = {}
        """Those that it has claimed. Emptying this makes the next round start over."""
        self._rebuilding: set[int] = set()
        self._unsearched: tuple[Position, Position] | None = None
        self._batch: _Batch | None = None
        self._due = Attempts()
        """Those of looks that no batch has covered yet."""
        self._unfound: dict[str, int] = {}
        """Attempts that were not in the log. Any later write proves that they have ended."""

    async def has_done(self, goal: Position) -> bool:
        if self._projects_all:
            return await super().has_done(goal)
        return not self._has_share or self._progress.position >= goal

    async def round(self) -> bool:
        try:
            return await self._round(await self._database.read(self._look_at_shares))
        except BaseException:
            self._epochs = {}
            raise

    async def _round(self, look: _Look) -> bool:
        self.superseded = self._leads and look.progress.edition != self._catalog.edition
        self._projects_all = self._leads and not look.can_split
        self._has_share = look.is_split and bool(look.epochs) and not self._projects_all
        if self._has_share:
            return await self._project_share(look)
        self._epochs = {}
        if self._projects_all:
            return await self._whole.round()
        self._recent.take()
        if self._leads and not look.is_split:
            await self._database.write(shares.split, self._catalog.fingerprint, self._partitions)
            self._has_share = bool(look.epochs)
        return self._has_share

    def _look_at_shares(self, connection: Connection) -> _Look:
        """At one moment, so no commit up to the goal was written under a later lease."""
        progress, fingerprint = ledger.read_progress(connection), self._catalog.fingerprint
        # No later attempt is within the goal. Taken this early, most have reached memory when the
        # round folds them, and need not be looked for in the log.
        attempted = self._attempts.take()
        if progress.edition != self._catalog.edition:
            return _Look(progress, self._goal, [], {}, False, 0, False, True, attempted)
        catalog, count, claimed = shares.state(connection, self._node, self._progress.step)
        return _Look(
            progress,
            Goal.now(connection),
            ledger.waiting(connection, WAITING_PER_LOOK),
            shares.epochs_of(connection, self._node),
            is_split=(catalog, count) == (fingerprint, self._partitions),
            claimed=claimed,
            can_split=self._leads and shares.can_split(connection, fingerprint),
            is_summed_up=not self._leads or shares.is_summed_up(connection, progress),
            attempted=attempted,
        )

    async def _project_share(self, look: _Look) -> bool:
        self._goal = look.goal
        is_claimed = look.epochs == self._epochs and look.claimed == len(self._epochs)
        if not is_claimed or look.attempted is None:
            await self._claim(look.progress)
            return True
        self._due.note(look.attempted.items())
        behind = await self._catch_up(must_write=not look.is_summed_up)
        waiting = list(filter(self._owns, look.waiting))[: projector.REFOLDS_PER_ROUND]
        await self._write([await self._refold(stream) for stream in waiting])
        if (rebuilt_to := self._progress.rebuilt_to) is not None:
            await self._rebuild_some(rebuilt_to)
            if self._progress.rebuilt_to is None:
                self._epochs = {}  # Others of its partitions may be at another point.
        return behind or bool(waiting) or rebuilt_to is not None

    async def _claim(self, progress: Progress) -> None:
        self._due.take()  # They end before the claim is written, so the search finds them.
        claim = await self._database.write(shares.claim, self._node, self._catalog.fingerprint)
        rebuilt_to = next(iter(claim.rebuilt_to.values()), None)
        self._rebuilding = {p for p, stream in claim.rebuilt_to.items() if stream == rebuilt_to}
        self._progress = progress._replace(
            step=claim.step, rebuilt_to=rebuilt_to, **claim.position._asdict()
        )
        self._epochs, self._unsearched = claim.epochs, (claim.position, claim.end)
        self._batch, self._unfound = None, {}
        self._forget()
        await self._queue_too_new()

    async def _catch_up(self, *, must_write: bool) -> bool:
        """Folds from memory, and then from the log whatever is still due."""
        if (batch := self._batch or await self._next_batch()) is None:
            self._epochs = {}
            return True
        foldings = await self._fold_recent()
        foldings |= await self._load(batch.due.keys() - foldings.keys())
        doubtful = await self._fold_due(batch, foldings)
        self._batch = batch if batch.due else None
        position = self._progress.position
        if not batch.due:
            position = max(position, min(batch.target, self._goal.position))
        moved = [folding for folding in foldings.values() if folding.moved]
        if moved or doubtful or self._unfound or must_write or position != self._progress.position:
            queued = [ledger.enqueue(stream, "doubtful") for stream in sorted(doubtful)]
            await self._write(moved, queued, **position._asdict())
        return bool(batch.due or doubtful or self._unsearched) or position < self._goal.position

    async def _next_batch(self) -> _Batch | None:
        """None if the node has lost track of its own commits."""
        if self._unsearched is not None:
            (start, end), limit = self._unsearched, projector.PAGE * projector.PAGES_PER_ROUND
            found, last = await self._database.read(backlog.streams_between, start, end, limit)
            self._unsearched = (last, end) if last < end else None
            return _Batch(last, self._to_fold(found))
        if (attempted := self._due.take()) is None:
            return None
        due, self._unfound = self._unfound, {}
        for stream, version in self._to_fold(attempted).items():
            due[stream] = max(version, due.get(stream, 0))
        return _Batch(self._goal.position, due, set(attempted))

    def _to_fold(self, versions: dict[str, int]) -> dict[str, int]:
        kinds = self._catalog.followers
        return {s: v for s, v in versions.items() if kind_of(s) in kinds and self._owns(s)}

    async def _fold_due(self, batch: _Batch, foldings: dict[str, Folding]) -> set[str]:
        """Leaves in the batch what this round had no time for. Returns the streams in doubt."""
        doubtful: set[str] = set()

        def drop_the_done() -> None:
            batch.due = {
                stream: version
                for stream, version in batch.due.items()
                if foldings[stream].head.version < version
                and not (foldings[stream].idle or stream in doubtful)
            }

        drop_the_done()
        for _ in range(projector.PAGES_PER_ROUND):
            if not batch.due:
                break
            after = {stream: foldings[stream].head.version for stream in batch.due}
            rows, ended = await self._database.read(backlog.read, after, projector.PAGE)
            doubtful |= await self._take(rows, foldings)
            drop_the_done()
            for stream in ended:
                if (version := batch.due.pop(stream, None)) and stream in batch.attempted:
                    self._unfound[stream] = version
        return doubtful

    def _owns(self, stream: str) -> bool:
        return self._partition_of(stream) in self._epochs

    def _rebuilds(self, stream: str) -> bool:
        return self._partition_of(stream) in self._rebuilding

    def _scan(self, connection: Connection, done: str, within: tuple[str, int] | None) -> scan.Page:
        return scan.read(connection, done, within, projector.PAGE, self._rebuilds)

    def _store(self, connection: Connection, to: Progress, changes: Iterable[Change]) -> None:
        before = self._progress
        shares.advance(connection, self._node, len(self._epochs), to)
        apply(connection, changes)
        if (to.rebuilt_to, to.rebuilt) != (before.rebuilt_to, before.rebuilt):
            rebuilt = to.rebuilt - before.rebuilt
            shares.note_rebuilt(connection, self._rebuilding, to.rebuilt_to, rebuilt)
        shares.sum_up(connection)
