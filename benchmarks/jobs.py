"""How long jobs of 10,000 heroes take beside running matches, and how late they make the ticks.

`python -m benchmarks.jobs`. It needs Linux.
"""

import argparse
import asyncio
import subprocess
import sys
from collections.abc import Awaitable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp

from actors.runtime.world import wall_clock_ms
from benchmarks.harness import (
    ADMIN_TOKEN,
    LOAD_CORE,
    Stores,
    on_core,
    pace_during,
    server_on,
    stores,
)
from benchmarks.rooms import SETTLE_S, crowd, until
from events.times import to_iso
from ops.serving import logs, loops
from ops.serving.server_process import ServerProcess

MOST_S = 60
QUIET_S = 15


def _import_heroes(db: str, ids: list[str]) -> None:
    with TemporaryDirectory() as folder:
        file = Path(folder, "heroes.csv")
        file.write_text("id,class,level\n" + "".join(f"{id},warrior,10\n" for id in ids))
        command = [sys.executable, "-m", "ops", "import", str(file), "--db", db]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


async def _measure(db: str, ids: list[str], rooms: int) -> None:
    headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    async with (
        server_on(db) as server,
        crowd([server.url], "arena") as (load, add),
        aiohttp.ClientSession(server.url, headers=headers, raise_for_status=True) as http,
    ):

        async def call(path: str, body: object = None) -> Any:
            method = "GET" if body is None else "POST"
            async with http.request(method, f"/v1/staff/jobs{path}", json=body) as reply:
                return await reply.json()

        async def preview(correction: dict[str, object]) -> None:
            found = await call("/previews", {"correction": correction, "ids": ids})
            assert found["counts"]["corrected"] == len(ids), found["counts"]

        async def run(correction: dict[str, object]) -> None:
            asked = {"correction": correction, "ids": ids, "id": correction["kind"], "reason": "-"}
            job = await call("", asked)
            while job["state"] != "done":
                await asyncio.sleep(0.2)
                job = await call(f"/{job['id']}")
            assert job["counts"]["corrected"] == len(ids), job["counts"]

        add(rooms * 4)
        await until(lambda: load.tally.playing == rooms * 4)
        await asyncio.sleep(SETTLE_S)
        await _report(server, "No job", asyncio.sleep(QUIET_S))
        rewind: dict[str, object] = {"kind": "rewind", "to": to_iso(wall_clock_ms())}
        await _report(server, "Grant XP", run({"kind": "grant_xp", "xp": 5000}))
        await _report(server, "Preview a rewind", preview(rewind))
        await _report(server, "Rewind", run(rewind))
        await _report(server, "Send mail", run({"kind": "send_mail", "text": "Sorry", "gold": 5}))
        await _report(server, "Ban", run({"kind": "ban", "hours": 1}))


async def _report(server: ServerProcess, name: str, work: Awaitable[None]) -> None:
    took_s, pace = await pace_during(server, work)
    print(f"  {name:<17}{pace}  {'ok' if took_s < MOST_S else 'SHORT'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heroes", type=int, default=10_000)
    parser.add_argument("--rooms", type=int, default=25, help="of four bots, in the arena")
    parser.add_argument("--store", choices=Stores.KINDS, action="append")
    options = parser.parse_args()
    logs.configure("error")
    ids = [f"h{number}" for number in range(options.heroes)]
    with stores() as fresh, on_core(LOAD_CORE):
        for kind in options.store or Stores.KINDS:
            print(f"{kind}: {len(ids):,} heroes beside {options.rooms} rooms", flush=True)
            _import_heroes(db := fresh.new(kind), ids)
            loops.run(_measure(db, ids, options.rooms))


if __name__ == "__main__":
    main()
