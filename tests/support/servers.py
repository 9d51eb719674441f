"""Servers in the test's own process."""

from contextlib import AsyncExitStack

import aiohttp

from gateway.limits import Limits
from ops.serving.server import Settings, serving
from tests.support.wire import ADMIN_TOKEN, Site


def starter(everything, db):
    async def start(**settings):
        defaults = {"db": db, "port": 0, "admin_token": ADMIN_TOKEN, "limits": Limits(rate=0)}
        stack = await everything.enter_async_context(AsyncExitStack())
        server = await stack.enter_async_context(serving(Settings(**defaults | settings)))
        # Clients close first, so that the server waits for none of them.
        http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        site = Site(await stack.enter_async_context(http), server.url)
        site.server, site.stop = server, stack.aclose
        return site

    return start
