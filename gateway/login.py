"""Turns a device's secret or a studio's account id into a player and a token."""

from collections.abc import Callable
from hashlib import sha256

import jwt

from actors.runtime.world import World
from events.base import Value
from events.times import to_datetime
from gateway.http import Refused
from persistence.accounts import bans, players
from persistence.accounts.players import LoginKind
from persistence.errors import Conflict
from rules.refusal import Refusal, refusal

ACCOUNT_ERASED = refusal("UNAUTHORIZED", "This account has been erased.")

_ALGORITHM = "HS256"


class Tokens:
    """Signed, expiring tokens. The audience keeps a player's from passing for a staff member's."""

    def __init__(self, secret: str, now_ms: Callable[[], int]) -> None:
        self._now_ms, self._key = now_ms, sha256(secret.encode()).digest()

    def issue(self, audience: str, subject: str, lifetime_s: int) -> str:
        claims = {"aud": audience, "sub": subject, "exp": self._now_ms() // 1000 + lifetime_s}
        return jwt.encode(claims, self._key, _ALGORITHM)

    def subject_of(self, audience: str, token: str) -> str | None:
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
        return str(claims["sub"]) if claims["exp"] * 1000 > self._now_ms() else None


class Login(Value, frozen=True):
    player_id: str
    token: str


class Logins:
    def __init__(self, world: World, tokens: Tokens, lifetime_s: int) -> None:
        self._world, self._tokens, self._lifetime_s = world, tokens, lifetime_s

    async def guest(self, device_id: str) -> Login:
        return await self._log_in("device", sha256(device_id.encode()).hexdigest())

    async def custom(self, external_id: str) -> Login:
        return await self._log_in("custom", external_id)

    async def player_with(self, token: str) -> str | None:
        player_id = self._tokens.subject_of("player", token)
        if player_id is None:
            return None
        known = await self._world.database.read(players.can_log_in, player_id)
        return player_id if known else None

    async def ban_on(self, player_id: str) -> Refusal | None:
        ban = await self._world.database.read(bans.in_force, player_id, self._world.now_ms())
        if ban is None:
            return None
        if ban.until is None:
            return refusal("BANNED", "This account is banned.")
        end = f"{to_datetime(ban.until):%Y-%m-%d %H:%M} UTC"
        return refusal("BANNED", "This account is banned until {end}.", end=end)

    async def _log_in(self, kind: LoginKind, login: str) -> Login:
        world = self._world
        player_id = await world.database.read(players.with_login, kind, login)
        if player_id is None:
            player_id = world.ids.new()
            try:
                await world.writer.write([players.register(player_id, world.now_ms(), kind, login)])
            except Conflict:  # Two first logins raced, and the other won.
                player_id = await world.database.read(players.with_login, kind, login)
                if player_id is None:
                    raise
        if ban := await self.ban_on(player_id):
            raise Refused(ban)
        return Login(player_id, self._tokens.issue("player", player_id, self._lifetime_s))
