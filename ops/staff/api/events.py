"""Every commit of the log, for other systems."""

import asyncio
from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.http import Refused
from ops.event_feed.asking import After, filter_of, refusing_bad_cursors
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.event_feed.pages import FeedCommit
from rules.refusal import refusal

MAX_WAIT_S = 60
MAX_REQUESTS = 32
MAX_PAGES = 10
"""How many pages with nothing wanted a request passes over, unless it has time left to wait."""
POLL_S = 0.2

BUSY = refusal("RATE_LIMITED", "Too many requests are reading events. Try again in a few seconds.")

routes = Routes()

Names = Annotated[str, Meta(max_length=4000, description="Names, with commas between them.")]


# A misspelt parameter would give everything, or begin again from the start.
class EventsQuery(Value, frozen=True, forbid_unknown_fields=True):
    after: After | None = None
    kind: Names | None = None
    type: Names | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    wait: Annotated[float, Meta(ge=0, le=MAX_WAIT_S, description="In seconds.")] = 0


class EventsPage(Value, frozen=True):
    commits: list[FeedCommit]
    next: str
    more: bool
    """Whether to ask again at once."""


@routes.get("/v1/staff/events", role="analyst", query=EventsQuery, reply=EventsPage)
async def events(call: Call, asked: EventsQuery) -> EventsPage:
    """The commits after a cursor, each once and in order. With `wait`, it waits for the first."""
    given = call.request.query  # `asked` holds only one value of a parameter that is repeated.
    wanted = filter_of(call.world.app, given.getall("kind", ()), given.getall("type", ()))
    reader, now = call.shared.feed_reader, asyncio.get_running_loop().time
    if reader.requests >= MAX_REQUESTS:
        raise Refused(BUSY)
    after, until, pages = asked.after, now() + asked.wait, 0
    reader.requests += 1
    try:
        while True:
            with refusing_bad_cursors():
                page = await reader.read(after, wanted, asked.limit)
            after, pages = page.next, pages + 1
            goes_on = now() < until or (page.more and pages < MAX_PAGES)
            if page.commits or not goes_on or reader.is_stopping or call.request.transport is None:
                return EventsPage(page.commits, after, page.more)
            await asyncio.sleep(0 if page.more else min(POLL_S, until - now()))
    finally:
        reader.requests -= 1
