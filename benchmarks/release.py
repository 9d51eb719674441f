"""`make bench-release`: today's code beside an earlier commit, each running its own benchmarks."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from benchmarks.harness import stores

ROOT = Path(__file__).parents[1]

# Runs in either tree, so it uses only names that both have.
PROGRAM = """
import asyncio, os, sys
from contextlib import AsyncExitStack
from time import perf_counter
from benchmarks import appends, harness, rooms, sockets, store
from ops import logs, loops
from sagwan_client import Client

async def rooms_a_core(mode):
    async with harness.server_on(db) as server:
        with harness.on_core(harness.LOAD_CORE):
            async with rooms.crowd([server.url], mode) as (load, add):
                add(100)
                await rooms.until(lambda: load.tally.playing == 100)
                await asyncio.sleep(rooms.SETTLE_S)
                return 25 / (await rooms._window(server))[1]

async def crowd(measured):
    async with harness.server_on(db) as server, AsyncExitStack() as stack:
        with harness.on_core(harness.LOAD_CORE):
            clients = [Client(server.url, device_id=f"{number:016}") for number in range(500)]
            began_at = perf_counter()
            await asyncio.gather(*map(stack.enter_async_context, clients))
            if measured == "quick joins":
                heroes = await asyncio.gather(*(one.create_hero("Mina", "mage") for one in clients))
                began_at = perf_counter()
                joins = (one.quick_join(hero.id, "arena") for one, hero in zip(clients, heroes))
                assert len({room.id for room in await asyncio.gather(*joins)}) == 125
            return 500 / (perf_counter() - began_at)

def replay():
    loops.run(store._fill(db, others=0, history=store.REPLAYED))
    return max(store._replayed_a_second(db) for _ in range(5))

logs.configure("error")
db = sys.argv[1]
os.sched_setaffinity(0, {harness.SERVER_CORE})
print(eval(sys.argv[2]))
"""
ON_BOTH = {
    "Commands, 64 at once": "loops.run(store._commands_a_second(db, 64, 400))",
    "Commands, one at a time": "loops.run(store._commands_a_second(db, 1, 3000))",
    "Replay": "replay()",
    "Appends": "loops.run(appends._ours(db, appends._batches()))",
    "Quick joins, 500 at once": "loops.run(crowd('quick joins'))",
    "New players, 500 at once": "loops.run(crowd('logins'))",
}
ON_SQLITE = {
    "Commands over WebSockets": "asyncio.run(sockets._ours(db))",
    "Arena rooms that would fill a core": "loops.run(rooms_a_core('arena'))",
    "Boss rooms that would fill a core": "loops.run(rooms_a_core('boss'))",
}


def export(commit: str, folder: Path) -> None:
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    modules = "benchmarks/colyseus/node_modules"
    (folder / modules).symlink_to(ROOT / modules)


def rate(tree: Path, db: str, work: str) -> float:
    path = os.pathsep.join(map(str, (tree, tree / "clients/python", ROOT / "benchmarks/.peers")))
    command = [sys.executable, "-c", PROGRAM, db, work]
    return float(subprocess.check_output(command, cwd=tree, env=os.environ | {"PYTHONPATH": path}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="f14d6b0")
    parser.add_argument("--pairs", type=int, default=9, help="at least 2")
    parser.add_argument("only", nargs="?", default="", help="a part of a row's name")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, stores() as fresh:
        export(chosen.commit, earlier := Path(folder))
        for kind, works in (("SQLite", ON_BOTH | ON_SQLITE), ("PostgreSQL", ON_BOTH)):
            for name, work in works.items():
                if chosen.only not in f"{name}, {kind}":
                    continue
                ratios, ours = [], []
                for pair in range(chosen.pairs):
                    trees = (ROOT, earlier) if pair % 2 else (earlier, ROOT)
                    rates = {tree: rate(tree, fresh.new(kind), work) for tree in trees}
                    ratios.append(rates[ROOT] / rates[earlier])
                    ours.append(rates[ROOT])
                low, _, high = quantiles(ratios)
                spread = f"({low:.2f}–{high:.2f}), now {median(ours):,.0f}"
                print(f"{f'{name}, {kind}':<46}{median(ratios):.2f}× {spread}", flush=True)


if __name__ == "__main__":
    main()
