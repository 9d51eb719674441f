"""Reads a ladder. No query costs more for a longer ladder, or for a place further down."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from persistence.accounts import personal
from persistence.apps import app_of
from persistence.db import driver
from persistence.leaderboards.leaderboard_entries import RANKED, EntryRow
from persistence.projector.ranking import Ranking
from rules.features.personal import Reference

_RANKING = Ranking(EntryRow.table, *RANKED)
_ENTRIES = (
    "SELECT standing, at, player_id, score, match_id, character_id, name_reference "
    f"FROM {EntryRow.table} WHERE"
)
_PLACE = "(standing, at, player_id)"
_AFTER = f"{_ENTRIES} ladder = ? AND {_PLACE} > (?, ?, ?) ORDER BY standing, at, player_id LIMIT ?"
_BEFORE = (
    f"{_ENTRIES} ladder = ? AND {_PLACE} < (?, ?, ?) "
    "ORDER BY standing DESC, at DESC, player_id DESC LIMIT ?"
)
_OWN = f"{_ENTRIES} player_id = ? AND ladder || '' = ?"  # So that no planner walks the ladder.
_OF_MATCH = f"SELECT board, period FROM {EntryRow.table} WHERE match_id = ? AND status = 'listed'"

Place = tuple[int, str, str]
"""The order of a ladder: the standing, the time and the player."""
TOP: Place = (-(2**53), "", "")


class Entry(NamedTuple):
    standing: int
    at: str
    player_id: str
    score: int
    match_id: str | None
    character_id: str | None
    name_reference: str | None

    @property
    def place(self) -> Place:
        return self.standing, self.at, self.player_id


class Page(NamedTuple):
    entries: list[Entry]
    own: Entry | None
    ranks: dict[int, int]
    """By standing."""
    names: dict[str, str]
    """By player."""
    total: int
    has_more: bool


def page(
    connection: Connection, ladder: str, player_id: str, limit: int, after: Place | None
) -> Page:
    """The entries that follow a place or, with None, those around the player's."""
    own = next(iter(_entries(connection, _OWN, player_id, ladder)), None)
    if after is None and own is not None:
        above = _entries(connection, _BEFORE, ladder, *own.place, limit)[::-1]
        below = _entries(connection, _AFTER, ladder, *own.place, limit)
        # The player is in the middle, unless that would leave the page short.
        wanted_above = max((limit - 1) // 2, limit - 1 - len(below))
        found = [*above[max(0, len(above) - wanted_above) :], own, *below]
    else:
        found = _entries(connection, _AFTER, ladder, *after or TOP, limit + 1)
    entries, size = found[:limit], _RANKING.size(connection, ladder)
    ranks = _ranks(connection, ladder, entries)
    if own is not None and own.standing not in ranks:
        ranks |= _ranks(connection, ladder, [own])
    names = _names(connection, [*entries, own] if own else entries)
    return Page(entries, own, ranks, names, size, len(found) > limit)


def listings_of(connection: Connection, match_id: str) -> list[tuple[str, str]]:
    """The board and the period of each listed entry that the match is behind."""
    return driver.execute(connection, _OF_MATCH, [match_id])


def _entries(connection: Connection, sql: str, *values: object) -> list[Entry]:
    return list(map(Entry._make, driver.execute(connection, sql, values)))


def _ranks(connection: Connection, ladder: str, entries: Sequence[Entry]) -> dict[int, int]:
    """A page may begin in the middle of a tie. From its second score on, ranks go by position."""
    ranks: dict[int, int] = {}
    first_position = 0
    for index, entry in enumerate(entries):
        if entry.standing not in ranks:
            if len(ranks) < 2:
                first_position = _RANKING.before(connection, ladder, entry.standing) + 1 - index
            ranks[entry.standing] = first_position + index
    return ranks


def _names(connection: Connection, entries: Sequence[Entry]) -> dict[str, str]:
    characters, references = app_of(connection).character, {}
    for entry in entries:
        if characters and entry.character_id:
            references[entry.player_id] = personal.present_name(
                characters.stream(entry.character_id)
            )
        elif given := Reference.parse(entry.name_reference or ""):
            references[entry.player_id] = given
    return personal.texts_by_key(connection, references)
