from contextlib import AsyncExitStack

import aiohttp
import pytest
import pytest_asyncio

from ops.cluster.programs import Nats
from rules.room.commands import Leave
from tests.actors.cluster.nodes import two_nodes, until_spread
from tests.support.programs import installed
from tests.support.projections import ask
from tests.support.servers import starter
from tests.support.wire import Site


@pytest.fixture
def nats():
    with installed(Nats) as server:
        yield server


@pytest.fixture
def store(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def shared_store(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def pair_settings():
    return {}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def _shared_nodes(shared_store, pair_settings):
    with installed(Nats) as broker:
        async with AsyncExitStack() as stack:
            yield await two_nodes(starter(stack, shared_store), nats=broker.url, **pair_settings)


@pytest_asyncio.fixture(loop_scope="module")
async def pair(_shared_nodes):
    """Two nodes that a module's tests share. Each test's connections and seats end with it."""
    await until_spread(_shared_nodes, 32, 32)
    async with aiohttp.ClientSession() as http:
        sites = [Site(http, node.url) for node in _shared_nodes]
        for site, node in zip(sites, _shared_nodes, strict=True):
            site.server = node.server
        yield sites
    node = sites[0].server.node
    for player_id, room_id in ask(node.world.database, "SELECT player_id, room_id FROM seats"):
        await node.directory.send(f"room-{room_id}", Leave(player_id))
