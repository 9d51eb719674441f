"""The routes with which a player logs in, and looks after their account."""

import asyncio

from aiohttp import web
from cachetools import LRUCache

from actors.account import ask_account
from actors.runtime.messages import COMMAND_ID_REUSED, Accepted
from actors.runtime.receipts import digest_of, recall
from gateway.accounts import codes, erasure
from gateway.accounts.views import (
    AccountView,
    GuestLogin,
    Logout,
    NewLink,
    OidcLogin,
    Recovery,
    RecoveryCode,
    account_view,
)
from gateway.endpoints import Done, Endpoint, Endpoints
from gateway.guesses import TOO_MANY_CODES, Guesses
from gateway.http import Refused, bearer_token, client_address, unless_refused
from gateway.inbound import bad_message
from gateway.limits import RATE_LIMITED, TokenBucket
from gateway.login import Login, device
from gateway.services import Services
from persistence.accounts import access, audit_log, privacy
from persistence.streams.rows import Cause
from rules.account import commands
from rules.account.access import ACCOUNT_ERASED, ERASED_BY_PLAYER, UNAUTHORIZED, Grant, refusal_of
from rules.account.decisions import NO_SUCH_LINK, WRONG_CODE
from rules.account.feature import Account
from rules.refusal import Refusal

MAX_TRACKED_ADDRESSES = 10_000
WRONG_CODES, WRONG_CODES_WINDOW_S = 10, 60
THE_PLAYER = "(player)"
"""Stands in the audit log for a player who erases themselves. No staff account can have it."""

endpoints = Endpoints()


class AccountRoutes:
    def __init__(self, services: Services) -> None:
        self._services, self._world, self._logins = services, services.world, services.logins
        self._buckets: LRUCache[str, TokenBucket] = LRUCache(MAX_TRACKED_ADDRESSES)
        self._wrong_codes = Guesses(WRONG_CODES, WRONG_CODES_WINDOW_S, self._world.now_ms)
        self._erasing = asyncio.Lock()

    def add_to(self, app: web.Application) -> None:
        endpoints.add_to(app, answer=self._answer)

    async def _answer(self, endpoint: Endpoint, request: web.Request) -> web.StreamResponse:
        bucket = TokenBucket(self._services.limits.rate)
        if not self._buckets.setdefault(self._address_of(request), bucket).take():
            raise Refused(RATE_LIMITED)
        if endpoint.needs_token:
            self._grant_in(request)  # A stranger is refused before their body is read.
        reply = await endpoint.answer(request, self)
        reply.headers["Cache-Control"] = "no-store"
        return reply

    @endpoints.route("POST", "/v1/auth/guest", body=GuestLogin, reply=Login)
    async def _log_in_guest(self, _request: web.Request, body: GuestLogin) -> Login:
        """Log in by a device's id. One that is not known begins a new player."""
        return await self._logins.guest(body.device_id)

    @endpoints.route("POST", "/v1/auth/oidc", body=OidcLogin, reply=Login)
    async def _log_in_by_provider(self, _request: web.Request, body: OidcLogin) -> Login:
        """Log in by an OpenID Connect provider's ID token."""
        return await self._logins.log_in(await self._services.providers.identity_in(body.id_token))

    @endpoints.route("POST", "/v1/auth/recover", body=Recovery, reply=Login)
    async def _recover(self, request: web.Request, body: Recovery) -> Login:
        """Link a device by a recovery code, and log in."""
        address = self._address_of(request)
        use = commands.UseCode(codes.hash_of(body.code), device(body.device_id))
        player_id = await self._world.database.read(access.owner_of_code, use.code_hash)
        if self._wrong_codes.spent(address):  # After the wait, so that it holds for a burst too.
            raise Refused(TOO_MANY_CODES)
        if player_id is None:
            self._wrong_codes.count(address)
            raise Refused(WRONG_CODE)
        unless_refused(await ask_account(self._services.directory, player_id, use))
        return await self._logins.log_in(use.device)

    @endpoints.route("POST", "/v1/auth/recovery-codes", reply=RecoveryCode, needs_token=True)
    async def _make_code(self, request: web.Request) -> RecoveryCode:
        """Make a recovery code."""
        grant, code = await self._caller(request), codes.new_code()
        await self._ask(grant, commands.MakeCode(codes.hash_of(code), grant.link))
        return RecoveryCode(code)

    @endpoints.route("POST", "/v1/auth/logout", body=Logout | None, reply=Done, needs_token=True)
    async def _log_out(self, request: web.Request, body: Logout | None) -> Done:
        """Revoke this token, or all of the player's."""
        grant, everywhere = self._grant_in(request), body is not None and body.everywhere
        await self._once(grant, f"logout {grant.token_id}", commands.LogOut(grant, everywhere))
        return Done()

    @endpoints.route("GET", "/v1/account", reply=AccountView, needs_token=True)
    async def _show(self, request: web.Request) -> AccountView:
        """Show the player's links."""
        return await self._view(await self._caller(request))

    @endpoints.route("DELETE", "/v1/account", reply=Done, needs_token=True)
    async def _erase(self, request: web.Request) -> Done:
        """Erase the player's account for good."""
        grant = self._grant_in(request)
        async with asyncio.timeout(self._world.timings.reply_s):
            await self._erasing.acquire()  # One at a time, since each holds up the game's writes.
        try:
            reason, player_id = await self._logins.refusal_of(grant), grant.player_id
            if reason is not None and reason != ACCOUNT_ERASED:  # That one is a resend.
                raise Refused(reason)
            now = self._world.now_ms()
            entry = audit_log.entry(now, THE_PLAYER, privacy.ERASE, {}, player_id=player_id)
            audit = [] if reason else [entry]
            caller = f"player:{player_id}"
            await erasure.erase(self._services, player_id, caller, audit, ERASED_BY_PLAYER)
        finally:
            self._erasing.release()
        return Done()

    @endpoints.route("POST", "/v1/account/links", body=NewLink, reply=AccountView, needs_token=True)
    async def _link(self, request: web.Request, body: NewLink) -> AccountView:
        """Link another device or identity."""
        grant = await self._caller(request)
        if body.id_token is not None and body.device_id is None:
            identity = await self._services.providers.identity_in(body.id_token)
        elif body.device_id is not None and body.id_token is None:
            identity = device(body.device_id)
        else:
            raise Refused(bad_message("give either `deviceId` or `idToken`"))
        await self._ask(grant, commands.AddLink(identity))
        return await self._view(grant)

    @endpoints.route("DELETE", "/v1/account/links/{id}", reply=AccountView, needs_token=True)
    async def _unlink(self, request: web.Request) -> AccountView:
        """Remove a link, and revoke the tokens that came by it."""
        grant, link = self._grant_in(request), request.match_info["id"]
        if not link.isprintable():
            raise Refused(NO_SUCH_LINK)
        await self._once(grant, f"unlink {link} {grant.token_id}", commands.RemoveLink(link))
        return await self._view(grant)

    async def _once(self, grant: Grant, id: str, command: object) -> None:
        """For a command that may revoke its own token. A resend is accepted all the same."""
        cause = Cause(f"account:{grant.player_id}", id, digest_of(command))
        if (reason := await self._logins.refusal_of(grant)) is None:
            outcome = await self._send(grant, command, cause)
            if isinstance(outcome, Accepted):
                return
            reason = outcome
        first = await recall(self._world.database, cause)
        if reason.code == "BANNED" or first is None or first == COMMAND_ID_REUSED:
            raise Refused(reason)
        unless_refused(first)

    async def _ask(self, grant: Grant, command: object) -> None:
        unless_refused(await self._send(grant, command))

    async def _send(
        self, grant: Grant, command: object, cause: Cause | None = None
    ) -> Accepted[Account] | Refusal:
        asked = commands.WithToken(grant, command)
        return await ask_account(self._services.directory, grant.player_id, asked, cause)

    async def _view(self, grant: Grant) -> AccountView:
        """A token that has just lost its own link is shown none."""
        now = self._world.now_ms()
        found = await self._world.database.read(access.of, grant.player_id, now)
        if found is None or refusal_of(grant, found) is not None:
            return AccountView(grant.player_id, [], 0)
        return account_view(grant.player_id, found, now, grant.link)

    async def _caller(self, request: web.Request) -> Grant:
        grant = self._grant_in(request)
        if (reason := await self._logins.refusal_of(grant)) is not None:
            raise Refused(reason)
        return grant

    def _grant_in(self, request: web.Request) -> Grant:
        return unless_refused(self._logins.grant_of(bearer_token(request) or "") or UNAUTHORIZED)

    def _address_of(self, request: web.Request) -> str:
        return client_address(request, self._services.limits.proxies)
