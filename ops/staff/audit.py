"""Reading the audit log, a page at a time."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from ops.staff.calls import Call
from persistence.accounts import audit_log

PAGE = 50


class Filter(Value, frozen=True):
    staff: str | None = None
    player: str | None = None
    before: Annotated[int, Meta(ge=1, le=2**53)] | None = None


async def page(call: Call) -> tuple[list[audit_log.Entry], int | None]:
    """The entries that the query string asks for, and the `before` of the next page."""
    wanted = call.query(Filter)
    found = await call.database.read(
        audit_log.entries,
        PAGE + 1,
        before=wanted.before,
        staff=wanted.staff,
        player_id=wanted.player,
    )
    return found[:PAGE], found[PAGE - 1].id if found[PAGE:] else None
