"""Durable commands over 64 WebSockets, against a Colyseus room that answers from memory."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from benchmarks.harness import (
    ADMIN_TOKEN,
    LOAD_CORE,
    SERVER_CORE,
    Result,
    Stores,
    cpu_seconds,
    on_core,
    server_on,
)
from ops.cluster.programs import free_port

NODE = Path(__file__).parent / "colyseus"


def sockets(stores: Stores) -> Iterator[Result]:
    yield stores.compare(
        "Commands over 64 WebSockets, SQLite",
        "SQLite",
        ("socket_commands",),
        lambda: asyncio.run(_colyseus()),
        must=0.27,
    )


async def _ours(db: str) -> float:
    async with server_on(db) as server:
        rate, _ = await _load(server.process.pid, "sagwan", server.url, ADMIN_TOKEN)
        return rate


async def _colyseus() -> float:
    """The load may not keep so quick a server busy, so it is credited with its idle time too."""
    port = free_port()
    with on_core(SERVER_CORE):
        server, output = await _node("server.mjs", str(port))
    try:
        await output.readline()
        rate, busy = await _load(server.pid, "colyseus", f"http://127.0.0.1:{port}")
        return rate / min(1, busy)
    finally:
        server.kill()
        await server.wait()


async def _load(server_pid: int, *arguments: str) -> tuple[float, float]:
    """The answers a second, and the share of that time in which the server ran."""
    with on_core(LOAD_CORE):
        load, output = await _node("load.mjs", *arguments)
    await output.readline()
    began_at, cpu_s = perf_counter(), cpu_seconds(server_pid)
    rate = float(await output.readline())
    busy = (cpu_seconds(server_pid) - cpu_s) / (perf_counter() - began_at)
    await load.wait()
    return rate, busy


async def _node(*arguments: str) -> tuple[asyncio.subprocess.Process, asyncio.StreamReader]:
    process = await asyncio.create_subprocess_exec(
        "node", *arguments, cwd=NODE, stdout=asyncio.subprocess.PIPE
    )
    assert process.stdout is not None
    return process, process.stdout
