"""What an admin does with webhooks, in the console, the API and on the command line alike."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace
from yarl import URL

from events.base import Value
from gateway.http import Refused
from ops.console.problems import Invalid
from ops.event_feed.asking import After, filter_of, refusing_bad_cursors
from ops.staff.calls import Call
from ops.webhooks.messages import new_secret
from persistence.db.changes import Change, apply
from persistence.db.database import Connection
from persistence.event_feed import pages
from persistence.webhooks import records
from persistence.webhooks.records import Progress, Webhook
from rules.refusal import refusal

MAX_WEBHOOKS = 20

Url = Annotated[str, Meta(max_length=2000)]

NO_SUCH_WEBHOOK = refusal("NOT_FOUND", "There is no such webhook.")
NAME_TAKEN = refusal("NAME_TAKEN", "There is a webhook of that name already.")
BAD_NAME = refusal("BAD_MESSAGE", "A webhook's name has 1 to 40 of a-z, 0-9, - and _.")
BAD_ADDRESS = refusal("BAD_MESSAGE", "The address must be a whole http:// or https:// URL.")
NO_TYPES = refusal("BAD_MESSAGE", "Choose at least one type of event.")
TOO_MANY = refusal("TOO_MANY_WEBHOOKS", "A store may have {most} webhooks.", most=MAX_WEBHOOKS)
NOTHING_TO_SKIP = refusal(
    "NOTHING_TO_SKIP", "That is not the message on which this webhook is failing."
)


class NewWebhook(Value, frozen=True):
    name: str
    url: Url
    types: tuple[str, ...]
    kinds: tuple[str, ...] = ()
    after: After = pages.NOW


async def add(call: Call, new: NewWebhook) -> Webhook:
    if not re.fullmatch("[a-z0-9_-]{1,40}", new.name):
        raise Invalid("name", BAD_NAME)
    url, wanted = _address(new.url), filter_of(call.world.app, new.kinds, new.types)
    if not wanted.types:
        raise Invalid("types", NO_TYPES)
    progress = Progress(await _cursor(call, new.after))
    webhook = Webhook(new.name, url, new_secret(), wanted, call.world.now_ms(), progress)
    # The rest of an address is often a secret itself.
    details = {"name": new.name, "address": str(URL(url).origin()), "types": wanted.types}

    def write(connection: Connection, audit: Change) -> None:
        names = [name for name, _, _ in records.states(connection)]
        if new.name in names or len(names) >= MAX_WEBHOOKS:
            raise Invalid("name", NAME_TAKEN) if new.name in names else Refused(TOO_MANY)
        records.add(connection, webhook)
        apply(connection, [audit])

    await call.database.write(write, call.audit("add_webhook", details))
    return webhook


async def pause(call: Call, name: str) -> Webhook:
    return await _change(call, "pause_webhook", name, lambda one: replace(one, paused="staff"))


async def resume(call: Call, name: str, after: str | None = None) -> Webhook:
    """It also ends a back-off. With `after`, the webhook goes on from there."""
    moved = {} if after is None else {"cursor": await _cursor(call, after), "done": ()}

    def resumed(webhook: Webhook) -> Webhook:
        progress = replace(webhook.progress, failures=0, failing_since=None, **moved)
        return replace(webhook, paused=None, progress=progress)

    return await _change(call, "resume_webhook", name, resumed, after=after)


async def skip(call: Call, name: str, message_id: str) -> Webhook:
    """The id makes sure that a repeated request gives up no second message."""

    def skipped(webhook: Webhook) -> Webhook:
        now = webhook.progress
        if not (now.failures and now.last_failure and now.last_failure.message_id == message_id):
            raise Refused(NOTHING_TO_SKIP)
        progress = replace(now, done=(*now.done, message_id), failures=0, failing_since=None)
        return replace(webhook, progress=progress)

    return await _change(call, "skip_webhook_message", name, skipped, message=message_id)


async def remove(call: Call, name: str) -> None:
    await _change(call, "remove_webhook", name, None)


async def _change(
    call: Call,
    action: str,
    name: str,
    change: Callable[[Webhook], Webhook] | None,
    **details: object,
) -> Webhook:
    def write(connection: Connection, audit: Change) -> Webhook:
        if (webhook := records.lock(connection, name)) is None:
            raise Refused(NO_SUCH_WEBHOOK)
        if change is None:
            records.remove(connection, name)
        else:
            records.change(connection, webhook, webhook := change(webhook))
        apply(connection, [audit])
        return webhook

    return await call.database.write(write, call.audit(action, {"name": name} | details))


async def _cursor(call: Call, after: str) -> str:
    with refusing_bad_cursors():
        return str(await call.database.read(pages.cursor_at, after))


def _address(text: str) -> str:
    text = text.strip()
    with suppress(ValueError):
        url = URL(text)
        host = (url.raw_host or "").encode("idna")  # It raises on a name that DNS cannot hold.
        if url.scheme in ("http", "https") and host and text.isprintable() and " " not in text:
            return text
    raise Invalid("url", BAD_ADDRESS)
