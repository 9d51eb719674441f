"""Renews the search keys that a migration had to leave: see `persistence.accounts.name_keys`."""

import asyncio
from contextlib import suppress

from persistence.accounts import name_keys
from persistence.db.database import Database
from persistence.errors import StoreError
from persistence.nodes import formats

RETRY_S = 5.0


async def renew_name_keys(database: Database) -> None:
    """Waits until no node writes old keys. Each step is a short transaction, so play goes on."""
    while True:
        with suppress(StoreError):
            if await database.read(name_keys.are_current):
                return
            await database.read(formats.require, name_keys.FORMAT)
            place = None
            while place := await database.write(name_keys.renew, place):
                pass
            await database.write(name_keys.note_current)
            return
        await asyncio.sleep(RETRY_S)
