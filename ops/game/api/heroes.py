"""Finding heroes, looking at them, and putting them right."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict

from events.base import Value
from gateway.game.names import HeroNames
from gateway.game.views import HeroView
from gateway.http import Refused
from gateway.inbound import Id
from ops.game import corrections, heroes
from ops.game.corrections import Correction, Proposal, Xp
from ops.game.story.differences import differences
from ops.game.story.words import Words
from ops.staff.api.streams import When
from ops.staff.calls import Call, time_in
from ops.staff.correcting import Effect, Reason, Ticket
from ops.staff.routing import Routes
from ops.staff.streams import Difference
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


class FoundHeroes(Value, frozen=True):
    found: list[heroes.FoundHero]


class HeroReply(Value, frozen=True):
    hero: HeroView


class HeroRecord(HeroReply, frozen=True):
    deleted: bool
    former_names: list[str]


class Comparison(Value, frozen=True):
    before: HeroView
    after: HeroView
    differences: list[Difference]


class Timeline(heroes.Page, frozen=True):
    current: bool
    """False if the projections are behind, so that the newest entries may be missing."""


class HeroEffect(Effect, frozen=True):
    hero: HeroView


@routes.get("/v1/staff/heroes", role="support", query=Search, reply=FoundHeroes)
async def find(call: Call, wanted: Search) -> FoundHeroes:
    """Find heroes."""
    await heroes.is_current(call)
    return FoundHeroes(list(map(heroes.found_view, await call.database.read(search, wanted.q))))


@routes.get("/v1/staff/heroes/{id}", role="support", query=When, reply=HeroRecord)
async def show(call: Call, when: When) -> HeroRecord:
    """Show a hero, now or at any moment."""
    at = time_in("at", when.at)
    then = await heroes.character(call, call.part("id"), at=at, version=when.version)
    if at is None and when.version not in (None, then.version):
        raise Refused(NO_SUCH_VERSION)
    return HeroRecord(
        hero=await HeroNames(call.services).hero_view(then),
        deleted=await call.database.read(roster.is_deleted, then.id),
        former_names=await call.database.read(heroes.former_names, then.id),
    )


@routes.get("/v1/staff/heroes/{id}/diff", role="support", query=Span, reply=Comparison)
async def compare(call: Call, span: Span) -> Comparison:
    """Compare a hero at two moments."""
    view = HeroNames(call.services).hero_view
    before = await heroes.character(call, call.part("id"), at=time_in("from", span.start))
    after = await heroes.character(call, call.part("id"), at=time_in("to", span.end))
    changes = differences(before, after, Words.of(call.words))
    return Comparison(await view(before), await view(after), changes)


@routes.get("/v1/staff/heroes/{id}/timeline", role="support", query=Filter, reply=Timeline)
async def timeline(call: Call, wanted: Filter) -> Timeline:
    """Tell what has happened to a hero, newest first."""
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
    return Timeline(**asdict(page), current=current)


@routes.post("/v1/staff/heroes/{id}/previews", role="support", body=Proposal, reply=Effect)
async def preview(call: Call, proposal: Proposal) -> Effect:
    """Show what a correction would do to a hero."""
    return await corrections.preview(call, call.part("id"), proposal)


@routes.post("/v1/staff/heroes/{id}/corrections", role="support", body=Correction, reply=HeroEffect)
async def correct(call: Call, correction: Correction) -> HeroEffect:
    """Correct a hero. The same `id` acts once."""
    hero, effect = await corrections.correct(call, call.part("id"), correction)
    return HeroEffect(**asdict(effect), hero=await HeroNames(call.services).hero_view(hero))


@routes.post("/v1/staff/heroes/{id}/grants", role="support", body=Grant, reply=HeroReply)
async def grant(call: Call, given: Grant) -> HeroReply:
    """Grant XP to a hero. The same `id` acts once."""
    correction = Correction(kind="grant_xp", **asdict(given))
    hero, _ = await corrections.correct(call, call.part("id"), correction)
    return HeroReply(await HeroNames(call.services).hero_view(hero))
