"""For tests whose nodes run in this process."""

import pytest

from persistence.nodes.status import status
from tests.support.waiting import until

SHARING_NODES = pytest.mark.asyncio(loop_scope="module")
"""For a module whose tests share nodes, which stand still while any other loop runs."""


async def two_nodes(serve, **settings):
    sites = [await serve(**settings) for _ in range(2)]
    await until_spread(sites, 32, 32)
    return sites


async def until_spread(sites, *shares):
    """Until these nodes have such shares, by their own account and by the database's."""
    database = sites[0].server.node.world.database

    async def is_so():
        keepers = [site.server.lease_keeper for site in sites]
        held = {one.node: [*filter(one.holds, range(database.partitions))] for one in keepers}
        if sorted(map(len, held.values())) != list(shares):
            return False
        return held == {node.node: node.partitions for node in (await database.read(status)).nodes}

    await until(is_so)


async def far_player(site):
    """A player whose hero lives on another node than their connection."""
    while True:
        player = await site.player(xp=5250)
        if not site.server.node.directory.owns(f"hero-{player.hero_id}"):
            return player


async def readiness(sites):
    return [(await site.call("/readyz"))[0] for site in sites]
