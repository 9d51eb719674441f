"""All that happened to one hero: in its own stream, its rooms, and the bosses that it fought."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from sqlalchemy import Connection

from events.arena import WaveCleared
from events.base import Commit, Event, Value
from events.boss import BossAnswered, LairOpened, PhaseChanged, PhaseCleared
from events.hero import Seated
from events.letters import NoteSeat
from events.match import MatchEnded, MatchStarted
from events.room import HostChanged, PlayerLeft
from events.streams import boss_stream, hero_stream, kind_of, room_stream
from events.times import to_iso
from persistence import log, outbox
from persistence.rows import Head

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


class Record(Value, frozen=True):
    """One event, as tools print it."""

    stream: str
    version: int
    at: str
    t: int | None
    event: Event


def records_of(commit: Commit) -> Iterator[Record]:
    at = to_iso(commit.at)
    return (Record(commit.stream, commit.version, at, commit.t, event) for event in commit.events)


def concerns(event: Event, hero_id: str) -> bool:
    if isinstance(event, _FOR_THE_WHOLE_PARTY):
        return True
    return not event.private and any(getattr(event, name, None) == hero_id for name in _HERO_FIELDS)


def history(
    connection: Connection, hero_id: str, since: int | None = None, until: int | None = None
) -> Iterator[Record]:
    """Oldest first, from `since` to `until` inclusive, with every hash checked."""
    own = list(log.walk(connection, hero_stream(hero_id), Head()))
    in_rooms = (
        entry
        for seat in _seats_taken(connection, hero_id, own)
        for entry in _stay(connection, hero_id, *seat)
    )
    entries = heapq.merge(own, in_rooms, key=lambda entry: (entry.commit.at, entry.id))
    for _, _, commit in takewhile(lambda entry: until is None or entry.commit.at <= until, entries):
        if since is None or commit.at >= since:
            is_own = kind_of(commit.stream) == "hero"
            yield from (r for r in records_of(commit) if is_own or concerns(r.event, hero_id))


def _seats_taken(
    connection: Connection, hero_id: str, own: Iterable[log.Entry]
) -> list[tuple[str, int]]:
    """Each room and the version at which the hero joined it, in the order of joining."""
    noted = [event for entry in own for event in entry.commit.events]
    # A killed server may not have told the hero of its last seat yet.
    waiting = [posted.letter for posted in outbox.waiting_for(connection, hero_stream(hero_id))]
    return [
        (room_stream(seat.room_id), seat.room_version)
        for seat in (*noted, *waiting)
        if isinstance(seat, Seated | NoteSeat)
    ]


def _stay(connection: Connection, hero_id: str, stream: str, joined: int) -> Iterator[log.Entry]:
    """The room's commits, each after the boss's commit that it shares a transaction with."""
    boss: Iterator[log.Entry] = iter(())
    for entry in log.walk(connection, stream, log.head_at(connection, stream, joined - 1)):
        for event in entry.commit.events:
            if isinstance(event, MatchStarted):
                boss = log.walk(connection, boss_stream(event.match_id), Head())
            elif isinstance(event, BossAnswered):
                yield from islice(boss, 1)
        yield entry
        if any(isinstance(e, PlayerLeft) and e.hero == hero_id for e in entry.commit.events):
            return
