"""Which commits belong on a hero's timeline, and in what order, as two projections tell it.

Streams take turns by time, and each keeps to the order of its versions. So a commit that is stamped
later than one after it goes just before that one, as it does for "as of".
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

_MOST_TELLING = ("staff", "fall")


class Place(NamedTuple):
    at: int
    turn: int


class Listed(NamedTuple):
    place: Place
    at: int
    version: int
    kind: str
    room_id: str | None = None
    match_id: str | None = None
    killer: str | None = None


@dataclass(frozen=True)
class Search:
    """Each method gives the commits of the period that are placed before `before`, newest first."""

    connection: Connection
    hero_id: str
    period: Period
    before: Place

    def in_own_stream(self, kinds: Sequence[str]) -> Iterator[Listed]:
        first, last = self._own_versions()
        lists = [self._changes(kind, last) for kind in kinds]
        listed = heapq.merge(*lists, key=attrgetter("version"), reverse=True)
        return self._placed(takewhile(lambda one: one.version >= first, listed))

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
                yield Listed(Place(at + ms, turn + n), at + ms, version + n, kind)

    def _moments(self, choices: Sequence[ColumnElement[bool]]) -> Iterator[Listed]:
        """The index by time says which room comes next, and then that room's rows are placed."""
        moments = table_of(self.connection, "hero_moments").c
        key = (moments.at_ms, moments.turn)
        mine = moments.hero_id == self.hero_id
        by_time = select(*key, moments.room_id).where(mine, moments.at_ms >= self.period.earliest)
        # All of that millisecond: a row in it may lead to others that are placed just before it.
        start = (self.before.at, log.NO_END)
        lists = [self._descending(by_time.where(one), *key, before=start) for one in choices]
        seen: set[str] = set()
        waiting: list[Listed] = []
        for at, turn, room_id in heapq.merge(*lists, key=tuple, reverse=True):
            if room_id not in seen:
                seen.add(room_id)
                waiting += self._placed(self._of_room(room_id, choices))
                waiting.sort(key=attrgetter("place"))
            while waiting and waiting[-1].place >= (at, turn):
                yield waiting.pop()
        yield from reversed(waiting)

    def _of_room(self, room_id: str, choices: Sequence[ColumnElement[bool]]) -> list[Listed]:
        moments = table_of(self.connection, "hero_moments").c
        query = select(*moments["at_ms", "turn", "version", "kind", "match_id", "killer"]).where(
            moments.room_id == room_id, moments.hero_id == self.hero_id, or_(*choices)
        )
        listed = (
            Listed(Place(at, turn), at, version, kind, room_id, *rest)
            for at, turn, version, kind, *rest in self.connection.execute(query)
        )
        return sorted(listed, key=lambda one: (-one.version, one.kind))

    def _placed(self, listed: Iterable[Listed]) -> Iterator[Listed]:
        """Takes one stream's by falling version. A commit can be listed under several kinds."""
        later: Listed | None = None
        wanted = (one for one in listed if self.period.holds(one.at))
        for version, same in groupby(wanted, attrgetter("version")):
            one = sorted(same, key=lambda each: each.kind in _MOST_TELLING)[-1]
            if later is not None:
                at_most = Place(later.place.at, later.place.turn - later.version + version)
                one = one._replace(place=min(one.place, at_most))
            later = one
            if one.place < self.before:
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
