"""The OpenID Connect providers that a server trusts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import jwt
from yarl import URL

from gateway.http import Refused
from rules.account.access import Identity
from rules.refusal import refusal

UNKNOWN_PROVIDER = refusal("UNAUTHORIZED", "The ID token is not of a provider that this game uses.")


class Oidc(NamedTuple):
    issuer: str
    audience: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `ISSUER,AUDIENCE`. Raises ValueError."""
        issuer, _, audience = (part.strip() for part in text.partition(","))
        url = URL(issuer)
        if not (audience and url.host):
            example = "https://accounts.google.com,CLIENT_ID"
            raise ValueError(f"{text!r} is not ISSUER,AUDIENCE, such as {example}")
        is_local = url.scheme == "http" and url.host in ("localhost", "127.0.0.1", "::1")
        if url.scheme != "https" and not is_local:
            raise ValueError(f"the issuer {issuer} must use https, since its keys let anybody in")
        return cls(issuer, audience)


class Providers:
    """Raises ImportError without the `oidc` extra, unless there are none."""

    def __init__(self, trusted: Iterable[Oidc], now_ms: Callable[[], int]) -> None:
        audiences = defaultdict(list)
        for issuer, audience in trusted:
            audiences[issuer].append(audience)
        if audiences:
            from gateway.accounts.oidc import Provider
        providers = [Provider(*entry, now_ms) for entry in audiences.items()]
        self._by_name = {name: provider for provider in providers for name in provider.names}

    async def identity_in(self, id_token: str) -> Identity:
        try:  # Only to choose among those that are trusted.
            issuer = jwt.decode(id_token, options={"verify_signature": False}).get("iss")
        except (jwt.InvalidTokenError, UnicodeError):
            issuer = None
        if (provider := self._by_name.get(str(issuer))) is None:
            raise Refused(UNKNOWN_PROVIDER)
        return Identity("oidc", f"{provider.issuer} {await provider.subject_in(id_token)}")


def provider_of(identity: Identity) -> str | None:
    return identity.login.partition(" ")[0] if identity.kind == "oidc" else None
