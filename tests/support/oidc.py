"""A real OpenID Connect provider on loopback."""

import asyncio
import time
from contextlib import ExitStack
from datetime import timedelta
from importlib.metadata import version
from operator import attrgetter

import aiohttp
from authlib.oauth2 import OAuth2Request
from oidc_provider_mock import run_server_in_thread
from oidc_provider_mock._app import OpenIDCode
from yarl import URL

from gateway.accounts.providers import Oidc

AUDIENCE = "the-game"

if version("oidc-provider-mock").startswith("0.3."):
    # Its last release for Python 3.11 uses names that Authlib has since changed.
    for name in ("redirect_uri", "data"):
        setattr(OAuth2Request, name, property(attrgetter(f"payload.{name}")))
    OpenIDCode.resolve_client_private_key = lambda self, _: self.get_jwt_config(None)["key"]
    OpenIDCode.get_client_claims = lambda self, client: {
        "iss": self.get_jwt_config(None)["iss"],
        "aud": [client.get_client_id()],
        "exp": int(time.time()) + self.get_jwt_config(None)["exp"],
    }


class Provider:
    """Each start makes a new signing key, and keeps the port."""

    def __init__(self):
        self._running, self._port = ExitStack(), 0

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self, token_s=3600):
        await self.stop()
        server = run_server_in_thread(self._port, access_token_max_age=timedelta(seconds=token_s))
        self._port = self._running.enter_context(server).server_port
        self.url = f"http://127.0.0.1:{self._port}"
        self.trusted = Oidc(self.url, AUDIENCE)

    async def stop(self):
        await asyncio.to_thread(self._running.close)

    async def id_token(self, subject, audience=AUDIENCE):
        """By the authorization code flow, as a game's client gets one."""
        client = {"client_id": audience, "redirect_uri": f"{self.url}/unused"}
        asked = client | {"response_type": "code", "scope": "openid"}
        async with aiohttp.ClientSession(self.url) as http:
            sent_back = await http.post(
                "/oauth2/authorize", params=asked, data={"sub": subject}, allow_redirects=False
            )
            code = URL(sent_back.headers["Location"]).query["code"]
            grant = {"grant_type": "authorization_code", "code": code, "client_secret": "made-up"}
            return (await (await http.post("/oauth2/token", data=client | grant)).json())[
                "id_token"
            ]
