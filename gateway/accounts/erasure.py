"""Erases a player's personal data, at their own wish or an admin's."""

import asyncio

import structlog

from events.streams import kind_of
from gateway.accounts.attendance import turn_away
from gateway.services import Services
from persistence.accounts import mentions, privacy
from persistence.db.changes import Change, apply
from persistence.db.database import Connection, Database
from persistence.streams import remarks
from persistence.streams.rows import Cause
from rules.account.access import ACCOUNT_ERASED
from rules.refusal import Refusal

SCRUB_TRIES = 40
SCRUB_PAUSE_S = 0.2

logger = structlog.get_logger()


async def erase(
    services: Services,
    player_id: str,
    caller: str,
    audit: list[Change],
    told: Refusal = ACCOUNT_ERASED,
    mentioned: list[mentions.Mention] | None = None,
) -> None:
    """Safe to repeat. Its first transaction takes all that is personal.

    `mentioned` is where an admin wants the player's names taken out of text about others.
    """
    world = services.world
    if mentioned is None:
        mentioned = await world.database.read(mentions.find_unreviewed, player_id)

    def erase_on_record(connection: Connection) -> list[str]:
        apply(connection, audit)
        remarks.erase_about(connection, player_id)
        return mentions.erase(connection, mentioned) + privacy.erase(connection, player_id)

    async def to_the_end() -> None:
        services.texts.forget(await world.database.write(erase_on_record))
        turn_away(world, player_id, told)
        for held in await world.database.read(privacy.streams_of, player_id):
            # One that is quarantined refuses, and is erased all the same.
            if held.owns and (letter := world.app.features[kind_of(held.stream)].erasure):
                cause = Cause(caller, f"erase {held.stream}")
                await services.directory.send(held.stream, letter, cause)
        # Again, for text that the player was sending, or that was being read.
        services.texts.forget(await world.database.write(privacy.erase, player_id))
        await _scrub(world.database)

    await asyncio.shield(to_the_end())


async def _scrub(database: Database) -> None:
    for _ in range(SCRUB_TRIES):
        if await database.write(privacy.scrub):
            return
        await asyncio.sleep(SCRUB_PAUSE_S)
    logger.warning("a long read keeps erased text in the -wal file; erase again when it has ended")
