"""Any feature's streams: looking at them, a player's history across them, and corrections."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from events.base import Value
from gateway.endpoints import of_app
from ops.staff import correcting, health, players, streams, tickets
from ops.staff.calls import Call, time_in
from ops.staff.correcting import Proposal, Request, Ticket
from ops.staff.routing import Routes
from ops.staff.streams import Commits, History, State, Version
from ops.staff.tickets import WarnedEffect
from persistence.integrity.health import Health
from rules.features.messages import Correction

STREAM, PLAYER = "/v1/staff/streams/{stream}", "/v1/staff/players/{id}"
OF_STREAM, OF_PLAYER = of_app("StreamCorrection"), of_app("PlayerCorrection")

routes = Routes()


class When(Value, frozen=True):
    at: str | None = None
    version: Annotated[int, Meta(ge=1, lt=2**31)] | None = None


class Later(Value, frozen=True):
    after: Version = 0


class Older(Value, frozen=True):
    before: Annotated[int, Meta(ge=1, le=2**53)] | None = None


class Draft(Proposal, frozen=True, kw_only=True):
    ticket: Ticket | None = None


class PlayerHistory(History, frozen=True):
    health: Health


@routes.get(STREAM, role="support", query=When, reply=State)
async def show(call: Call, when: When) -> State:
    """Show any stream's state, now or at any moment."""
    stream, at = call.part("stream"), time_in("at", when.at)
    state = await call.database.read(streams.state_of, stream, version=when.version, at=at)
    return await call.database.read(health.with_damage, state)


@routes.get(f"{STREAM}/commits", role="support", query=Later, reply=Commits)
async def commits(call: Call, later: Later) -> Commits:
    """Read a stream's commits, oldest first."""
    return await call.database.read(streams.commits, call.part("stream"), call.words, later.after)


@routes.get(f"{PLAYER}/history", role="support", query=Older, reply=PlayerHistory)
async def history(call: Call, older: Older) -> PlayerHistory:
    """Read what a player has done in all streams, newest first."""
    player = await players.standing(call, call.part("id"))
    page = await call.database.read(streams.history, player.id, call.words, older.before)
    return PlayerHistory(
        page.entries, page.next, await call.database.read(health.of_player, player.id)
    )


@routes.post(
    f"{STREAM}/previews", role="support", body=Annotated[Draft, OF_STREAM], reply=WarnedEffect
)
@routes.post(
    f"{PLAYER}/previews", role="support", body=Annotated[Draft, OF_PLAYER], reply=WarnedEffect
)
async def preview(call: Call, draft: Draft) -> WarnedEffect:
    """Show what a correction would do."""
    stream, correction = await _addressed(call, draft.kind)
    effect = await correcting.preview(call, stream, correction)
    warnings = await tickets.warnings(call, stream, draft.kind, draft.ticket)
    return WarnedEffect(**asdict(effect), warnings=warnings)


@routes.post(
    f"{STREAM}/corrections", role="support", body=Annotated[Request, OF_STREAM], reply=WarnedEffect
)
@routes.post(
    f"{PLAYER}/corrections", role="support", body=Annotated[Request, OF_PLAYER], reply=WarnedEffect
)
async def correct(call: Call, request: Request) -> WarnedEffect:
    """Make a correction. The same `id` acts once."""
    stream, correction = await _addressed(call, request.kind)
    effect = await correcting.correct(call, stream, correction, request)
    warnings = await tickets.warnings(call, stream, request.kind, request.ticket, request.id)
    return WarnedEffect(**asdict(effect), warnings=warnings)


async def _addressed(call: Call, kind: str) -> tuple[str, Correction]:
    """The stream that the path means, and the body as a correction of it."""
    app, stream = call.world.app, call.request.match_info.get("stream")
    if stream is None:
        player = await players.standing(call, call.part("id"))
        stream = correcting.stream_of_player(app, player.id, kind)
    shape = correcting.type_of(app, stream, kind)
    return stream, correcting.decoded(shape, await call.body(dict[str, Any]))
