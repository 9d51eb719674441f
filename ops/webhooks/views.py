"""A webhook as an admin sees it, with its backlog and without its secret."""

from contextlib import suppress
from typing import Literal

from yarl import URL

from events.base import Value
from events.times import to_iso
from ops.staff.calls import Call
from ops.webhooks.messages import messages_in
from persistence.errors import Unreachable
from persistence.event_feed.cursors import BadCursor
from persistence.webhooks import records
from persistence.webhooks.records import Pause, Webhook

BACKLOG_PAGES, COMMITS_PER_PAGE = 5, 2000


class Backlog(Value, frozen=True):
    messages: int
    more: bool
    """Whether there may be more: only a stretch of the log is looked at."""
    since: str | None
    """The time of the oldest message or, if none was found, of the last commit looked at."""


class LastError(Value, frozen=True):
    at: str
    problem: str
    message_id: str | None


class WebhookView(Value, frozen=True):
    name: str
    url: str
    types: list[str]
    kinds: list[str]
    created_at: str
    status: Literal["active", "failing", "paused"]
    paused_by: Pause | None
    cursor: str
    backlog: Backlog
    delivered: int
    delivered_at: str | None
    failures: int
    """In a row."""
    last_error: LastError | None


async def listed(call: Call) -> list[WebhookView]:
    return [await view_of(call, one) for one in await call.database.read(records.listed)]


async def view_of(call: Call, webhook: Webhook) -> WebhookView:
    now, url, last = webhook.progress, URL(webhook.url), webhook.progress.last_failure
    return WebhookView(
        name=webhook.name,
        url=str(url.with_password("***")) if url.password else webhook.url,
        types=list(webhook.wanted.types),
        kinds=list(webhook.wanted.kinds),
        created_at=to_iso(webhook.created_at),
        status="paused" if webhook.paused else "failing" if now.failures else "active",
        paused_by=webhook.paused,
        cursor=now.cursor,
        backlog=await _backlog(call, webhook),
        delivered=now.delivered,
        delivered_at=_iso(now.delivered_at),
        failures=now.failures,
        last_error=LastError(to_iso(last.at), last.problem, last.message_id) if last else None,
    )


async def _backlog(call: Call, webhook: Webhook) -> Backlog:
    after, done = webhook.progress.cursor, set(webhook.progress.done)
    count, oldest, reached = 0, None, None
    with suppress(BadCursor, Unreachable):  # The webhook must still be listed.
        for _ in range(BACKLOG_PAGES):
            page = await call.shared.feed_reader.read(after, webhook.wanted, COMMITS_PER_PAGE)
            for message in messages_in(page.commits, but=done):
                count, oldest = count + 1, oldest or message.at
            if not page.more:
                return Backlog(count, False, _iso(oldest))
            after, reached = page.next, page.reached_at
    return Backlog(count, True, _iso(oldest or reached))


def _iso(at: int | None) -> str | None:
    return None if at is None else to_iso(at)
