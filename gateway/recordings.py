"""A match as the commits that its players were sent, for whoever may watch it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self

import msgspec
from aiohttp import web
from msgspec import Meta

from actors.runtime.world import World
from events.base import Commit, Value
from gateway import outbound
from gateway.http import unless_refused
from persistence.accounts import personal
from persistence.apps import app_of
from persistence.db.database import Connection
from persistence.errors import Damaged, TooNew
from persistence.rooms import recordings
from persistence.streams import contents
from rules.refusal import refusal

NO_SUCH_MATCH = refusal("NOT_FOUND", "There is no such match.")
NOT_IN_MATCH = refusal("NOT_FOUND", "That commit is not part of such a match.")
_COMPRESS_OFF_LOOP_BYTES = 16 * 1024


class Cursor(Value, frozen=True):
    after: Annotated[int, Meta(ge=1, lt=2**31)] | None = None


class Damage(Value, frozen=True):
    stream: str
    version: int
    problem: str

    @classmethod
    def of(cls, error: Damaged | TooNew) -> Self:
        return cls(error.stream, error.version, error.problem)


class CommitsPage(Value, frozen=True):
    commits: list[outbound.Events]
    names: Mapping[str, str]
    """By id, of the characters who enter in these commits, but for those who have been erased."""
    after: int
    status: Literal["more", "running", "ended", "damaged"]
    """After `more`, ask again with `after` at once; after `running`, in a while."""
    damage: Damage | None


async def page(world: World, match_id: str, after: int | None) -> CommitsPage:
    found = await world.database.read(_page, match_id, after)
    return unless_refused(found or (NO_SUCH_MATCH if after is None else NOT_IN_MATCH))


def reply(body: CommitsPage) -> web.Response:
    response = web.Response(
        body=outbound.encode(body),
        content_type="application/json",
        zlib_executor_size=_COMPRESS_OFF_LOOP_BYTES,
    )
    response.enable_compression()
    return response


async def opening(world: World, match_id: str) -> recordings.Opening:
    found = await world.database.read(recordings.opening_of, match_id)
    return unless_refused(found or NO_SUCH_MATCH)


async def catalog(world: World, match_id: str) -> object:
    """The catalog of the match's own content, or of today's if this release cannot read that."""
    _, started = await opening(world, match_id)
    own = await world.database.read(_stored_catalog, started.content_version, world.content)
    return own or world.app.catalog(world.content)


def _page(connection: Connection, match_id: str, after: int | None) -> CommitsPage | None:
    if (found := recordings.page_of(connection, match_id, after)) is None:
        return None
    harm = found.damage
    return CommitsPage(
        [outbound.public(commit) for commit in found.commits],
        _names_in(connection, found.commits),
        found.after,
        "damaged" if harm else "ended" if found.ended else "more" if found.full else "running",
        Damage.of(harm) if harm else None,
    )


def _names_in(connection: Connection, commits: Sequence[Commit]) -> dict[str, str]:
    feature = app_of(connection).character
    if feature is None or feature.character is None or not (entering := feature.character.entering):
        return {}
    ids = filter(None, (entering(event) for commit in commits for event in commit.events))
    references = {id: personal.present_name(feature.stream(id)) for id in ids}
    return personal.texts_by_key(connection, references)


def _stored_catalog(connection: Connection, version: str, today: object) -> object:
    try:
        return app_of(connection).catalog(contents.load(connection, version, today))
    except (Damaged, msgspec.DecodeError):
        return None
