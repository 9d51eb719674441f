"""What a studio's own backend does with a staff token."""

from collections.abc import Sequence
from datetime import UTC, datetime
from random import Random
from urllib.parse import quote, urlencode

from sagwan_client.servers import TIMEOUT_S, Servers
from sagwan_client.transport import Transport
from sagwan_client.views import Hero, Login, View


class _HeroReply(View, frozen=True):
    hero: Hero


class Staff:
    """Holds no connection. Each call ends within `timeout_s`, in a result or a `SagwanError`."""

    def __init__(
        self,
        urls: str | Sequence[str],
        token: str,
        *,
        timeout_s: float = TIMEOUT_S,
        transport: Transport | None = None,
        rng: Random | None = None,
    ) -> None:
        self._servers = Servers(urls, timeout_s, transport, rng)
        self._token = token

    async def login(self, external_id: str) -> Login:
        """Logs a player in by the studio's own account id. Hand the token to their game."""
        body = {"externalId": external_id}
        return await self._servers.call("/v1/auth/custom", Login, body, self._token)

    async def grant(self, hero_id: str, xp: int, reason: str, *, id: str | None = None) -> Hero:
        """Grants XP, once for each `id`."""
        id = self._servers.new_command_id() if id is None else id
        body = {"id": id, "xp": xp, "reason": reason}
        path = f"{_hero_path(hero_id)}/grants"
        return (await self._servers.call(path, _HeroReply, body, self._token)).hero

    async def hero(self, hero_id: str, *, at: datetime | None = None) -> Hero:
        """Any player's hero, now or as of `at`. A time without a zone is local time."""
        path = _hero_path(hero_id)
        if at is not None:
            path += "?" + urlencode({"at": at.astimezone(UTC).isoformat(timespec="milliseconds")})
        return (await self._servers.call(path, _HeroReply, token=self._token)).hero


def _hero_path(hero_id: str) -> str:
    return f"/v1/staff/heroes/{quote(hero_id, safe='')}"
