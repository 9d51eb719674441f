"""One OpenID Connect provider. Authlib finds its keys, and checks its ID tokens."""

import asyncio
from collections.abc import Callable
from math import inf
from typing import Any

import structlog
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuthError
from authlib.integrations.base_client.async_app import AsyncOAuth2Mixin
from authlib.integrations.base_client.async_openid import AsyncOpenIDMixin
from authlib.integrations.httpx_client import AsyncOAuth2Client
from authlib.oauth2.claims import JWTClaims

from gateway.http import Refused
from rules.refusal import Refusal, refusal

FETCH_S = 3
FETCH_GAP_S = 1
"""A token with an unknown key causes a fetch, so forged ones could otherwise flood the provider."""
KEYS_S = 600
"""Keys are fetched again after this long, so that one which was withdrawn stops counting."""
MAX_SUBJECT = 255

PROVIDER_DOWN = refusal("UNAVAILABLE", "The login provider does not answer. Please try again.")

logger = structlog.get_logger()


class Provider(AsyncOAuth2Mixin[Any], AsyncOpenIDMixin, BaseApp[Any]):
    client_cls = AsyncOAuth2Client
    jwks_refresh_interval = 0  # Within its interval Authlib would refuse a new key's tokens.

    def __init__(self, issuer: str, audiences: list[str], now_ms: Callable[[], int]) -> None:
        discovery = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
        super().__init__(FrameworkIntegration(issuer), server_metadata_url=discovery)
        self.issuer, self._now_ms = issuer, now_ms
        self.names = [issuer, issuer.removeprefix("https://")]  # Google also uses the second.
        self._required: Any = {
            "iss": {"essential": True, "values": self.names},
            "aud": {"essential": True, "values": audiences},
            "sub": {"essential": True},
            "exp": {"essential": True},
        }
        self._loop = asyncio.get_running_loop()
        self._fetching: asyncio.Task[bool] | None = None
        self._fetched_at = -inf

    async def subject_in(self, id_token: str) -> str:
        try:
            # Plain claims, since a phone's token is issued to another client than its audience.
            claims: Any = await self.parse_id_token(
                {"id_token": id_token}, None, self._required, JWTClaims
            )
        except (OAuthError, ValueError) as error:
            raise Refused(_invalid(str(error))) from None
        if claims["exp"] * 1000 <= self._now_ms():  # Authlib's leeway is wanted only for `iat`.
            raise Refused(_invalid("it has expired"))
        subject = claims["sub"]
        if not (isinstance(subject, str) and subject.isprintable() and len(subject) <= MAX_SUBJECT):
            raise Refused(_invalid("its `sub` is unfit"))
        return subject

    async def load_server_metadata(self) -> dict[str, Any]:
        if self._fetching is not asyncio.current_task():
            await self.fetch_jwk_set()  # Which also finds the metadata, under its limits.
        return await super().load_server_metadata()

    async def fetch_jwk_set(self, force: bool = False) -> Any:
        """All who need a fetch share one. While the provider is down, known keys still count."""
        must_wait = force or "jwks" not in self.server_metadata
        if must_wait or self._loop.time() > self._fetched_at + KEYS_S:
            if self._fetching is None or self._fetching.done():
                self._fetching = self._loop.create_task(self._fetch())
            if not await asyncio.shield(self._fetching) and must_wait:
                raise Refused(PROVIDER_DOWN)
        return self.server_metadata["jwks"]

    async def _fetch(self) -> bool:
        await asyncio.sleep(self._fetched_at + FETCH_GAP_S - self._loop.time())
        try:
            async with asyncio.timeout(FETCH_S):
                await super().fetch_jwk_set(force=True)
        except Exception as error:  # Whatever a server that is not ours may do.
            logger.warning("login provider failed", issuer=self.issuer, error=repr(error))
            return False
        finally:
            self._fetched_at = self._loop.time()
        return True


def _invalid(why: str) -> Refusal:
    return refusal("UNAUTHORIZED", "The ID token is not valid: {why}", why=why[:200])
