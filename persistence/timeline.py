"""A page of what happened to a hero, newest first.

Two projections say which commits belong on it, and each of those is then read from the log with
its hash checked. So a page costs the same however long the log or the hero's history is.
"""

from collections.abc import Collection, Iterator
from itertools import chain, islice, takewhile
from typing import Any, Literal, NamedTuple, get_args

from sqlalchemy import BigInteger, Connection, Table, func, null, select, tuple_

from events.base import Commit, Value
from events.streams import hero_stream, room_stream
from persistence import log, personal
from persistence.errors import Damaged
from persistence.projector.catalog import builtin
from persistence.schema import commits

Kind = Literal["xp", "sp", "class", "staff", "match", "room"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_IN_ROOMS = ("match", "room")
_COLUMNS = ("at_ms", "turn", "later_ms", "version", "kind", "room_id", "match_id", "killer")


class Place(NamedTuple):
    at: int
    turn: int


class _Listed(NamedTuple):
    place: Place
    version: int
    kind: str
    room_id: str | None
    match_id: str | None
    killer: str | None


class Remark(Value, frozen=True):
    """Who of the staff made a commit, and why. The text is None once it has been erased."""

    staff: str
    reason: str | None
    ticket: str | None


class MatchSummary(Value, frozen=True):
    mode: str
    party_size: int
    outcome: str | None
    duration_ms: int | None
    damage_dealt: int
    damage_taken: int
    kills: int
    deaths: int
    xp: int


class Moment(Value, frozen=True):
    place: Place
    kind: str
    stream: str
    version: int
    commit: Commit | None
    """None if it is damaged."""
    match_id: str | None
    killer: str | None
    room_code: str | None
    remark: Remark | None
    summary: MatchSummary | None


def page(
    connection: Connection,
    hero_id: str,
    limit: int,
    *,
    kinds: Collection[Kind] = KINDS,
    match_id: str | None = None,
    since: int = 0,
    before: Place | None = None,
) -> list[Moment]:
    """A match is one moment. With `match_id`, the page has the moments within it instead."""
    changes, moments = builtin().table("hero_changes"), builtin().table("hero_moments")

    def newest(table: Table, *where: Any) -> Iterator[_Listed]:
        columns = (table.c.get(name, null().label(name)) for name in _COLUMNS)
        query = select(*columns).where(table.c.hero_id == hero_id, *where)
        if before is not None:
            query = query.where(tuple_(table.c.at_ms, table.c.turn) < before)
        most = 3 * limit  # A commit can be listed under three kinds.
        query = query.order_by(table.c.at_ms.desc(), table.c.turn.desc()).limit(most)
        listed = (one for run in connection.execute(query).all() for one in _spread(*run))
        earlier = (one for one in listed if before is None or one.place < before)
        return takewhile(lambda one: one.place.at >= since, islice(earlier, most))

    if match_id is not None:
        lists = [newest(moments, moments.c.match_id == match_id)]
    else:
        tables = {kind: moments if kind in _IN_ROOMS else changes for kind in kinds}
        lists = [newest(table, table.c.kind == kind) for kind, table in tables.items()]
    # Those two kinds say most, so they win.
    found = sorted(chain(*lists), key=lambda one: one.kind in ("staff", "fall"))
    by_place = {one.place: one for one in found}
    places = sorted(by_place, reverse=True)[:limit]
    return [_moment(connection, hero_id, by_place[place]) for place in places]


def remarks(connection: Connection, hero_id: str) -> dict[int, Remark]:
    """For the hero's whole stream, by version."""
    stream = hero_stream(hero_id)
    query = select(commits.c.version, commits.c.caller).where(commits.c.stream == stream)
    return {
        version: remark
        for version, caller in connection.execute(query).all()
        if (remark := _remark(connection, stream, version, caller))
    }


def _spread(at: int, turn: int, later_ms: str | None, version: int, *rest: Any) -> list[_Listed]:
    """The commits of a row, newest first."""
    delays = enumerate([0, *map(int, (later_ms or "").split())])
    return [_Listed(Place(at + ms, turn + n), version + n, *rest) for n, ms in delays][::-1]


def _moment(connection: Connection, hero_id: str, found: _Listed) -> Moment:
    stream = room_stream(found.room_id) if found.room_id else hero_stream(hero_id)
    commit = remark = code = summary = None
    try:
        before = log.head_at(connection, stream, found.version - 1)
        entry = next(log.walk(connection, stream, before, page=1), None)
    except Damaged:
        entry = None
    if entry is not None and entry.commit.version == found.version:
        commit, remark = entry.commit, _remark(connection, stream, found.version, entry.row.caller)
    if found.kind == "room":
        rooms = builtin().table("rooms")
        code = connection.scalar(select(rooms.c.code).where(rooms.c.room_id == found.room_id))
    elif found.kind == "match":
        summary = _summary(connection, hero_id, found.match_id)
    where = (found.place, found.kind, stream, found.version)
    return Moment(*where, commit, found.match_id, found.killer, code, remark, summary)


def _remark(connection: Connection, stream: str, version: int, caller: str | None) -> Remark | None:
    if caller is None or not caller.startswith("staff:"):
        return None
    texts = personal.of_commit(connection, stream, version)
    return Remark(caller.removeprefix("staff:"), texts.get("reason"), texts.get("ticket"))


def _summary(connection: Connection, hero_id: str, match_id: str | None) -> MatchSummary | None:
    match, player = builtin().table("matches").c, builtin().table("match_players").c
    blows = builtin().table("boss_damage").c
    to_boss = select(func.coalesce(func.sum(blows.damage), 0)).where(
        blows.match_id == match_id, blows.hero_id == hero_id
    )
    dealt = (player.enemy_damage + to_boss.scalar_subquery()).cast(BigInteger)
    query = select(
        *(match.mode, match.party_size, match.outcome, match.duration_ms),
        *(dealt, player.damage_taken, player.kills, player.deaths, player.xp),
    ).where(
        match.match_id == player.match_id, player.match_id == match_id, player.hero_id == hero_id
    )
    found = connection.execute(query).first()
    return MatchSummary(*found) if found else None
