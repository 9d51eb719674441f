"""Finds players and their characters by what a person can tell support."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, Text, case, exists, func, select

from events.streams import id_of, room_id_of
from persistence.accounts import name_keys, players
from persistence.accounts.personal import NAME, search_key
from persistence.apps import app_of
from persistence.db.bulk import streamed
from persistence.db.schema import open_rooms, personal, seats
from persistence.errors import Damaged, TooNew, Unreachable
from persistence.rooms import recordings
from persistence.streams.replay import replay_of
from rules.names import name_key, squeezed
from rules.room.state import Seat

MOST_SKIPPED = 10**6
"""By the pages before the one that a search gives."""

_LONGER = 10_000
"""Than any key."""


class Match(NamedTuple):
    id: str
    seats: Sequence[Seat[Any]]
    """At its start."""


def players_called(connection: Connection, text: str) -> list[str]:
    """By their id, their account's id, the code of the room that they sit in, or a match's id."""
    text = text.strip()
    if not text:
        return []
    known = [each for each in (text, search_key(text)) if players.player(connection, each)]
    room = select(open_rooms.c.room_id).filter_by(code=text.upper())
    seated = connection.scalars(select(seats.c.player_id).where(seats.c.room_id.in_(room)))
    found = [*known, players.with_login(connection, "custom", text), *seated]
    if match := match_called(connection, text):
        found += (seat.player_id for seat in match.seats)
    return list(dict.fromkeys(filter(None, found)))


def match_called(connection: Connection, text: str) -> Match | None:
    """From the log, so that it finds a match of any mode, and one that has just begun."""
    for id in {text.strip(), search_key(text)}:
        try:
            if room_id_of(id) and (opening := recordings.opening_of(connection, id)):
                commit = opening[0]
                room = replay_of(connection, commit.stream, version=commit.version).state
                return Match(id, room.seats if room else ())
        except (Damaged, TooNew, Unreachable):
            return Match(id, ())  # Its page says why it cannot be read.
    return None


def characters_named(connection: Connection, name: str) -> dict[str, str]:
    """By id, the present names that look like this one. A command acts on what this finds, so a
    name that was given up does not count."""
    feature, key = app_of(connection).character, name_key(name)
    if feature is None or not key:
        return {}
    later = personal.alias("later")
    replaced = exists().where(
        later.c.stream == personal.c.stream,
        later.c.field == NAME,
        later.c.version > personal.c.version,
    )
    query = _names_in(feature.stream("")).where(~replaced)
    if name_keys.are_current(connection):
        query = query.where(personal.c.search_key == key)
    found = [
        (stream, text) for stream, text in streamed(connection, query) if name_key(text) == key
    ]
    return {id_of(stream): text for stream, text in sorted(found)}


def streams_by_name(connection: Connection, prefix: str, part: str, limit: int) -> list[str]:
    """Those with a name, present or former, that holds `part` in any spacing: whole names first,
    then beginnings, then other parts."""
    if not (key := squeezed(part)):
        return []
    if not name_keys.are_current(connection):
        return _streams_by_folding(connection, prefix, key, limit)
    keys, stream = func.replace(personal.c.search_key, " ", "", type_=Text), personal.c.stream
    rank = case((keys.startswith(key, autoescape=True), 0), else_=_LONGER) + func.length(keys)
    query = _names_in(prefix).with_only_columns(stream).where(keys.contains(key, autoescape=True))
    query = query.group_by(stream).order_by(func.min(rank), func.min(keys), stream)
    return list(connection.scalars(query.limit(limit)))


def _streams_by_folding(connection: Connection, prefix: str, key: str, limit: int) -> list[str]:
    """The same answer without the stored keys, at the cost of folding every name."""
    rows = streamed(connection, _names_in(prefix).order_by(personal.c.stream))

    def fits() -> Iterator[tuple[int, str, str]]:
        for stream, names in groupby(rows, itemgetter(0)):
            if keys := [its for _, text in names if key in (its := squeezed(text))]:
                rank = min(len(its) + (0 if its.startswith(key) else _LONGER) for its in keys)
                yield rank, min(keys), stream

    return [stream for *_, stream in heapq.nsmallest(limit, fits())]


def _names_in(prefix: str) -> Select[str, str]:
    return select(personal.c.stream, personal.c.text).where(
        personal.c.field == NAME, personal.c.stream.startswith(prefix, autoescape=True)
    )
