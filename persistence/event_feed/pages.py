"""Reads the commits after a cursor, checks each one's hash, and leaves out what is secret."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import Connection, select

from events.base import Value, name_of
from events.match import Seeded
from events.streams import kind_of
from events.times import to_iso
from persistence.apps import app_of
from persistence.archive import index, order
from persistence.archive.index import Archive
from persistence.db import driver
from persistence.db.database import Database
from persistence.db.schema import quarantine
from persistence.errors import Damaged, TooNew
from persistence.event_feed import cursors
from persistence.event_feed.cursors import Cursor
from persistence.streams import log, tail
from persistence.streams.rows import Head, Row, events_in, hash_of
from persistence.streams.tail import Position
from rules.text import worded

START, NOW = "start", "now"
"""In the place of a cursor: the two ends of the log."""
SCANNED = 2000
"""How many commits a page looks at, to find those that a filter wants."""
PASSED_OVER = 20_000
"""How many the database may pass over for it, for being of other kinds."""

_SEEDED = name_of(Seeded)
_PARENTS = """SELECT link.column1, (SELECT hash FROM commits
    WHERE stream = link.column1 AND version = link.column2 LIMIT 1) FROM ({values}) AS link"""


class Problem(Value, frozen=True, omit_defaults=True):
    cause: Literal["damage", "quarantine", "newer release"]
    message: str
    after: str | None = None
    """For damage: a cursor from before it, to read again from once it is repaired."""


class FeedCommit(Value, frozen=True):
    id: str
    """The same whenever this commit is read, also after a restore, and no other commit's."""
    stream: str
    version: int
    at: str | None = None
    """Null only if the commit is damaged. It then has no events."""
    t: int | None = None
    content_version: str | None = None
    caller: str | None = None
    """`player:ID`, `staff`, or the stream that sent a letter. Null for a tick or a timer."""
    events: tuple[dict[str, Any], ...] = ()
    problem: Problem | None = None


class Filter(NamedTuple):
    """An empty field lets everything through."""

    kinds: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


class _DamagedArchive(NamedTuple):
    damage: Damaged
    archive: Archive


_Placed = tuple[Position, Row | _DamagedArchive]


class Page:
    """Made in a transaction, and checked outside it, so that a server can do that in slices."""

    def __init__(
        self, connection: Connection, after: str | None, wanted: Filter, limit: int
    ) -> None:
        """Raises `BadCursor`."""
        self._cursor = cursor_at(connection, after)
        self._wanted, self._limit, self._codec = wanted, limit, app_of(connection).codec
        # Searching the text spares decoding the commits that hold none of the types.
        self._may_match = re.compile("|".join(map(re.escape, wanted.types)).encode()).search
        most = max(limit, SCANNED) if any(wanted) else limit
        placed, self._goes_on = _stretch(connection, self._cursor.position, wanted.kinds, most)
        self._rest, self.size = deque(placed), len(placed)
        rows = [row for _, row in placed if isinstance(row, Row)]
        self._heads = _parents(connection, rows)
        self._held = _quarantined(connection) if rows else {}
        self._position = self._cursor.position
        self._sound: Row | None = None
        self.commits: list[FeedCommit] = []

    @property
    def next(self) -> str:
        return str(self._cursor.moved(self._position, self._sound))

    @property
    def more(self) -> bool:
        """Whether the log may go on after `next`."""
        return self._goes_on or bool(self._rest)

    @property
    def reached_at(self) -> int | None:
        """The time of the last sound commit."""
        return self._sound.at if self._sound else None

    def end_at(self, connection: Connection, cursor: str) -> None:
        """Leaves out what comes after this cursor."""
        end = order.key_of(connection, *Cursor.parse(cursor).position)
        while self._rest and order.key_of(connection, *self._rest[-1][0]) > end:
            self._rest.pop()
            self._goes_on = False

    def check(self, most: int) -> bool:
        """Moves on by this many commits, and returns whether any are left to check."""
        for _ in range(most):
            if not self._rest or len(self.commits) == self._limit:
                return False
            position, row = self._rest.popleft()
            if isinstance(row, _DamagedArchive):
                damage, archive = row
                self._heads[damage.stream] = archive.head
                self._name(damage, _just_before(Position(archive.first_txid, archive.first_id)))
            else:
                self._take(row)
            self._position = position
        return True

    def _is_wanted(self, stream: str) -> bool:
        return not self._wanted.kinds or kind_of(stream) in self._wanted.kinds

    def _take(self, row: Row) -> None:
        parent, self._heads[row.stream] = self._heads[row.stream], row.head
        try:
            stored = events_in(row.events, row.packed)
            if hash_of((parent.hash, *row[:8], stored)) != row.hash:
                raise ValueError(worded("its hash does not match"))
        except (ValueError, TypeError) as error:
            if row.version == parent.version + 1:
                return self._name(Damaged(row.stream, row.version, str(error)), self._position)
            # Nothing tells where the missing commit stood.
            return self._name(
                Damaged(row.stream, row.version, worded("its parent is missing")), tail.START
            )
        self._sound, types = row, self._wanted.types
        text = stored.encode() if isinstance(stored, str) else stored
        if not (self._is_wanted(row.stream) and self._may_match(text)):
            return None
        problem = self._held.get(row.stream)
        try:
            events = msgspec.to_builtins(self._codec.decode(text))
        except Exception as error:  # An upcaster is a studio's code, and may raise anything.
            events = msgspec.json.decode(text)
            problem = Problem("newer release", f"its events are given as they are stored: {error}")
        events = tuple(_public(event) for event in events if not types or event["type"] in types)
        if events or not types:
            caller = "staff" if row.caller and row.caller.startswith("staff:") else row.caller
            header = row.stream, row.version, to_iso(row.at), row.t, row.content_version, caller
            self.commits.append(FeedCommit(row.hash[:16].hex(), *header, events, problem))
        return None

    def _name(self, damage: Damaged, after: Position) -> None:
        """Whatever types it held, so that no filter hides it."""
        if self._is_wanted(damage.stream):
            id = sha256(f"damage {damage.stream} {damage.version}".encode()).hexdigest()[:32]
            problem = Problem("damage", damage.problem, str(self._cursor.moved(after)))
            self.commits.append(FeedCommit(id, damage.stream, damage.version, problem=problem))


def read(connection: Connection, after: str | None, wanted: Filter, limit: int) -> Page:
    page = Page(connection, after, wanted, limit)
    page.check(page.size)
    return page


def read_again(database: Database, streams: Collection[str], until: str) -> Iterator[FeedCommit]:
    """These streams' commits up to a cursor, as they are now."""
    wanted, after, more = Filter(tuple(sorted(set(map(kind_of, streams))))), START, True
    while more:
        with database.reading() as connection:
            page = Page(connection, after, wanted, SCANNED)
            page.end_at(connection, until)
        page.check(page.size)
        yield from (commit for commit in page.commits if commit.stream in streams)
        after, more = page.next, page.more


def is_sound(connection: Connection, stream: str) -> bool:
    with suppress(Damaged, TooNew):
        deque(log.walk(connection, stream, Head()), maxlen=0)
        return True
    return False


def cursor_at(connection: Connection, after: str | None) -> Cursor:
    """Raises `BadCursor`."""
    if after is None or after == START:
        return Cursor.start(connection)
    return _end(connection) if after == NOW else cursors.checked(connection, after)


def before_last(connection: Connection, count: int) -> Cursor:
    """For a look at the latest commits. It counts only those that are not archived."""
    query = order.newest_first(connection.dialect.name, *tail.PLACE).offset(count)
    found = connection.execute(query).first()
    return Cursor.start(connection).moved(Position._make(found or tail.START))


def _end(connection: Connection) -> Cursor:
    """Every commit that is written from now on comes after this."""
    start, newest = Cursor.start(connection), tail.newest(connection, settled=True)
    if newest == tail.START:
        return start
    before = start.moved(_just_before(newest))
    return Cursor.parse(read(connection, str(before), Filter(), 1).next)


def _public(event: dict[str, Any]) -> dict[str, Any]:
    """A seed would tell every roll of a match that is still running."""
    return {"type": _SEEDED} if event["type"] == _SEEDED else event


def _stretch(
    connection: Connection, after: Position, kinds: tuple[str, ...], most: int
) -> tuple[list[_Placed], bool]:
    """And whether more may follow. Its last commit can be of any kind, for the cursor to name."""
    if not kinds:
        placed = _placed(connection, after, most)
        return placed, len(placed) == most
    newest = tail.newest(connection, settled=True)
    if order.key_of(connection, *newest) <= order.key_of(connection, *after):
        return [], False
    last = tail.ahead(connection, after, PASSED_OVER) or newest
    placed = _placed(connection, after, most, kinds, last)
    if len(placed) < most and not (placed and placed[-1][0] == last):
        placed += _placed(connection, _just_before(last), 1)
    return placed, placed[-1][0] != newest


def _just_before(position: Position) -> Position:
    return Position(position.txid, position.id - 1)


def _placed(
    connection: Connection,
    after: Position,
    most: int,
    kinds: tuple[str, ...] = (),
    last: Position = tail.END,
) -> list[_Placed]:
    """A damaged archive stands at the place of its last commit, so every reader meets it once."""
    damaged: list[Damaged] = []
    walk = tail.walk(connection, after, damaged.append, most, kinds, last)
    placed: list[_Placed] = list(islice(walk, most))
    for damage in damaged:
        if archive := index.last_begun(connection, damage.stream, damage.version):
            place = Position(archive.last_txid, archive.last_id)
            if order.key_of(connection, *place) <= order.key_of(connection, *last):
                placed.append((place, _DamagedArchive(damage, archive)))
    if damaged:
        placed.sort(key=lambda one: order.key_of(connection, *one[0]))
    return placed[:most]


def _parents(connection: Connection, rows: list[Row]) -> dict[str, Head]:
    """For each stream, the commit before its first row."""
    versions = {row.stream: row.version - 1 for row in reversed(rows)}
    parents = dict.fromkeys(versions, Head())
    links = [link for link in versions.items() if link[1] > 0]
    for stream, hash in driver.execute_for(connection, _PARENTS, links):
        if hash:
            parents[stream] = Head(versions[stream], hash)
        else:  # It is archived, or there is a gap.
            with suppress(Damaged, TooNew):
                parents[stream] = log.head_at(connection, stream, versions[stream])
    return parents


def _quarantined(connection: Connection) -> dict[str, Problem]:
    found = connection.execute(select(quarantine.c.stream, quarantine.c.version))
    return {
        stream: Problem("quarantine", f"its stream is damaged at version {version}")
        for stream, version in found
    }
