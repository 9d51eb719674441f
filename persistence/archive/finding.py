"""Finds the streams with old commits, by going through what is left in `commits`, oldest first.

That costs nothing for what has been archived, and keeps together rows that lie together.
"""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, func, or_, select

from events.streams import kind_of
from persistence.apps import app_of
from persistence.archive import endings
from persistence.archive.endings import Horizon
from persistence.db.bulk import all_rows
from persistence.db.schema import commits
from persistence.storages import storages
from persistence.streams import tail
from persistence.streams.tail import Position

ROWS_PER_WINDOW = 10_000


class Window(NamedTuple):
    streams: list[str]
    """Those with an old commit in the window, in which something may have ended."""
    end: Position
    has_young: bool
    """Whether some of its commits are not old yet."""
    is_last: bool


def window(connection: Connection, after: Position, horizon: Horizon, now: int) -> Window:
    """A commit that a wrong clock has stamped in the future counts as neither old nor young."""
    rest = tail.after(connection, after).where(tail.through(connection, horizon.position))
    last = rest.with_only_columns(commits.c.txid, commits.c.id).offset(ROWS_PER_WINDOW - 1)
    end = Position._make(connection.execute(last.limit(1)).first() or max(after, horizon.position))
    inside = tail.after(connection, after).where(tail.through(connection, end))
    row = inside.with_only_columns(*commits.c["id", "stream", "at"]).order_by(None).subquery().c
    is_old = row.at <= horizon.at
    counts = select(func.count().filter(is_old), func.count().filter(~is_old, row.at <= now))
    old, young = connection.execute(counts).one()
    kinds = sorted(endings.kinds(app_of(connection)))
    can_end = or_(*(row.stream.startswith(f"{kind}-", autoescape=True) for kind in kinds))
    query = select(row.stream).where(is_old, can_end).group_by(row.stream)
    streams = [stream for (stream,) in all_rows(connection, query.order_by(func.min(row.id)))]
    is_last = end >= horizon.position or bool(young and not old)
    return Window(_without_the_live(connection, streams), end, bool(young), is_last)


def _without_the_live(connection: Connection, streams: list[str]) -> list[str]:
    """One query for each kind spares a replay of every hero."""
    by_kind: defaultdict[str, list[str]] = defaultdict(list)
    for stream in streams:
        by_kind[kind_of(stream)].append(stream)
    live: set[str] = set()
    for kind, storage in storages(app_of(connection)).items():
        if kind != "room" and kind in by_kind:
            live |= storage.live_among(connection, by_kind.pop(kind))
    known = app_of(connection).models
    return [stream for stream in streams if stream not in live and kind_of(stream) in known]
