"""Takes a store back under a running server, as the promotion of a lagging standby does."""

import asyncio
import sqlite3
from contextlib import closing

from actors.runtime.messages import Nudge
from tests.support.stores import damage


class Standby:
    """A copy of a whole SQLite store, as it is now."""

    def __init__(self, site, db):
        self._site, self._db, self._file = site, db, f"{db}.standby"
        copy_store(db, self._file)

    async def promote(self):
        """The actors reload, but the connections get no notice."""
        directory = self._site.server.node.directory
        copy_store(self._file, self._db)
        await asyncio.gather(*(directory.ask(name, Nudge.RELOAD) for name in list(directory.refs)))


def cut_tail(db, stream, version):
    """On either database. The stream's actor is left as it is."""
    damage(
        db,
        "DELETE FROM commits WHERE stream = :stream AND version > :version",
        "DELETE FROM personal WHERE stream = :stream AND version > :version",
        "UPDATE heads SET version = :version, hash = (SELECT hash FROM commits"
        " WHERE stream = :stream AND version = :version) WHERE stream = :stream",
        stream=stream,
        version=version,
    )


def copy_store(source, target):
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
        one.backup(other)
