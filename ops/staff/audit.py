"""Reading the audit log, a page at a time."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from ops.staff.calls import Call
from persistence.accounts import audit_log, finding
from persistence.db.database import Connection
from rules.refusal import refusal

PAGE = 50

SEVERAL_HEROES = refusal("BAD_MESSAGE", "Several heroes have that name. Give the id of one.")


class Filter(Value, frozen=True):
    staff: str | None = None
    player: str | None = None
    before: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    hero: str | None = None
    """An id, or a name that only one hero has."""
    ticket: str | None = None


async def page(
    call: Call, wanted: Filter | None = None
) -> tuple[list[audit_log.Entry], int | None]:
    """The entries that the query string asks for, and the `before` of the next page."""
    wanted = wanted or call.query(Filter)
    found = await call.database.read(entries, wanted, PAGE + 1)
    return found[:PAGE], found[PAGE - 1].id if found[PAGE:] else None


def entries(connection: Connection, wanted: Filter, limit: int) -> list[audit_log.Entry]:
    hero = (wanted.hero or "").strip()
    if hero and not audit_log.entries(connection, 1, hero_id=hero):
        hero, *namesakes = finding.characters_named(connection, hero) or [hero]
        if namesakes:
            raise Refused(SEVERAL_HEROES)
    return audit_log.entries(
        connection,
        limit,
        before=wanted.before,
        staff=wanted.staff,
        player_id=wanted.player and wanted.player.strip(),
        hero_id=hero,
        ticket=wanted.ticket,
    )
