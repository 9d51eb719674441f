"""Finding heroes, looking at them, and putting them right."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict

from events.base import Value
from gateway.game.names import HeroNames
from gateway.http import Refused
from gateway.inbound import Id
from ops.game import corrections, heroes
from ops.game.corrections import Correction, Proposal, Xp
from ops.game.story.differences import differences
from ops.game.story.words import Words
from ops.staff.api.streams import When
from ops.staff.calls import Call, time_in
from ops.staff.correcting import Reason, Ticket
from ops.staff.routing import Routes
from persistence.game import roster
from persistence.game.search import search
from persistence.game.timeline import Kind
from rules.refusal import refusal

NO_SUCH_VERSION = refusal(
    "NOT_FOUND", "The hero has not reached that version, or a repair gave it up."
)

routes = Routes()


class Search(Value, frozen=True):
    q: Annotated[str, Meta(max_length=256)]


class Span(Value, frozen=True):
    start: str = field(name="from")
    end: str | None = field(name="to", default=None)


class Filter(Value, frozen=True):
    since: str | None = None
    until: str | None = None
    kind: Kind | None = None
    match: str | None = None
    before: heroes.Cursor | None = None


class Grant(Value, frozen=True):
    id: Id
    xp: Xp
    reason: Reason
    ticket: Ticket | None = None


@routes.get("/v1/staff/heroes", role="support")
async def find(call: Call) -> object:
    text = call.query(Search).q
    await heroes.is_current(call)
    return {"found": list(map(heroes.found_view, await call.database.read(search, text)))}


@routes.get("/v1/staff/heroes/{id}", role="support")
async def show(call: Call) -> object:
    when = call.query(When)
    at = time_in("at", when.at)
    then = await heroes.character(call, call.part("id"), at=at, version=when.version)
    if at is None and when.version not in (None, then.version):
        raise Refused(NO_SUCH_VERSION)
    return {
        "hero": await HeroNames(call.services).hero_view(then),
        "deleted": await call.database.read(roster.is_deleted, then.id),
        "formerNames": await call.database.read(heroes.former_names, then.id),
    }


@routes.get("/v1/staff/heroes/{id}/diff", role="support")
async def compare(call: Call) -> object:
    span, view = call.query(Span), HeroNames(call.services).hero_view
    before = await heroes.character(call, call.part("id"), at=time_in("from", span.start))
    after = await heroes.character(call, call.part("id"), at=time_in("to", span.end))
    changes = differences(before, after, Words.of(call.words))
    return {"before": await view(before), "after": await view(after), "differences": changes}


@routes.get("/v1/staff/heroes/{id}/timeline", role="support")
async def timeline(call: Call) -> object:
    wanted = call.query(Filter)
    await heroes.owner_of(call, call.part("id"))
    current = await heroes.is_current(call)
    page = await call.database.read(
        heroes.page,
        call.part("id"),
        Words.of(call.words),
        kind=wanted.kind,
        match_id=wanted.match,
        since=time_in("since", wanted.since),
        until=time_in("until", wanted.until),
        before=wanted.before,
    )
    return asdict(page) | {"current": current}


@routes.post("/v1/staff/heroes/{id}/previews", role="support")
async def preview(call: Call) -> object:
    return await corrections.preview(call, call.part("id"), await call.body(Proposal))


@routes.post("/v1/staff/heroes/{id}/corrections", role="support")
async def correct(call: Call) -> object:
    hero, effect = await corrections.correct(call, call.part("id"), await call.body(Correction))
    return {"hero": await HeroNames(call.services).hero_view(hero)} | asdict(effect)


@routes.post("/v1/staff/heroes/{id}/grants", role="support")
async def grant(call: Call) -> object:
    correction = Correction(kind="grant_xp", **asdict(await call.body(Grant)))
    hero, _ = await corrections.correct(call, call.part("id"), correction)
    return {"hero": await HeroNames(call.services).hero_view(hero)}
