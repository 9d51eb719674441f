"""Turns an identity into a player and a token, and tells whether a token still counts."""

import hmac
from collections.abc import Callable
from hashlib import sha256
from typing import Any

import jwt

from actors.account import ask_account
from actors.runtime.registry import Registry
from actors.runtime.sessions import keeps_accounts
from actors.runtime.world import World
from events.account import LoggedIn
from events.base import Value
from gateway.http import Refused
from persistence.accounts import access, bans, players
from persistence.db.database import Connection
from persistence.errors import Conflict, Unavailable
from persistence.tasks import wait_at_most
from rules.account.access import (
    FIRST_LINK,
    UNAUTHORIZED,
    Access,
    Grant,
    Identity,
    Link,
    Revocations,
    banned,
    refusal_of,
)
from rules.account.commands import NoteLogin
from rules.refusal import Refusal

NOTE_WAIT_S = 1
"""A login waits this long for its entry in the account's stream, and then goes on without."""

_ALGORITHM = "HS256"

_Account = tuple[access.Holder, Access]


class Tokens:
    """Signed, expiring tokens. The audience keeps a player's from passing for a staff member's."""

    def __init__(self, secret: str, now_ms: Callable[[], int]) -> None:
        self._now_ms, self._key = now_ms, sha256(secret.encode()).digest()

    def issue(self, audience: str, subject: str, lifetime_s: int, **more: object) -> str:
        claims = {"aud": audience, "sub": subject, "exp": self._now_ms() // 1000 + lifetime_s}
        return jwt.encode(claims | more, self._key, _ALGORITHM)

    def subject_of(self, audience: str, token: str) -> str | None:
        claims = self.claims_of(audience, token)
        return str(claims["sub"]) if claims else None

    def claims_of(self, audience: str, token: str) -> dict[str, Any] | None:
        try:
            claims = jwt.decode(
                token,
                self._key,
                [_ALGORITHM],
                audience=audience,
                # Expiry goes by the world's clock, not the library's.
                options={"verify_exp": False, "require": ["exp", "sub"]},
            )
        except (jwt.InvalidTokenError, UnicodeError):
            return None
        return claims if claims["exp"] * 1000 > self._now_ms() else None

    def digest(self, text: str) -> bytes:
        """The same on every node, and not to be worked out without the secret."""
        return hmac.digest(self._key, f"digest {text}".encode(), "sha256")


class Login(Value, frozen=True):
    player_id: str
    token: str


def device(device_id: str) -> Identity:
    return Identity("device", sha256(device_id.encode()).hexdigest())


class Logins:
    def __init__(
        self, world: World, tokens: Tokens, lifetime_s: int, directory: Registry | None = None
    ) -> None:
        """With a `directory`, each login is noted in its account's stream."""
        self._world, self._tokens, self._lifetime_s = world, tokens, lifetime_s
        self._directory = directory

    async def guest(self, device_id: str) -> Login:
        return await self.log_in(device(device_id))

    async def custom(self, external_id: str) -> Login:
        return await self.log_in(Identity("custom", external_id))

    async def log_in(self, identity: Identity) -> Login:
        """An identity that is not known begins a new player."""
        world = self._world
        found = await world.database.read(_account_of, identity, world.now_ms())
        (player_id, link), held = found or await self._register(identity)
        if held.ban is not None:
            raise Refused(banned(held.ban.until))
        if self._directory is not None:
            note = NoteLogin(LoggedIn(link, identity.kind))
            await wait_at_most(NOTE_WAIT_S, ask_account(self._directory, player_id, note))
        claims = {"jti": world.ids.new(), "link": link, "gen": held.revocations.generation}
        return Login(player_id, self._tokens.issue("player", player_id, self._lifetime_s, **claims))

    def grant_of(self, token: str) -> Grant | None:
        """What a sound token says. It may have been revoked: ask `refusal_of`."""
        if (claims := self._tokens.claims_of("player", token)) is None:
            return None
        # Those of the first release have no id, and one player's differ only in their expiry.
        id, link = claims.get("jti", str(claims["exp"])), claims.get("link", FIRST_LINK)
        return Grant(claims["sub"], id, link, claims.get("gen", 0), claims["exp"] * 1000)

    async def refusal_of(self, grant: Grant | None) -> Refusal | None:
        if grant is None:
            return UNAUTHORIZED
        held = await self._world.database.read(access.of, grant.player_id, self._world.now_ms())
        return refusal_of(grant, held)

    async def player_with(self, token: str) -> str | None:
        """Also a player who is banned."""
        reason = await self.refusal_of(grant := self.grant_of(token))
        return grant.player_id if grant and (reason is None or reason.code == "BANNED") else None

    async def ban_on(self, player_id: str) -> Refusal | None:
        ban = await self._world.database.read(bans.in_force, player_id, self._world.now_ms())
        return None if ban is None else banned(ban.until)

    async def _register(self, identity: Identity) -> _Account:
        world = self._world
        player_id, now = world.ids.new(), world.now_ms()
        changes = [players.register(player_id, now, identity.kind, identity.login)]
        if keeps_accounts(world):  # Until then nothing is linked, and an erasure might miss it.
            changes.append(access.first_link(player_id, now, identity))
        try:
            await world.writer.write(changes)
        except Conflict:  # Another login or a link raced with this one, and won.
            if (found := await world.database.read(_account_of, identity, now)) is None:
                raise
            return found
        held = Access({FIRST_LINK: Link(identity, now)}, {}, Revocations(), None, erased=False)
        return access.Holder(player_id, FIRST_LINK), held


def _account_of(connection: Connection, identity: Identity, now: int) -> _Account | None:
    if (holder := access.holder_of(connection, identity)) is None:
        return None
    if (held := access.of(connection, holder.player_id, now)) is None:
        raise Unavailable(f"a link names the player {holder.player_id}, who does not exist")
    return holder, held
