"""The ways of getting a token: by a device, by an ID token, or from the studio's backend."""

import asyncio
from collections.abc import Awaitable, Callable

from sagwan_client.errors import Refused
from sagwan_client.servers import Servers
from sagwan_client.views import Login

TokenSource = Callable[[], Awaitable[str]]

LogIn = Callable[[str], Awaitable[Login | str]]
"""Gets a fresh login, or only its token, given the URL of the server that is being tried."""


def by_device(servers: Servers, device_id: str) -> LogIn:
    async def log_in(url: str) -> Login:
        return await servers.request(url, "/v1/auth/guest", Login, {"deviceId": device_id})

    return log_in


def from_backend(servers: Servers, source: TokenSource) -> LogIn:
    return lambda _: _ask(servers, source)


def by_provider(servers: Servers, source: str | TokenSource) -> LogIn:
    """Asking may show the player a dialog, so an ID token is kept until a server has answered."""
    kept: str | None = None

    async def log_in(url: str) -> Login:
        nonlocal kept
        if fresh := kept is None:
            kept = source if isinstance(source, str) else await _ask(servers, source)
        try:
            login = await servers.request(url, "/v1/auth/oidc", Login, {"idToken": kept})
        except Refused as error:
            kept = None
            if fresh or error.code != "UNAUTHORIZED":
                raise
            raise ConnectionError("the ID token has expired") from error
        kept = None
        return login

    return log_in


async def _ask(servers: Servers, source: TokenSource) -> str:
    try:
        async with asyncio.timeout(servers.timeout_s):
            return await source()
    except Refused:
        raise
    except Exception as error:
        # The studio's own backend may be down for a moment too.
        raise ConnectionError(f"no token: {error!r}") from error
