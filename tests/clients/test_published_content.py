"""Both SDKs tell of a new catalog, and fetch any."""

import asyncio
import secrets
from pathlib import Path

from yarl import URL

from sagwan_client import CatalogChanged, Client
from tests.support import publishing
from tests.support.node import node_test
from tests.support.publishing import prices, publish
from tests.support.waiting import PATIENCE_S
from tests.support.wire import ADMIN_TOKEN


async def test_the_python_client_hears_of_a_publish_also_while_it_was_away(serve):
    async def sword_after_notice():
        async with asyncio.timeout(PATIENCE_S):
            notice = await anext(one async for one in client.feed if type(one) is CatalogChanged)
        assert client.content_version == notice.content_version
        return (await client.catalog(notice.content_version))["prices"]["sword"]["gold"]

    site = await serve(app=publishing.app)
    async with Client(site.url, device_id=secrets.token_hex()) as client:
        first = client.content_version
        await publish(site, prices(40), "spring")
        assert await sword_after_notice() == 40

        await site.stop()
        elsewhere = await serve(app=publishing.app)
        await publish(elsewhere, prices(50), "summer")
        await elsewhere.stop()
        await serve(app=publishing.app, port=URL(site.url).port)
        assert await sword_after_notice() == 50
        assert (await client.catalog(first))["prices"]["sword"]["gold"] == 30


async def test_the_javascript_client_does_too(serve):
    site = await serve(app=publishing.app)
    file = Path(__file__).parent / "js" / "content.js"
    await node_test(file, SERVER_URL=site.url, ADMIN_TOKEN=ADMIN_TOKEN)
