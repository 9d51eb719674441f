"""Durable commands over 64 WebSockets, against a Colyseus room that answers from memory."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import (
    ADMIN_TOKEN,
    LOAD_CORE,
    SERVER_CORE,
    Result,
    Stores,
    compare,
    on_core,
    server_on,
)
from ops.cluster.programs import free_port

NODE = Path(__file__).parent / "colyseus"


def sockets(stores: Stores) -> Iterator[Result]:
    yield compare(
        "Commands over 64 WebSockets, SQLite",
        lambda: asyncio.run(_ours(stores.new())),
        lambda: asyncio.run(_colyseus()),
        "/s",
        must=0.15,
    )


async def _ours(db: str) -> float:
    async with server_on(db) as server:
        return await _load("sagwan", server.url, ADMIN_TOKEN)


async def _colyseus() -> float:
    port = free_port()
    with on_core(SERVER_CORE):
        server, output = await _node("server.mjs", str(port))
    try:
        await output.readline()
        return await _load("colyseus", f"http://127.0.0.1:{port}")
    finally:
        server.kill()
        await server.wait()


async def _load(*arguments: str) -> float:
    with on_core(LOAD_CORE):
        load, output = await _node("load.mjs", *arguments)
    rate = float(await output.read())
    await load.wait()
    return rate


async def _node(*arguments: str) -> tuple[asyncio.subprocess.Process, asyncio.StreamReader]:
    process = await asyncio.create_subprocess_exec(
        "node", *arguments, cwd=NODE, stdout=asyncio.subprocess.PIPE
    )
    assert process.stdout is not None
    return process, process.stdout
