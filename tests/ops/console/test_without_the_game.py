"""An app with none of the built-in game, in a process of its own."""

import asyncio
import os
import re
import subprocess
import sys
import tomllib
from contextlib import AsyncExitStack
from html import unescape
from pathlib import Path

import hill
from ops.staff.routing import all_routes
from tests.support.servers import starter
from tests.support.staff import Console, staff_get
from tests.support.wire import ADMIN_TOKEN

ROOT = Path(__file__).parents[3]


async def visit_every_page(db):
    async with AsyncExitStack() as everything:
        site = await starter(everything, db)(app=hill.app)
        mina, console = await site.connect(), Console(site)
        room = await mina.ok("create_room", mode="hill")
        await mina.ok("start_match", roomId=room["id"])
        await console.log_in()
        assert (await console.post("/console/query", sql="SELECT 1")).status == 200
        assert (await console.post("/console/recovery/verify")).status == 303
        for path in (
            "live-rooms",
            f"matches/{room['id']}-1/commits",
            f"matches/{room['id']}-1/catalog",
        ):
            await staff_get(site, path)
        job = {"id": "1", "reason": "a test", "ids": [mina.id], "correction": {"kind": "note"}}
        assert (await site.call("/v1/staff/jobs", job, ADMIN_TOKEN))[0] == 200
        links = ["/console", f"/console/players?q={room['code']}"]
        for link in links:
            reply = await console.get(link)
            assert reply.status in (200, 303), link
            if reply.content_type == "text/html":
                assert not re.search("hero|영웅", reply.html, re.IGNORECASE), link
            found = re.findall(r'(?:href|src)="(/[^"]*)"', reply.html)
            found = map(unescape, [*found, reply.headers.get("Location", link)])
            links += [each for each in dict.fromkeys(found) if each not in links]
        for route in all_routes(hill.app):
            if route.in_console and route.method == "GET":
                pattern = re.sub(r"\{\w+\}", "[^/]+", route.path)
                assert any(re.fullmatch(pattern, link.partition("?")[0]) for link in links), (
                    route.path
                )


def test_the_whole_console_works_and_loads_no_module_of_the_game(db):
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    [game] = [
        one["protected_modules"] for one in contracts["contracts"] if one["type"] == "protected"
    ]
    path = os.pathsep.join(map(str, (ROOT, ROOT / "examples/hill")))
    done = subprocess.run(
        [sys.executable, __file__, db],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    loaded = done.stdout.splitlines()[-1].split()
    assert {"sagwan", "ops.console.visit"} <= set(loaded)
    of_the_game = {name for name in loaded for top in game if f"{name}.".startswith(f"{top}.")}
    assert of_the_game == set()


if __name__ == "__main__":
    asyncio.run(visit_every_page(sys.argv[1]))
    print(*sys.modules)
