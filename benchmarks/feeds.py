"""What do the event feed, an export and webhooks cost? On SQLite. It needs Linux.

`log` is CPU time on a store of made-up matches, and `webhooks` is how late they make ticks.
"""

import argparse
import asyncio
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from benchmarks.harness import ADMIN_TOKEN, LOAD_CORE, on_core, pace_during, server_on
from benchmarks.rooms import SETTLE_S, crowd, until
from benchmarks.timeline import Forge
from ops.serving import logs, loops
from persistence.db.database import Access, Database
from persistence.event_feed import pages
from persistence.event_feed.pages import Filter

COMMITS = 500_000
MOST_OF_A_MATCH = ("Moved", "Steered", "Attacked", "Damaged")
"""25 rooms make more of these than a node may send."""
FILTERS = {
    "everything": Filter(),
    "one type": Filter(types=("XpGained",)),
    "one type and its kind": Filter(("hero",), ("XpGained",)),
}


def reading_s(database: Database, wanted: Filter) -> float:
    began, after, more = time.process_time(), None, True
    while more:
        with database.reading() as connection:
            page = pages.read(connection, after, wanted, 1000)
        after, more = page.next, page.more
    return time.process_time() - began


def measure_log() -> None:
    with TemporaryDirectory() as folder, Database(f"{folder}/db", Access.WRITE) as database:
        Forge().fill(database, COMMITS)
        for name, wanted in FILTERS.items():
            print(f"Feed, {name}: {reading_s(database, wanted) / COMMITS * 1e6:.1f} µs a commit")
        export = [sys.executable, "-m", "ops", "export", Path(folder, "out"), "--db", database.name]
        subprocess.run(export, check=True, capture_output=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        cost = (used.ru_utime + used.ru_stime) / COMMITS * 1e6
        print(f"Export: {cost:.1f} µs a commit, {used.ru_maxrss / 1024:.0f} MB of memory on Linux")


async def measure_webhooks(db: str, rooms: int, seconds: float, rounds: int) -> None:
    received = 0

    async def receive(request: web.BaseRequest) -> web.Response:
        nonlocal received
        received += 1
        if request.path == "/dead":
            await asyncio.Event().wait()
        return web.Response()

    headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    async with (
        RawTestServer(receive) as receiver,
        server_on(db) as server,
        crowd([server.url], "arena") as (load, add),
        aiohttp.ClientSession(server.url, headers=headers, raise_for_status=True) as http,
    ):
        add(rooms * 4)
        await until(lambda: load.tally.playing == rooms * 4)
        for name in ("no", "dead", "busy") * rounds:  # In turns, since matches grow heavier.
            if name != "no":
                url = str(receiver.make_url(f"/{name}"))
                body = {"name": name, "url": url, "types": MOST_OF_A_MATCH}
                await http.post("/v1/staff/webhooks", json=body)
            await asyncio.sleep(SETTLE_S)
            received = 0
            took_s, pace = await pace_during(server, asyncio.sleep(seconds))
            print(f"{name:>4} webhook {pace}, {received / took_s:3.0f} requests/s", flush=True)
            if name != "no":
                await http.post(f"/v1/staff/webhooks/{name}/remove")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("log", "webhooks"))
    parser.add_argument("--rooms", type=int, default=25, help="of four bots, in the arena")
    parser.add_argument("--seconds", type=float, default=15, help="for each line")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.only != "webhooks":
        measure_log()
    if options.only != "log":
        logs.configure("error")
        # Not the system's temporary folder, which may be in memory, where a sync costs nothing.
        folder = TemporaryDirectory(dir=Path(__file__).parent, prefix=".stores-")
        with folder, on_core(LOAD_CORE):
            db = f"{folder.name}/db"
            loops.run(measure_webhooks(db, options.rooms, options.seconds, options.rounds))


if __name__ == "__main__":
    main()
