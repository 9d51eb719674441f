"""What else befalls a real server between two kills. Each returns once the server is up again."""

import asyncio
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import aiohttp

from tests.support import postgres as operations
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN, Site


def on_sqlite(db):
    deletions = {
        f"deleted {suffix or 'store'}": partial(delete_a_file, db, suffix)
        for suffix in ("", "-wal", "-shm", ".lock")
    }
    return deletions | {"live store as a backup": partial(repair_from_the_live_store, db)}


def on_postgres(postgres):
    epochs = count(1000, -1)
    operations.set_txid_epoch(postgres, next(epochs))
    return {
        "stopped database": partial(hang, partial(operations.stopped, postgres)),
        "standby away": partial(hang, partial(operations.standby_away, postgres)),
        "lower transaction ids": lambda _: asyncio.to_thread(
            operations.set_txid_epoch, postgres, next(epochs)
        ),
    }


async def becomes(http, server, path, status):
    async def has_it():
        async with http.get(server.url + path) as reply:
            return reply.status == status

    await until(has_it)


def another_program(db, sql):
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])"
    subprocess.run([sys.executable, "-c", f"{script}.connection.close()", db, sql], check=True)


async def hang(hanging, server):
    async with aiohttp.ClientSession() as http:
        with hanging():
            await becomes(http, server, "/readyz", 503)
        await becomes(http, server, "/readyz", 200)


async def repair_from_the_live_store(db, server):
    async with aiohttp.ClientSession() as http:
        await Site(http, server.url).call("/v1/staff/repairs", {"backup": db}, ADMIN_TOKEN)
    another_program(db, "SELECT count(*) FROM heads")


async def delete_a_file(db, suffix, server):
    """The server is restarted once its log says so."""
    said = "files have changed" if suffix == ".lock" else '"event": "saved '
    before = server.log.count(said)
    await asyncio.to_thread(Path(db + suffix).unlink)
    await until(lambda: server.log.count(said) > before)
    await server.kill()
    await server.start()
