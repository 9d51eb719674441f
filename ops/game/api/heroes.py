"""Finding heroes, looking at them, and putting them right."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict

from events.base import Value
from events.hero import hero_stream
from gateway.endpoints import of_app
from gateway.game.names import HeroNames
from gateway.game.views import HeroView
from gateway.http import Refused
from gateway.inbound import Id
from ops.game import corrections, heroes
from ops.game.corrections import Correction, Proposal, Xp
from ops.game.story.differences import differences
from ops.game.story.words import Words
from ops.staff import tickets
from ops.staff.api.streams import When
from ops.staff.calls import Call, time_in
from ops.staff.correcting import Effect, Reason, Ticket
from ops.staff.routing import Routes
from ops.staff.streams import Difference
from ops.staff.tickets import WarnedEffect
from persistence.accounts.finding import MOST_SKIPPED
from persistence.game import roster
from persistence.game.search import page_of
from persistence.game.timeline import Kind
from persistence.integrity.health import Health
from rules.refusal import refusal

NO_SUCH_VERSION = refusal(
    "NOT_FOUND", "The hero has not reached that version, or a repair gave it up."
)

OF_HERO = of_app("CharacterCorrection")

routes = Routes()


class Search(Value, frozen=True):
    q: Annotated[str, Meta(max_length=256)]
    after: Annotated[int, Meta(ge=0, le=MOST_SKIPPED)] = 0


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
    next: int | None
    """Give it as `after`, for more."""


class HeroReply(Value, frozen=True):
    hero: HeroView


class HeroRecord(HeroReply, frozen=True):
    deleted: bool
    former_names: list[str]
    health: Health


class Comparison(Value, frozen=True):
    before: HeroView
    after: HeroView
    differences: list[Difference]


class Timeline(heroes.Page, frozen=True):
    current: bool
    """False if the projections are behind, so that the newest entries may be missing."""
    health: Health
    """The entries of a damaged stream may be missing too."""


class HeroEffect(Effect, frozen=True, omit_defaults=True):
    hero: HeroView
    warnings: tuple[str, ...] = ()


class Granted(HeroReply, frozen=True, omit_defaults=True):
    warnings: tuple[str, ...] = ()


class Draft(Proposal, frozen=True, kw_only=True):
    ticket: Ticket | None = None


@routes.get("/v1/staff/heroes", role="support", query=Search, reply=FoundHeroes)
async def find(call: Call, wanted: Search) -> FoundHeroes:
    """Find heroes."""
    await heroes.is_current(call)
    found, more = await call.database.read(page_of, wanted.q, wanted.after)
    return FoundHeroes(list(map(heroes.found_view, found)), more)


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
        health=await call.database.read(heroes.health_of, then.id),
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
    health = await call.database.read(heroes.health_of, call.part("id"))
    return Timeline(**asdict(page), current=current, health=health)


@routes.post(
    "/v1/staff/heroes/{id}/previews",
    role="support",
    body=Annotated[Draft, OF_HERO],
    reply=WarnedEffect,
)
async def preview(call: Call, draft: Draft) -> WarnedEffect:
    """Show what a correction would do to a hero."""
    effect = await corrections.preview(call, call.part("id"), draft)
    return WarnedEffect(**asdict(effect), warnings=await _warnings(call, draft))


@routes.post(
    "/v1/staff/heroes/{id}/corrections",
    role="support",
    body=Annotated[Correction, OF_HERO],
    reply=HeroEffect,
)
async def correct(call: Call, correction: Correction) -> HeroEffect:
    """Correct a hero. The same `id` acts once."""
    hero, effect = await corrections.correct(call, call.part("id"), correction)
    view = await HeroNames(call.services).hero_view(hero)
    warnings = await _warnings(call, correction, correction.id)
    return HeroEffect(**asdict(effect), hero=view, warnings=warnings)


@routes.post("/v1/staff/heroes/{id}/grants", role="support", body=Grant, reply=Granted)
async def grant(call: Call, given: Grant) -> Granted:
    """Grant XP to a hero. The same `id` acts once."""
    correction = Correction(kind="grant_xp", **asdict(given))
    hero, _ = await corrections.correct(call, call.part("id"), correction)
    view = await HeroNames(call.services).hero_view(hero)
    return Granted(view, await _warnings(call, correction, correction.id))


async def _warnings(
    call: Call, asked: Draft | Correction, done_as: str | None = None
) -> tuple[str, ...]:
    stream = hero_stream(call.part("id"))
    return await tickets.warnings(call, stream, asked.kind, asked.ticket, done_as)
