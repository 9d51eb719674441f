"""Bringing in saved heroes."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from gateway.inbound import bad_message
from ops.game.imports.entry import MAX_BATCH, Entry, Report
from ops.game.imports.intake import take_in
from ops.staff.calls import Call
from ops.staff.routing import Routes

routes = Routes()


class Heroes(Value, frozen=True):
    heroes: Annotated[list[Entry], Meta(max_length=MAX_BATCH)]


class Reports(Value, frozen=True):
    heroes: list[Report]
    """In the order of the request."""


@routes.post("/v1/staff/imports", role="admin", body=Heroes, reply=Reports)
async def import_heroes(call: Call, given: Heroes) -> Reports:
    """Import saved heroes."""
    if len({entry.id for entry in given.heroes}) < len(given.heroes):
        raise Refused(bad_message("`heroes` has an id twice"))
    return Reports(await take_in(call, given.heroes))
