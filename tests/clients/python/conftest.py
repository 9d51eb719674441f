import secrets
from contextlib import AsyncExitStack

import pytest

from sagwan_client import Client, Staff
from tests.support.proxy import Proxy
from tests.support.wire import ADMIN_TOKEN


@pytest.fixture
async def connect(serve):
    """Connects a client, by default as a new guest. Asking for `serve` makes it close first."""
    async with AsyncExitStack() as clients:

        async def start(urls, **options):
            if "token" not in options:
                options.setdefault("device_id", secrets.token_hex())
            return await clients.enter_async_context(Client(urls, **options))

        yield start


@pytest.fixture
async def proxy(site):
    async with Proxy(site.url) as proxy:
        yield proxy


@pytest.fixture
def staff(site):
    return Staff(site.url, ADMIN_TOKEN)
