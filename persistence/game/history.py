"""All that happened to one hero: in its own stream, its rooms, and the bosses that it fought."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, inspect, select

from events.arena import WaveCleared
from events.base import Event
from events.boss import LairOpened, PhaseChanged, PhaseCleared
from events.hero import Seated, hero_stream
from events.letters import NoteSeat
from events.match import MatchEnded, MatchStarted
from events.room import HostChanged, PlayerJoined, PlayerLeft
from events.streams import room_stream
from persistence.apps import app_of
from persistence.game.models import HERO
from persistence.mail import outbox
from persistence.projector.catalog import table_of
from persistence.rooms import stays
from persistence.rooms.steps import steps
from persistence.streams import keyframes, log
from persistence.streams.periods import ALWAYS, Period
from persistence.streams.records import Record, records_of
from persistence.streams.replay import replay_of
from persistence.streams.rows import Head
from rules.hero.state import Hero

_BOSS_LEAD_MS = 1000
"""A boss's commit is stamped just before its room's. Further off, it goes by the room's time."""

_HERO_FIELDS = ("hero", "source", "target", "body")
_FOR_THE_WHOLE_PARTY = (
    MatchStarted,
    MatchEnded,
    HostChanged,
    WaveCleared,
    LairOpened,
    PhaseChanged,
    PhaseCleared,
)


class _Stay(NamedTuple):
    stream: str
    joined: int
    """The room's version, or 0 for all of the hero's stays up to `last`."""
    last: int
    """The hero may have left before this version, but not after it."""


def concerns(event: Event, hero_id: str) -> bool:
    if isinstance(event, _FOR_THE_WHOLE_PARTY):
        return True
    return not event.private and any(getattr(event, name, None) == hero_id for name in _HERO_FIELDS)


def history(
    connection: Connection, hero_id: str, since: int | None = None, until: int | None = None
) -> Iterator[Record]:
    """The commits whose times are from `since` to `until` inclusive, with every hash checked.

    They come in the order in which they were written, which a wrong clock does not disturb.
    """
    period = Period(
        ALWAYS.earliest if since is None else since, ALWAYS.latest if until is None else until
    )
    stream = hero_stream(hero_id)
    start = keyframes.last(connection, HERO, stream, latest=period.earliest - 1)
    own = list(log.walk(connection, stream, start.head if start else Head()))
    noted = _stays_noted(connection, hero_id, own)
    earlier = _stays_before(connection, start.state, noted, period.earliest) if start else []
    read = partial(_commits_of, connection, hero_id, period)
    entries = heapq.merge(
        (entry for entry in own if period.holds(entry.commit.at)),
        chain.from_iterable(map(read, noted)),
        *map(read, earlier),
        key=attrgetter("id"),
    )
    for _, _, commit in entries:
        is_own = commit.stream == stream
        yield from (r for r in records_of(commit) if is_own or concerns(r.event, hero_id))


def _stays_noted(connection: Connection, hero_id: str, own: Iterable[log.Entry]) -> list[_Stay]:
    """In the order of joining."""
    notes: list[object] = [event for entry in own for event in entry.commit.events]
    # A killed server may not have told the hero of its last seat yet.
    for posted in outbox.waiting_for(connection, hero_stream(hero_id)):
        with suppress(msgspec.DecodeError):  # It will be parked, and shown to an admin.
            notes.append(app_of(connection).decode_letter(posted.text))
    found: list[_Stay] = []
    next_join: dict[str, int] = {}
    for seat in reversed(notes):
        if isinstance(seat, Seated | NoteSeat):
            stream = room_stream(seat.room_id)
            found.append(_Stay(stream, seat.room_version, next_join.get(stream, log.NO_END) - 1))
            next_join[stream] = seat.room_version
    return found[::-1]


def _stays_before(
    connection: Connection, then: Hero, noted: list[_Stay], since: int
) -> list[_Stay]:
    """The hero's rooms at a keyframe, and any before them whose clock had reached `since`."""
    ends = stays.reaching(connection, then.character.id, since)
    # The first release wrote no `stays`. Its times rise, so a hero's leaving is the latest.
    if inspect(connection).has_table("hero_moments"):
        moments = table_of(connection, "hero_moments").c
        query = select(moments.room_id, moments.version).where(
            moments.hero_id == then.character.id, moments.kind == "room", moments.at_ms >= since
        )
        ends += [(room_stream(room_id), version) for room_id, version in connection.execute(query)]
    first_join = {stay.stream: stay.joined for stay in reversed(noted)}
    ends += [(room, first_join.get(room, log.NO_END) - 1) for room in map(room_stream, then.rooms)]
    lasts = {room: end for room, end in sorted(ends) if end < first_join.get(room, log.NO_END)}
    return [_Stay(room, 0, last) for room, last in lasts.items()]


def _commits_of(
    connection: Connection, hero_id: str, period: Period, stay: _Stay
) -> Iterator[log.Entry]:
    """The room's commits, each after the boss's commit that it shares a transaction with."""
    if (versions := _worth_reading(connection, hero_id, period, stay)) is None:
        return
    first, last = versions
    seated, match_id = True, ""
    if first != stay.joined:
        room = replay_of(connection, stay.stream, version=first - 1).state
        seated = room is not None and any(seat.hero == hero_id for seat in room.seats)
        match_id = room.match.id if room and room.match else ""
    for entry, answer in steps(connection, stay.stream, match_id, first, last):
        if stay.joined and not seated:
            return
        at, leaves = entry.commit.at, False
        for event in entry.commit.events:
            if isinstance(event, PlayerJoined | PlayerLeft) and event.hero == hero_id:
                seated, leaves = True, isinstance(event, PlayerLeft)
        if seated and answer is not None:
            is_in_step = 0 <= at - answer.commit.at <= _BOSS_LEAD_MS
            if period.holds(answer.commit.at if is_in_step else at):
                yield answer
        if seated and period.holds(at):
            yield entry
        if leaves and stay.joined:
            return
        seated = seated and not leaves


def _worth_reading(
    connection: Connection, hero_id: str, period: Period, stay: _Stay
) -> tuple[int, int] | None:
    """The first and last version of the room that may be in both the stay and the period."""
    stream, joined, last = stay
    if period == ALWAYS:
        return joined, last
    period = Period(period.earliest, min(period.latest + _BOSS_LEAD_MS, ALWAYS.latest))
    if joined and (end := stays.end_of(connection, hero_id, stream, joined)):
        if not period.overlaps(end.period):
            return None
        last = min(last, end.version)
    start = keyframes.last(
        connection, app_of(connection).rooms.model, stream, version=last, latest=period.earliest - 1
    )
    after = max(joined - 1, start.head.version if start else 0)
    if (first := log.first_within(connection, stream, period, after, last)) is None:
        log.head_at(connection, stream, joined)  # A room that is lost is not one with no news.
        return None
    return first, log.last_within(connection, stream, period, first, last) or first
