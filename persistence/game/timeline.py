"""A page of what happened to a hero, newest first.

`timeline_index` picks the page's commits from two projections. Only those commits are read from the
log, with their hashes checked, so a page costs the same however long the log is.
"""

import heapq
from collections.abc import Collection
from itertools import islice
from operator import attrgetter
from typing import Literal, get_args

from sqlalchemy import BigInteger, Connection, func, select

from events.base import Commit, Value
from events.hero import hero_stream
from events.streams import room_stream
from persistence.archive import index
from persistence.db.schema import commits
from persistence.errors import Damaged, Unreachable
from persistence.game.timeline_index import Listed, Search, SortKey
from persistence.projector.catalog import table_of
from persistence.streams import browsing, log
from persistence.streams.periods import ALWAYS, Period
from persistence.streams.remarks import Remark, remark_on

Kind = Literal["xp", "sp", "class", "name", "staff", "match", "room"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_IN_ROOMS = ("match", "room")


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
    place: SortKey
    kind: str
    stream: str
    version: int
    commit: Commit | None
    """None if it is damaged, or out of reach."""
    match_id: str | None
    killer: str | None
    room_code: str | None
    remark: Remark | None
    summary: MatchSummary | None
    at: int = 0
    """The commit's own time. The time in `place` is earlier if the server's clock ran ahead."""
    is_out_of_reach: bool = False
    """Whether the folder or bucket of its archive does not answer."""
    content_version: str | None = None


def page(
    connection: Connection,
    hero_id: str,
    limit: int,
    *,
    kinds: Collection[Kind] = KINDS,
    match_id: str | None = None,
    since: int = 0,
    until: int | None = None,
    before: SortKey | None = None,
) -> list[Moment]:
    """Lists each match as a single entry or, with `match_id`, what happened within that match.

    `since` and `until` filter by each commit's own time. `before` is the `place` of the last
    entry of the previous page.
    """
    period = Period(since, ALWAYS.latest if until is None else until)
    end = SortKey(log.NO_END if until is None else until + 1, 0)
    search = Search(connection, hero_id, period, min(before or end, end))
    if match_id is not None:
        found = search.in_match(match_id)
    else:
        found = heapq.merge(
            search.in_own_stream([kind for kind in kinds if kind not in _IN_ROOMS]),
            search.in_rooms([kind for kind in kinds if kind in _IN_ROOMS]),
            key=attrgetter("sort_key"),
            reverse=True,
        )
    return [_moment(connection, hero_id, one) for one in islice(found, limit)]


def remarks(connection: Connection, hero_id: str) -> dict[int, Remark]:
    """For the hero's whole stream, by version."""
    stream = hero_stream(hero_id)
    query = select(commits.c.version, commits.c.caller).where(commits.c.stream == stream)
    archived = browsing.between(connection, stream, 1, index.last_version(connection, stream))
    callers = [*((one.version, one.caller) for one in archived), *connection.execute(query)]
    return {
        version: remark
        for version, caller in callers
        if (remark := remark_on(connection, stream, version, caller))
    }


def _moment(connection: Connection, hero_id: str, found: Listed) -> Moment:
    stream = room_stream(found.room_id) if found.room_id else hero_stream(hero_id)
    commit = remark = code = summary = content_version = None
    is_out_of_reach = False
    try:
        entry = next(log.walk_from(connection, stream, found.version, page=1), None)
    except (Damaged, Unreachable) as error:
        entry, is_out_of_reach = None, isinstance(error, Unreachable)
    if entry is not None and entry.commit.version == found.version:
        commit, content_version = entry.commit, entry.row.content_version
        remark = remark_on(connection, stream, found.version, entry.row.caller)
    if found.kind == "room":
        rooms = table_of(connection, "rooms")
        code = connection.scalar(select(rooms.c.code).where(rooms.c.room_id == found.room_id))
    elif found.kind == "match":
        summary = _summary(connection, hero_id, found.match_id)
    where = (found.sort_key, found.kind, stream, found.version)
    return Moment(
        *where,
        commit,
        found.match_id,
        found.killer,
        code,
        remark,
        summary,
        found.at,
        is_out_of_reach,
        content_version,
    )


def _summary(connection: Connection, hero_id: str, match_id: str | None) -> MatchSummary | None:
    match, player = table_of(connection, "matches").c, table_of(connection, "match_players").c
    blows = table_of(connection, "boss_damage").c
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
