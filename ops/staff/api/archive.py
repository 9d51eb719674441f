"""Archiving on request."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from gateway.inbound import PRINTABLE, bad_message
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.archive import outside
from persistence.archive.archiver import Archiver, Step
from persistence.projector.running import caught_up
from persistence.streams.tail import START, Position
from persistence.tasks import wait_at_most

PROJECTIONS_WAIT_S = 30

routes = Routes()

Number = Annotated[int, Meta(ge=0, lt=2**62)]


class Order(Value, frozen=True):
    older_than_ms: Number
    to: Annotated[str, Meta(max_length=4096, pattern=PRINTABLE)] | None = None
    """A folder on the server's machine, or a bucket."""
    after: tuple[Number, Number] | None = None
    """The `next` of the last reply."""


@routes.post("/v1/staff/archive", role="admin", body=Order, reply=Step)
async def archive(call: Call, order: Order) -> Step:
    """Archive for one step. Ask again until `next` is null."""
    try:
        location = None if order.to is None else outside.parse(order.to)
    except ValueError as error:
        raise Refused(bad_message(f"`to`: {error}")) from None
    if order.after is None:
        details = {"olderThanMs": order.older_than_ms, "to": location}
        await call.world.writer.write([call.audit("archive", details)])
        # Archiving goes only as far as the projections have come.
        await wait_at_most(PROJECTIONS_WAIT_S, caught_up(call.database))
    archiver = Archiver(call.database, call.world.now_ms, order.older_than_ms, location)
    return await archiver.step(Position(*order.after or START))
