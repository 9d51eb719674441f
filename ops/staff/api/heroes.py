"""Looking at heroes, and putting them right."""

from typing import Annotated

from msgspec import Meta

from actors.receipts import digest_of, send_once
from events.base import Value
from events.streams import hero_stream
from gateway.http import unless_refused
from gateway.inbound import Id
from ops.staff.desk import Call, time_in
from ops.staff.routing import Routes
from persistence.models import HERO
from persistence.replay import replay
from persistence.rows import Cause
from rules.hero.commands import GrantXp
from rules.hero.refusals import NO_SUCH_HERO

MAX_GRANT_XP = 10**9

routes = Routes()


class Grant(Value, frozen=True):
    id: Id
    xp: Annotated[int, Meta(ge=1, le=MAX_GRANT_XP)]
    reason: Annotated[str, Meta(min_length=1, max_length=2000, pattern=r"^[^\x00]*$")]


@routes.get("/v1/staff/heroes/{id}", role="support")
async def show(call: Call) -> object:
    at = time_in("at", call.request.query.get("at"))
    if at is None:
        hero = unless_refused(await call.node.directory.hero(call.part("id")))
    else:
        then = await call.database.read(replay, HERO, hero_stream(call.part("id")), at=at)
        hero = unless_refused(then.state or NO_SUCH_HERO)
    return {"hero": await call.services.names.hero_view(hero.character)}


@routes.post("/v1/staff/heroes/{id}/grants", role="support")
async def grant(call: Call) -> object:
    body, stream = await call.body(Grant), hero_stream(call.part("id"))
    digest = digest_of(("grant", stream, body.xp))
    cause = Cause(call.staff.caller, body.id, digest, {"reason": body.reason})
    outcome = await send_once(call.node.directory, stream, GrantXp(body.xp), cause)
    return {"hero": await call.services.names.hero_view(unless_refused(outcome).state.character)}
