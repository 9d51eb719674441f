"""Finds and sorts the commits of a hero's timeline, from `hero_changes` and `hero_moments`.

Commits of different streams are sorted by time. Commits of one stream keep the order of their
versions: if a wrong clock gave version 5 a later time than version 6, it is sorted just before 6.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Select, or_, select, tuple_

from events.hero import hero_stream
from persistence.game.models import HERO
from persistence.projector.catalog import table_of
from persistence.streams import keyframes, log
from persistence.streams.periods import ALWAYS, Period

ROWS_PER_READ = 48

_PREFERRED_KINDS = ("staff", "fall")


class SortKey(NamedTuple):
    at: int
    turn: int
    """Orders the commits of one millisecond."""


class Listed(NamedTuple):
    sort_key: SortKey
    at: int
    version: int
    kind: str
    room_id: str | None = None
    match_id: str | None = None
    killer: str | None = None


@dataclass(frozen=True)
class Search:
    """Each method yields the period's commits whose sort key is below `before`, newest first."""

    connection: Connection
    hero_id: str
    period: Period
    before: SortKey

    def in_own_stream(self, kinds: Sequence[str]) -> Iterator[Listed]:
        first, last = self._own_versions()
        lists = [self._changes(kind, last) for kind in kinds]
        listed = heapq.merge(*lists, key=attrgetter("version"), reverse=True)
        return self._in_order(takewhile(lambda one: one.version >= first, listed))

    def in_rooms(self, kinds: Sequence[str]) -> Iterator[Listed]:
        moments = table_of(self.connection, "hero_moments").c
        return self._moments([moments.kind == kind for kind in kinds])

    def in_match(self, match_id: str) -> Iterator[Listed]:
        return self._moments([table_of(self.connection, "hero_moments").c.match_id == match_id])

    def _own_versions(self) -> tuple[int, int]:
        connection, stream, since = self.connection, hero_stream(self.hero_id), self.period.earliest
        first, last = 0, log.NO_END
        if since:
            start = keyframes.last(connection, HERO, stream, latest=since - 1)
            after = start.head.version if start else 0
            found = log.first_within(connection, stream, Period(since, ALWAYS.latest), after)
            first = found or log.NO_END
        if self.before.at != log.NO_END:
            last = log.last_within(connection, stream, Period(ALWAYS.earliest, self.before.at)) or 0
        return first, last

    def _changes(self, kind: str, last: int) -> Iterator[Listed]:
        changes = table_of(self.connection, "hero_changes").c
        query = select(changes.at_ms, changes.turn, changes.later_ms, changes.version).where(
            changes.hero_id == self.hero_id, changes.kind == kind, changes.version <= last
        )
        for at, turn, later_ms, version in self._descending(query, changes.version):
            run = list(enumerate([0, *map(int, later_ms.split())]))
            for n, ms in reversed(run):
                yield Listed(SortKey(at + ms, turn + n), at + ms, version + n, kind)

    def _moments(self, choices: Sequence[ColumnElement[bool]]) -> Iterator[Listed]:
        """Scans the hero's rows by time. On meeting a new room it loads all of that room's rows,
        since the sort key of a row depends on the later versions in its room."""
        moments = table_of(self.connection, "hero_moments").c
        key = (moments.at_ms, moments.turn)
        mine = moments.hero_id == self.hero_id
        by_time = select(*key, moments.room_id).where(mine, moments.at_ms >= self.period.earliest)
        # Include the cursor's whole millisecond: a row in it may belong to a room that still has
        # rows below the cursor.
        start = (self.before.at, log.NO_END)
        lists = [self._descending(by_time.where(one), *key, before=start) for one in choices]
        seen: set[str] = set()
        waiting: list[Listed] = []
        for at, turn, room_id in heapq.merge(*lists, key=tuple, reverse=True):
            if room_id not in seen:
                seen.add(room_id)
                waiting += self._in_order(self._of_room(room_id, choices))
                waiting.sort(key=attrgetter("sort_key"))
            while waiting and waiting[-1].sort_key >= (at, turn):
                yield waiting.pop()
        yield from reversed(waiting)

    def _of_room(self, room_id: str, choices: Sequence[ColumnElement[bool]]) -> list[Listed]:
        moments = table_of(self.connection, "hero_moments").c
        query = select(*moments["at_ms", "turn", "version", "kind", "match_id", "killer"]).where(
            moments.room_id == room_id, moments.hero_id == self.hero_id, or_(*choices)
        )
        listed = (
            Listed(SortKey(at, turn), at, version, kind, room_id, *rest)
            for at, turn, version, kind, *rest in self.connection.execute(query)
        )
        return sorted(listed, key=lambda one: (-one.version, one.kind))

    def _in_order(self, listed: Iterable[Listed]) -> Iterator[Listed]:
        """Takes one stream's rows, highest version first, and yields each commit once, with a sort
        key below that of the next version. A commit has a row for each kind that it is of."""
        later: Listed | None = None
        wanted = (one for one in listed if self.period.holds(one.at))
        for version, same in groupby(wanted, attrgetter("version")):
            one = sorted(same, key=lambda each: each.kind in _PREFERRED_KINDS)[-1]
            if later is not None:
                at_most = SortKey(later.sort_key.at, later.sort_key.turn - later.version + version)
                one = one._replace(sort_key=min(one.sort_key, at_most))
            later = one
            if one.sort_key < self.before:
                yield one

    def _descending(
        self,
        query: Select[*tuple[Any, ...]],
        *key: Column[Any],
        before: Sequence[int] | None = None,
    ) -> Iterator[Sequence[Any]]:
        query = query.order_by(*(column.desc() for column in key)).limit(ROWS_PER_READ)
        while True:
            page = query if before is None else query.where(tuple_(*key) < tuple(before))
            rows = self.connection.execute(page).all()
            yield from rows
            if len(rows) < ROWS_PER_READ:
                return
            before = [rows[-1]._mapping[column] for column in key]
