"""Puts a damaged stream in quarantine, whoever met the damage, and tells the players it affects."""

import structlog

from actors.runtime.messages import Nudge
from actors.runtime.registry import Registry
from actors.runtime.world import World
from events.streams import player_topic
from persistence.errors import Damaged
from persistence.integrity import quarantine

logger = structlog.get_logger()


async def seal_off(world: World, damage: Damaged, *, again: bool = False) -> None:
    """Quarantines a stream, for its own actor.

    `again` repeats the work for one in quarantine, to free a seat that was taken as that began.
    """
    known = await world.database.read(quarantine.finding, damage.stream)
    if known is not None and not again:
        return
    affected = await world.database.write(
        quarantine.enter, known or damage, world.now_ms(), world.content
    )
    if known is None:
        logger.error("stream quarantined", stream=damage.stream, problem=str(damage))
    for player_id in affected:
        tell_player(world, player_id)


async def contain(directory: Registry, damage: Damaged) -> None:
    """Quarantines a stream from outside, and reloads its actor, which would not notice."""
    await seal_off(directory.world, damage)
    await directory.ask(damage.stream, Nudge.RELOAD)


def tell_player(world: World, player_id: str) -> None:
    """Makes the player's connection, if any, check again which streams and room they have."""
    world.feed.publish(player_topic(player_id), 0, None)
