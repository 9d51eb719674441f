"""Any match, past or running, as the commits that its players were sent."""

from typing import Annotated, Literal

import msgspec
from aiohttp import web
from msgspec import Meta

from events.base import Value
from events.combat import Spawned
from gateway import outbound
from gateway.game.names import HeroNames
from gateway.game.views import Names
from gateway.http import unless_refused
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.db.database import Connection
from persistence.errors import Damaged
from persistence.rooms import recordings
from persistence.streams import contents
from rules.catalog import Catalog, catalog
from rules.refusal import refusal

NO_SUCH_MATCH = refusal("NOT_FOUND", "There is no such match.", "그런 경기는 없습니다.")
NOT_IN_MATCH = refusal(
    "NOT_FOUND", "That commit is not part of such a match.", "그 커밋은 해당 경기의 것이 아닙니다."
)
_COMPRESS_OFF_LOOP_BYTES = 16 * 1024

routes = Routes()


class Cursor(Value, frozen=True):
    after: Annotated[int, Meta(ge=1, lt=2**31)] | None = None


class Damage(Value, frozen=True):
    stream: str
    version: int
    problem: str


class CommitsPage(Value, frozen=True):
    commits: list[outbound.Events]
    names: Names
    """Of the heroes who enter in these commits, but for those who have been erased."""
    after: int
    status: Literal["more", "running", "ended", "damaged"]
    """After `more`, ask again with `after` at once; after `running`, in a while."""
    damage: Damage | None


@routes.get("/v1/staff/matches/{id}/commits", role="support")
async def commits(call: Call) -> web.Response:
    after = call.query(Cursor).after
    found = await call.database.read(recordings.page_of, call.part("id"), after)
    page = unless_refused(found or (NO_SUCH_MATCH if after is None else NOT_IN_MATCH))
    events = (event for commit in page.commits for event in commit.events)
    heroes = [e.body for e in events if isinstance(e, Spawned) and e.team == "heroes"]
    harm = page.damage
    body = CommitsPage(
        [outbound.public(commit) for commit in page.commits],
        await HeroNames(call.services).of(heroes),
        page.after,
        "damaged" if harm else "ended" if page.ended else "more" if page.full else "running",
        Damage(harm.stream, harm.version, harm.problem) if harm else None,
    )
    response = web.Response(
        body=outbound.encode(body),
        content_type="application/json",
        zlib_executor_size=_COMPRESS_OFF_LOOP_BYTES,
    )
    response.enable_compression()
    return response


@routes.get("/v1/staff/matches/{id}/catalog", role="support")
async def catalog_of_match(call: Call) -> Catalog:
    """That of the match's own content or, if this release cannot read it, of today's."""
    _, started = await opening(call)
    own = await call.database.read(_stored_catalog, started.content_version)
    return own or catalog(call.world.content)


async def opening(call: Call) -> recordings.Opening:
    found = await call.database.read(recordings.opening_of, call.part("id"))
    return unless_refused(found or NO_SUCH_MATCH)


def _stored_catalog(connection: Connection, version: str) -> Catalog | None:
    try:
        return catalog(contents.load(connection, version))
    except (Damaged, msgspec.DecodeError):
        return None
