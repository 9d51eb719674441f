"""What staff have done. An entry is a `Change`, so it commits with the action that it records."""

from collections.abc import Mapping
from typing import Any

import msgspec
from sqlalchemy import Column, ColumnElement, Connection, Index, func, select

from events.base import Value
from persistence.accounts.personal import search_key
from persistence.db.changes import Change, inserts
from persistence.db.schema import staff_audit

JOB_KEY = "bulkJob"
"""The first of the details of each entry that a job writes for one player."""

Index("staff_audit_by_hero", staff_audit.c.hero_id, staff_audit.c.id)

_enter = inserts(staff_audit, *(column.name for column in staff_audit.c if column.name != "id"))


class Entry(Value, frozen=True):
    id: int
    at: int
    staff: str
    action: str
    player_id: str | None
    hero_id: str | None
    details: dict[str, Any]
    reason: str | None
    ticket: str | None


def entry(
    at: int,
    staff: str,
    action: str,
    details: Mapping[str, object],
    *,
    player_id: str | None = None,
    hero_id: str | None = None,
    reason: str | None = None,
    ticket: str | None = None,
) -> Change:
    """`reason` and `ticket` are erased with the player. `details` are kept for ever."""
    encoded = msgspec.json.encode(details).decode()
    return _enter(at, staff, action, player_id, hero_id, encoded, reason, ticket and ticket.strip())


def entries(
    connection: Connection,
    limit: int | None,
    *,
    before: int | None = None,
    staff: str | None = None,
    player_id: str | None = None,
    hero_id: str | None = None,
    ticket: str | None = None,
    action: str | None = None,
    until: int | None = None,
) -> list[Entry]:
    """Newest first. `before` is the id of the previous page's last entry.

    A bulk job is one entry, unless a player or a hero is asked for.
    """
    query = select(staff_audit).order_by(staff_audit.c.id.desc()).limit(limit)
    if before is not None:
        query = query.where(staff_audit.c.id < before)
    if staff:
        query = query.where(_in_any_case(connection, staff_audit.c.staff, staff, search_key(staff)))
    if ticket:
        query = query.where(_in_any_case(connection, staff_audit.c.ticket, ticket.strip()))
    if until is not None:
        query = query.where(staff_audit.c.at <= until)
    for column, wanted in {"player_id": player_id, "hero_id": hero_id, "action": action}.items():
        if wanted:
            query = query.where(staff_audit.c[column] == wanted)
    if not (player_id or hero_id or action):
        query = query.where(~staff_audit.c.details.startswith(f'{{"{JOB_KEY}":'))
    return [
        Entry(**{**row, "details": msgspec.json.decode(row["details"])})
        for row in connection.execute(query).mappings()
    ]


def _in_any_case(connection: Connection, column: Column[str], *texts: str) -> ColumnElement[bool]:
    """In the very form that revision 0015 indexes."""
    if connection.dialect.name == "sqlite":
        return column.collate("NOCASE").in_(set(texts))
    return func.lower(column).in_([func.lower(text) for text in set(texts)])
