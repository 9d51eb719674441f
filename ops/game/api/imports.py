"""Bringing in saved heroes."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from gateway.inbound import bad_message
from ops.game.imports.entry import MAX_BATCH, Entry
from ops.game.imports.intake import take_in
from ops.staff.calls import Call
from ops.staff.routing import Routes

routes = Routes()


class Heroes(Value, frozen=True):
    heroes: Annotated[list[Entry], Meta(max_length=MAX_BATCH)]


@routes.post("/v1/staff/imports", role="admin")
async def import_heroes(call: Call) -> object:
    entries = (await call.body(Heroes)).heroes
    if len({entry.id for entry in entries}) < len(entries):
        raise Refused(bad_message("`heroes` has an id twice"))
    return {"heroes": await take_in(call, entries)}
