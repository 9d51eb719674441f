"""Publishing content and rolling it back, for the staff API and the console alike."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from events.base import Value
from events.times import to_iso
from gateway.http import Refused
from ops.content import uploads
from ops.content.differences import ContentChange, differences
from ops.content.live import STARTED_CONTENT, UNREADABLE
from ops.staff.calls import Call
from persistence.db import settings
from persistence.db.changes import Change, apply
from persistence.db.database import Connection
from persistence.nodes import formats
from persistence.streams import contents, releases
from persistence.streams.releases import Action, Release
from rules.refusal import refusal

PAGE = 50
MOST_CHANGES = 500
LONGEST_NAME = 64
TRIES = 5
"""A change begins again if another comes first, unless it expects a version."""

Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{12}$", max_length=12)]

BAD_NAME = refusal(
    "BAD_MESSAGE", "A name is one line of 1 to 64 characters, with no space at either end."
)
NOTHING_BEFORE = refusal("WRONG_STATE", "There is no earlier content to go back to.")
LIVE_HAS_CHANGED = refusal(
    "STATE_CHANGED", "Other content has gone live since the preview. Look at it again."
)
OLDER_NODE = refusal(
    "WRONG_STATE", "A node of an older release would keep its own content. Finish the deploy first."
)


class ContentVersion(Value, frozen=True):
    version: str
    name: str | None


class ContentEffect(Value, frozen=True):
    before: ContentVersion
    after: ContentVersion
    changes: list[ContentChange]
    """The first of `change_count`."""
    change_count: int
    warnings: list[str]


class ContentRelease(Value, frozen=True):
    number: int
    version: str
    name: str | None
    action: Action
    at: str
    staff: str | None


class ContentHistory(Value, frozen=True):
    live: ContentVersion
    serving: str
    """This node's version. It differs from the live one if the node cannot read that."""
    previous: ContentVersion | None
    """What a rollback goes back to."""
    releases: list[ContentRelease]
    next: int | None
    """Give it as `before`, for older releases."""


class Order(NamedTuple):
    """Whether to do it, or only to show what it would do."""

    for_real: bool
    expected_version: str | None = None
    reason: str | None = None
    ticket: str | None = None


class _Target(NamedTuple):
    content: Any
    name: str | None
    previous: int | None


_Choice = Callable[[Connection, Release], _Target]


def history(connection: Connection, serving: str, before: int | None = None) -> ContentHistory:
    found, live = releases.newest(connection, PAGE + 1, before), releases.live(connection)
    back = releases.numbered(connection, live.previous) if live and live.previous else None
    return ContentHistory(
        ContentVersion(live.version, live.name) if live else ContentVersion(serving, None),
        serving,
        ContentVersion(back.version, back.name) if back else None,
        [
            ContentRelease(one.number, one.version, one.name, one.action, to_iso(one.at), one.staff)
            for one in found[:PAGE]
        ],
        found[PAGE - 1].number if found[PAGE:] else None,
    )


async def publish(call: Call, name: str, files: Mapping[str, bytes], order: Order) -> ContentEffect:
    """Raises `BadContent`."""
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise Refused(BAD_NAME)
    upload = await asyncio.to_thread(uploads.unpacked, files, call.world.app)

    def choose(connection: Connection, live: Release) -> _Target:
        if (used := releases.named(connection, name)) and used.version != upload.content.version:
            taken = refusal("NAME_TAKEN", "Other content was published as {name}.", name=name)
            raise Refused(taken)
        return _Target(upload.content, name, live.number)

    say = call.words.say
    warnings = [say("{file} is no table, and is left out.", file=file) for file in upload.ignored]
    warnings += [
        say("{file} was read as {encoding}, which is a guess.", file=file, encoding=encoding)
        for file, encoding in upload.encodings.items()
    ]
    return await _change(call, "publish", choose, order, warnings)


async def roll_back(call: Call, to: str | None, order: Order) -> ContentEffect:
    """Undoes the last step that is not undone yet or, as a step of its own, goes `to` a name."""

    def choose(connection: Connection, live: Release) -> _Target:
        if to is None:
            if live.previous is None:
                raise Refused(NOTHING_BEFORE)
            back = releases.numbered(connection, live.previous)
        elif to.isprintable() and (found := releases.named(connection, to)):
            back = replace(found, previous=live.number)
        else:
            raise Refused(refusal("NOT_FOUND", "No content was published as {name}.", name=to))
        try:
            content = call.node.content.start.load(connection, back.version)
        except UNREADABLE as error:
            lost = refusal("WRONG_STATE", "That content cannot be read: {error}", error=error)
            raise Refused(lost) from None
        return _Target(content, back.name, back.previous)

    return await _change(call, "rollback", choose, order, [])


async def _change(
    call: Call, action: Action, choose: _Choice, order: Order, warnings: list[str]
) -> ContentEffect:
    """All that takes long comes before the write, which every commit waits for."""
    world = call.world
    for _ in range(TRIES):
        live = await call.node.content.catch_up()
        old = world.content
        live = live or Release(1, old.version, None, "start", world.now_ms(), None, None)
        if order.expected_version not in (None, live.version):
            break
        await call.database.read(_require_newer_nodes)
        target = await call.database.read(choose, live)
        changes = await asyncio.to_thread(list, differences(old, target.content))
        effect = ContentEffect(
            ContentVersion(live.version, live.name),
            ContentVersion(target.content.version, target.name),
            changes[:MOST_CHANGES],
            len(changes),
            warnings + await _warnings_of_features(call, target.content),
        )
        if not order.for_real:
            return effect
        details = {
            "name": target.name,
            "version": target.content.version,
            "replaced": live.name or live.version,
            "changes": len(changes),
        }
        entry = call.audit(f"{action}_content", details, reason=order.reason, ticket=order.ticket)
        step = (target.name, action, world.now_ms(), call.staff.name, target.previous)
        release = Release(live.number + 1, target.content.version, *step)
        if await call.database.write(_record, live, release, target.content, entry):
            await call.node.content.announce()
            return effect
    raise Refused(LIVE_HAS_CHANGED)


async def _warnings_of_features(call: Call, content: Any) -> list[str]:
    sources = (warn for one in call.world.app.features.values() for warn in one.content_warnings)
    return [warning for warn in sources for warning in await warn(call, content)]


def _record(
    connection: Connection, live: Release, release: Release, content: Any, audit_entry: Change
) -> bool:
    """False if another change has come first."""
    releases.lock(connection)
    _require_newer_nodes(connection)
    if (stored := releases.live(connection)) is None:
        releases.add(connection, live)
        settings.set_default(connection, STARTED_CONTENT, live.version)
    elif stored.number != live.number:
        return False
    contents.keep(connection, content)  # Also mends a stored copy that is damaged.
    if (release.version, release.name) != (live.version, live.name):
        releases.add(connection, release)
        apply(connection, [audit_entry])
    return True


def _require_newer_nodes(connection: Connection) -> None:
    if releases.FORMAT in formats.withheld(connection):
        raise Refused(OLDER_NODE)
