"""Makes a stream's next archive: reads its rows, packs them, proves the blob, and records it."""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import BigInteger, bindparam

from persistence.apps import app_of
from persistence.archive import blobs, changing, commands, endings, index, opening, outside
from persistence.archive.blobs import Packer, Unpacked
from persistence.archive.endings import Horizon
from persistence.archive.index import Archive
from persistence.db.changes import Change
from persistence.db.database import Connection, Database
from persistence.db.schema import commits
from persistence.errors import StoreError
from persistence.integrity import quarantine
from persistence.projector.pace import SLICE_S, Pace
from persistence.streams import keyframes, log, snapshots, tail
from persistence.streams.keyframes import Keyframe
from persistence.streams.replay import fold
from persistence.streams.rows import Head, Row
from persistence.streams.tail import Position
from rules.features.model import Model

P = ParamSpec("P")
T = TypeVar("T")

ROWS_PER_READ = 250
FOLDED_PER_READ = 50

_ROWS = (
    tail.ROWS.where(commits.c.stream == bindparam("stream"))
    .where(commits.c.version > bindparam("after", type_=BigInteger))
    .where(commits.c.version <= bindparam("last", type_=BigInteger))
    .order_by(commits.c.version)
    .limit(ROWS_PER_READ)
)


class Made(NamedTuple):
    archive: Archive
    companion: str | None
    """The stream that took part in the match which the archive ends."""


class Maker:
    """Work on single commits is done on the loop, in slices, for the reason that `Pace` gives.

    It rests between them, and no thread holds the GIL for long, so that no tick has to wait.
    """

    def __init__(self, database: Database, location: str | None) -> None:
        self._database, self._location = database, location
        self._pace = Pace(shared=not database.inline, rest_s=SLICE_S)

    async def next_of(self, stream: str, horizon: Horizon | None) -> Made | None:
        """None if nothing more has ended, or somebody else was quicker.

        Without a horizon, the caller knows that all of the stream has ended.
        """
        previous, last = await self._database.read(_look, stream, horizon)
        if last is None:
            return None
        start = previous.head if previous else Head()
        try:
            packer = await self._read(stream, start, last)
            blob = b"".join([b"".join(some) async for some in self._pace.slices(packer.pieces())])
            found = await self.aside(Unpacked, blob, lazily=True)
            async for some in self._pace.slices(enumerate(packer.hashes)):
                # The hash that is computed from the blob covers every other column.
                if any(found.row(number).hash != link for number, link in some):
                    raise ValueError("a hash does not match")
        except (ValueError, TypeError) as error:
            await self._database.read(_blame, stream, start, error)
            return None
        archive = opening.describe(found, blob, self._location)
        state = await self._state_after(archive)
        along = await self._database.read(_to_keep_with, archive, found, state)
        if self._location is not None:
            await self.aside(outside.put, self._location, archive, blob)
        if not await self._database.write(changing.record, archive, blob, previous, along):
            return None
        return Made(archive, endings.companion_in(self._database.app, state))

    async def aside(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For what lets go of the GIL for long: a disk, a bucket, or unpacking."""
        if self._database.inline:
            return work(*args, **kwargs)
        return await asyncio.to_thread(work, *args, **kwargs)

    async def _read(self, stream: str, start: Head, last: int) -> Packer:
        packer, after = Packer(stream, start.hash), start.version
        while after < last:
            if not (page := await self._database.read(_page, stream, after, last)):
                raise ValueError("commits are missing")
            async for some in self._pace.slices(page):
                for position, row in some:
                    packer.add(*position, row)
                    if packer.is_full:
                        return packer
            after = page[-1][1].version
        return packer

    async def _state_after(self, archive: Archive) -> Any:
        stream, last = archive.stream, archive.last_version
        model = self._database.app.model_of(stream)
        state, head = await self._database.read(_cached, model, stream, last)
        while head.version < last:
            page = await self._database.read(_entries, stream, head, last)
            async for some in self._pace.slices(page):
                for _, row, commit in some:
                    state, head = fold(model, state, commit), row.head
        return state


def _page(connection: Connection, stream: str, after: int, last: int) -> list[tuple[Position, Row]]:
    return tail.fetch(connection, _ROWS, stream=stream, after=after, last=last)


def _look(
    connection: Connection, stream: str, horizon: Horizon | None
) -> tuple[Archive | None, int | None]:
    """The stream's last archive, and the version at which the next one ends."""
    if (damage := quarantine.finding(connection, stream)) is not None:
        raise damage
    previous = index.last_begun(connection, stream)
    after = previous.last_version if previous else 0
    if horizon is not None:
        last = endings.next_end(connection, stream, after, horizon)
    else:
        last = log.versions_of(connection, [stream]).get(stream)
    if not isinstance(last, int) or last <= after:
        return previous, None
    if not changing.is_projected(connection, stream, last):
        raise StoreError("the projections lack some of it; see `projection_problems`")
    return previous, last


def _blame(connection: Connection, stream: str, start: Head, error: Exception) -> None:
    """The log names its own damage. If it has none, another node deleted rows meanwhile."""
    deque(islice(log.walk(connection, stream, start), blobs.MOST_COMMITS), maxlen=0)
    if index.next_after(connection, stream, start.version) is None:
        raise StoreError(f"its archive could not be made: {error}")


def _cached(connection: Connection, model: Model[Any], stream: str, last: int) -> tuple[Any, Head]:
    if (snapshot := snapshots.load(connection, model, stream)) and snapshot[1].version <= last:
        return snapshot
    return (keyframes.last(connection, model, stream, version=last) or (None, Head()))[:2]


def _entries(connection: Connection, stream: str, after: Head, last: int) -> list[log.Entry]:
    count = min(FOLDED_PER_READ, last - after.version)
    found = islice(log.walk(connection, stream, after, count), count)
    if not (entries := [entry for entry in found if entry.row.version <= last]):
        raise StoreError("it was repaired meanwhile")
    return entries


def _to_keep_with(
    connection: Connection, archive: Archive, found: Unpacked, state: Any
) -> list[Change]:
    """The rows that let play go on without opening the archive: its commands, and a keyframe."""
    stream, changes = archive.stream, commands.keep(connection, found)
    # A last row that was changed and hashed anew fails only the check of what follows it.
    next(log.walk(connection, stream, archive.head, page=1), None)
    if state is not None:
        period = archive.period
        for at in index.extreme_times(connection, stream, 0):
            period = period.including(at)
        keyframe = Keyframe(state, archive.head, period)
        changes.append(keyframes.save(app_of(connection).model_of(stream), stream, keyframe))
    return changes
