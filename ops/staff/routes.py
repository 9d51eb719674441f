"""The staff API."""

import re
from typing import Annotated

from aiohttp import web
from msgspec import Meta

from actors.receipts import digest_of, send_once
from events.base import Value
from events.streams import hero_stream
from events.times import from_iso
from gateway.http import Refused, json_body, json_reply, unless_refused
from gateway.inbound import PRINTABLE, Id, bad_message
from gateway.services import Services
from ops.staff.auth import StaffAuth
from persistence.models import HERO
from persistence.replay import replay
from persistence.rows import Cause
from rules.hero.commands import GrantXp
from rules.hero.refusals import NO_SUCH_HERO
from rules.hero.state import Hero

MAX_GRANT_XP = 10**9

_HERO = r"/v1/staff/heroes/{id:[^/\x00]+}"


class CustomLogin(Value, frozen=True):
    external_id: Annotated[str, Meta(min_length=1, max_length=256, pattern=PRINTABLE)]


class Grant(Value, frozen=True):
    id: Id
    xp: Annotated[int, Meta(ge=1, le=MAX_GRANT_XP)]
    reason: Annotated[str, Meta(min_length=1, max_length=2000, pattern=r"^[^\x00]*$")]


class StaffRoutes:
    def __init__(self, services: Services, auth: StaffAuth) -> None:
        self._services, self._auth = services, auth

    def add_to(self, app: web.Application) -> None:
        app.router.add_post("/v1/auth/custom", self._log_in_custom)
        app.router.add_get(_HERO, self._show_hero)
        app.router.add_post(f"{_HERO}/grants", self._grant)

    async def _log_in_custom(self, request: web.Request) -> web.Response:
        self._auth.name_behind(request)
        body = await json_body(request, CustomLogin)
        return json_reply(await self._services.logins.custom(body.external_id))

    async def _show_hero(self, request: web.Request) -> web.Response:
        self._auth.name_behind(request)
        hero_id = request.match_info["id"]
        if "at" not in request.query:
            return await self._reply(unless_refused(await self._services.directory.hero(hero_id)))
        try:  # The plus of an offset arrives as a space unless it was escaped.
            at = from_iso(re.sub(r"(:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)", r"\1+", request.query["at"]))
        except ValueError as error:
            raise Refused(bad_message(f"`at`: {error}")) from None
        then = await self._services.world.database.read(replay, HERO, hero_stream(hero_id), at=at)
        return await self._reply(unless_refused(then.state or NO_SUCH_HERO))

    async def _grant(self, request: web.Request) -> web.Response:
        staff = self._auth.name_behind(request)
        grant, stream = await json_body(request, Grant), hero_stream(request.match_info["id"])
        digest = digest_of(("grant", stream, grant.xp))
        cause = Cause(f"staff:{staff}", grant.id, digest, {"reason": grant.reason})
        outcome = await send_once(self._services.directory, stream, GrantXp(grant.xp), cause)
        return await self._reply(unless_refused(outcome).state)

    async def _reply(self, hero: Hero) -> web.Response:
        return json_reply({"hero": await self._services.names.hero_view(hero.character)})
