"""What a player receives on their socket, and what compressing it costs the server."""

import asyncio
import selectors
import tracemalloc
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import perf_counter, thread_time
from typing import NamedTuple
from unittest.mock import patch

import aiohttp

from actors.runtime.world import World
from benchmarks.harness import (
    ADMIN_TOKEN,
    LOAD_CORE,
    RUNS,
    Stores,
    cpu_seconds,
    on_core,
    resident_bytes,
    server_on,
)
from benchmarks.rooms import crowd, until
from events.combat import Mode
from events.streams import kind_of
from gateway.deflate import Deflate
from gateway.limits import MAX_FRAME_BYTES
from gateway.outbound import CommitFrames
from ops.game.simulation.stage import START
from ops.serving import loops
from ops.serving.server import Settings, serving
from persistence.db.database import Database
from rules.match import max_players
from tests.support.proxy import Proxy

MAX_KB_A_MINUTE: dict[Mode, int] = {"arena": 70, "boss": 100}
LONGEST_MATCH_MS = 300_000
FLOOD_S = 5


class Traffic(NamedTuple):
    minutes: float
    kb_a_minute: float
    """For one player: every byte of every frame."""
    commits: list[bytes]
    """The match's, as they are before compression."""


def wire(stores: Stores) -> Iterator[str]:
    for mode, most in MAX_KB_A_MINUTE.items():
        plain = traffic_of(stores.new(), mode, compress=False)
        packed = traffic_of(stores.new(), mode)
        verdict = f"{'ok' if packed.kb_a_minute <= most else 'OVER'} ({most} KB)"
        cpu_ms = min(_compressing_s(packed.commits) for _ in range(RUNS)) * 1000 / packed.minutes
        yield (
            f"A player's minute of {mode}: {plain.kb_a_minute:.0f} KB plain, "
            f"{packed.kb_a_minute:.0f} KB compressed, for {cpu_ms:.0f} ms of CPU  {verdict}"
        )
    yield f"A connection's compressor: {_compressor_bytes(packed.commits) / 1000:.0f} KB"
    with on_core(LOAD_CORE):
        for name, length in (("longest", MAX_FRAME_BYTES), ("empty", 0)):
            busy, kb = loops.run(_flood(stores.new(), " " * length))
            yield f"A flood of the {name} compressed messages: {busy:.1%} of a core, {kb:.0f} KB"


class _HastyLoop(loops.VirtualLoop):
    """Has real sockets too. On loopback what is written can be read at once."""

    def __init__(self) -> None:
        super().__init__()
        jump, poll = self._clock.select, partial(selectors.SelectSelector.select, self._clock)
        self._clock.select = lambda timeout=None: poll(0) or jump(timeout)


def traffic_of(
    db: str, mode: Mode, *, compress: bool = True, until_ms: int = LONGEST_MATCH_MS
) -> Traffic:
    """A match of skilled level-15 bots, through a proxy that counts, on a virtual clock."""
    with asyncio.Runner(loop_factory=_HastyLoop) as runner:
        clock = runner.get_loop().time
        world = partial(World, now_ms=lambda: START + round(clock() * 1000))
        inline = partial(Database, inline=True)
        with patch.multiple("ops.serving.server", World=world, Database=inline):
            return runner.run(_play(db, mode, compress, until_ms))


async def _play(db: str, mode: Mode, compress: bool, until_ms: int) -> Traffic:
    clock, players = asyncio.get_running_loop().time, max_players(mode)
    async with (
        serving(Settings(db=db, port=0, admin_token=ADMIN_TOKEN)) as server,
        Proxy(server.url) as proxy,
        crowd([proxy.url], mode, compress) as (load, add),
    ):
        add(players)
        await until(lambda: load.tally.playing)
        began_at, before, commits = clock(), proxy.replied_bytes, []
        feed = server.node.world.feed
        for stream in feed.topics():
            if kind_of(stream) in ("room", "boss"):
                feed.subscribe(stream, lambda _stream, _version, commit: commits.append(commit))
        while not load.tally.outcomes and clock() - began_at < until_ms / 1000:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        assert load.tally.playing == players
        assert load.tally.disconnections == 0
        minutes = (clock() - began_at) / 60
        kb = (proxy.replied_bytes - before) / players / 1000
        return Traffic(minutes, kb / minutes, [*map(CommitFrames().of, filter(None, commits))])


def _compressing_s(commits: list[bytes]) -> float:
    deflate, began_at = Deflate(), thread_time()
    for commit in commits:
        deflate.framed(commit)
    return thread_time() - began_at


def _compressor_bytes(commits: list[bytes]) -> int:
    tracemalloc.start()
    try:
        deflate = Deflate()
        for commit in commits:
            deflate.framed(commit)
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


async def _flood(db: str, text: str) -> tuple[float, float]:
    """The server's share of a core and its growth in KB, while one client sends all that it can."""
    async with server_on(db, "--rate-limit=60") as server, aiohttp.ClientSession() as http:
        login = await http.post(f"{server.url}/v1/auth/guest", json={"deviceId": "0" * 16})
        socket = await http.ws_connect(f"{server.url}/v1/ws", compress=15)
        await socket.send_json({"type": "hello", "token": (await login.json())["token"]})
        while (await socket.receive_json())["type"] != "caught_up":
            pass
        pid, began_at = server.process.pid, perf_counter()
        cpu_s, resident = cpu_seconds(pid), resident_bytes(pid)
        with suppress(TimeoutError):
            async with asyncio.timeout(FLOOD_S):
                while True:
                    await socket.send_str(text)
                    await asyncio.sleep(0)
        busy = (cpu_seconds(pid) - cpu_s) / (perf_counter() - began_at)
        grown_kb = (resident_bytes(pid) - resident) / 1000
        await server.kill()  # It would wait for a goodbye that is behind the flood.
        return busy, grown_kb
