"""Any match, past or running, as the commits that its players were sent."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Literal

import msgspec
from aiohttp import web
from msgspec import Meta

from events.base import Commit, Value
from gateway import outbound
from gateway.http import unless_refused
from ops.staff.calls import Call
from ops.staff.routing import Routes
from ops.staff.streams import Damage
from persistence.apps import app_of
from persistence.db.database import Connection
from persistence.errors import Damaged
from persistence.rooms import recordings
from persistence.streams import contents
from rules.refusal import refusal

NO_SUCH_MATCH = refusal("NOT_FOUND", "There is no such match.")
NOT_IN_MATCH = refusal("NOT_FOUND", "That commit is not part of such a match.")
_COMPRESS_OFF_LOOP_BYTES = 16 * 1024

routes = Routes()

NamesIn = Callable[[Call, list[Commit]], Awaitable[Mapping[str, str]]]


class Cursor(Value, frozen=True):
    after: Annotated[int, Meta(ge=1, lt=2**31)] | None = None


class CommitsPage(Value, frozen=True):
    commits: list[outbound.Events]
    names: Mapping[str, str]
    """By id, of the characters who enter in these commits, but for those who have been erased."""
    after: int
    status: Literal["more", "running", "ended", "damaged"]
    """After `more`, ask again with `after` at once; after `running`, in a while."""
    damage: Damage | None


@routes.get("/v1/staff/matches/{id}/commits", role="support")
async def commits(call: Call, names_in: NamesIn | None = None) -> web.Response:
    after = call.query(Cursor).after
    found = await call.database.read(recordings.page_of, call.part("id"), after)
    page = unless_refused(found or (NO_SUCH_MATCH if after is None else NOT_IN_MATCH))
    harm = page.damage
    body = CommitsPage(
        [outbound.public(commit) for commit in page.commits],
        await names_in(call, page.commits) if names_in else {},
        page.after,
        "damaged" if harm else "ended" if page.ended else "more" if page.full else "running",
        Damage.of(harm) if harm else None,
    )
    response = web.Response(
        body=outbound.encode(body),
        content_type="application/json",
        zlib_executor_size=_COMPRESS_OFF_LOOP_BYTES,
    )
    response.enable_compression()
    return response


@routes.get("/v1/staff/matches/{id}/catalog", role="support")
async def catalog_of_match(call: Call) -> object:
    """The catalog of the match's own content, or of today's if this release cannot read that."""
    _, started = await opening(call)
    own = await call.database.read(_stored_catalog, started.content_version, call.world.content)
    return own or call.world.app.catalog(call.world.content)


async def opening(call: Call) -> recordings.Opening:
    found = await call.database.read(recordings.opening_of, call.part("id"))
    return unless_refused(found or NO_SUCH_MATCH)


def _stored_catalog(connection: Connection, version: str, today: object) -> object:
    try:
        return app_of(connection).catalog(contents.load(connection, version, today))
    except (Damaged, msgspec.DecodeError):
        return None
