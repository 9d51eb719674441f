"""For tests whose nodes run in this process."""

from persistence.nodes.status import status


async def spread_is(site, shares):
    nodes = (await site.server.node.world.database.read(status)).nodes
    return sorted(len(node.partitions) for node in nodes) == shares


async def far_player(site):
    """A player whose hero lives on another node than their connection."""
    while True:
        player = await site.player(xp=5250)
        if not site.server.node.directory.owns(f"hero-{player.hero_id}"):
            return player


async def readiness(sites):
    return [(await site.call("/readyz"))[0] for site in sites]
