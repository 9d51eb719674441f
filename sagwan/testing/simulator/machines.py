"""A machine runs one server after another: the real node, sessions and routes, without sockets."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from typing import Any, cast

from actors.cluster.lease_keeper import LeaseKeeper
from actors.runtime.ids import Ids
from actors.runtime.messages import Accepted, Look, Request, Seen
from actors.runtime.world import World
from gateway.link import RESTARTING
from gateway.services import Services
from gateway.session import Session
from ops.cluster.membership import attach, member
from ops.serving.node import Node, archiver_of, running
from persistence.db.database import Database
from persistence.db.writer import Writer
from persistence.errors import StoreError
from sagwan.testing.simulator.broker import Bus
from sagwan.testing.simulator.connection import Connection
from sagwan.testing.simulator.environment import Environment
from sagwan.testing.simulator.processes import Process
from sagwan.testing.simulator.store import Added, FaultyDatabase
from sagwan.testing.simulator.web import Web

DAY_MS = 86_400_000


class Server:
    """One life of a server process."""

    def __init__(self, site: Environment, machine: "Machine") -> None:
        self._site, self._witness, self.machine = site, site.witness, machine
        self.process, self.listening = Process(), False
        self.database = FaultyDatabase(site.disk, site.weather, self._note_commits)
        self.bus = Bus(site.broker, machine)
        self.node: Node | None = None
        self.lease_keeper: LeaseKeeper | None = None
        self.ended = asyncio.Event()
        self._connections: list[Connection] = []
        self._sessions: dict[Session, Any] = {}
        self._asked_to_stop = asyncio.Event()
        self._loses_sessions = site.nodes > 1 and site.weather.rng.random() < 0.5
        self.process.spawn(self._serve()).add_done_callback(self._note_failure)

    @property
    def is_ready(self) -> bool:
        is_up = self.listening and not self.database.hangs
        return is_up and self.node is not None and self.node.directory.is_ready

    @property
    def seems_dead(self) -> bool:
        is_silent = self.process.frozen or not self.database.reachable
        return self.ended.is_set() or (is_silent and self._loses_sessions)

    def accept(self, connection: Connection) -> None:
        self._connections.append(connection)
        self.process.spawn(self._converse(connection))

    def request(
        self, method: str, path: str, body: str | None, token: str | None
    ) -> asyncio.Task[tuple[int, bytes]]:
        return self.process.spawn(self._web.answer(method, path, body, token))

    def kill(self) -> None:
        self.process.freeze()
        self.listening = self.bus.reachable = False
        self.cut_connections()
        self.ended.set()

    def cut_connections(self) -> None:
        for connection in self._connections:
            connection.cut()

    def drain(self) -> None:
        self._asked_to_stop.set()

    def heal(self) -> None:
        if not self.ended.is_set():
            self.database.reachable = self.bus.reachable = True
            self.process.thaw()

    def _note_commits(self, commits: Added) -> None:
        if self.lease_keeper is not None:
            for _, stream, version, *_ in commits:
                holds = self._site.disk.owner_of(stream) == self.lease_keeper.node
                self._witness.expect(holds, f"a replaced node wrote {stream}'s commit {version}")

    def _note_failure(self, serving: asyncio.Task[None]) -> None:
        if not serving.cancelled() and (error := serving.exception()) is not None:
            self._site.note_error("a server failed", error)

    @asynccontextmanager
    async def _running(self, world: World) -> AsyncIterator[Node]:
        if self._site.nodes == 1:
            async with running(world) as node:
                yield node
        else:
            joining = member(world, self.bus, lambda _: self._site.now_ms(), self._has_died)
            async with joining as (node, self.lease_keeper):
                self._site.servers[self.lease_keeper.node] = self
                yield node

    def _has_died(self, _connection: object, _witness: str, node: str, _renewed_at: int) -> bool:
        """Worse evidence than a real store gives: half the nodes seem dead whenever silent."""
        return node in self._site.servers and self._site.servers[node].seems_dead

    async def _serve(self) -> None:
        site, rng, database = self._site, self._site.weather.rng, cast(Database, self.database)
        # A restart is also a deploy, now and then of another balance.
        content, ids = rng.choice(site.contents), Ids(Random(rng.random()))
        world = World(database, Writer(database), content, site.timings, self.machine.now_ms, ids)
        try:
            async with self._running(world) as node, AsyncExitStack() as stack:
                if site.archives:
                    await stack.enter_async_context(archiver_of(node, 0, None))
                self.node = node
                self._overhear(node.directory)
                self._services = Services(node.directory, "the simulator's secret", site.limits)
                self._web = Web(node, self._services)
                await self._web.start()
                self.listening = True
                if self.lease_keeper is not None:
                    attach(self.lease_keeper, "", self._services.texts)
                    self.process.spawn(self._look_on(node))
                await self._asked_to_stop.wait()
                self.listening = False
                for session in self._sessions:
                    session.link.close(RESTARTING)
                if self._sessions:
                    await asyncio.wait(self._sessions.values())
        except StoreError:
            pass  # It could not start, and exits.
        self.kill()

    def _overhear(self, directory: Any) -> None:
        """An ack does not say whether it stands for a commit, but the actor's answer does."""

        async def overheard(stream: str, message: object) -> object:
            answer = await ask(stream, message)
            cause = message.cause if isinstance(message, Request) else None
            if cause is not None and isinstance(answer, Accepted) and answer.commit is not None:
                self._witness.acked(cause.caller, cause.command_id)
            return answer

        ask, directory.ask = directory.ask, overheard

    async def _look_on(self, node: Node) -> None:
        """Reads all that is in memory, as staff may, and so also on waking from a pause. Players
        leave a node that is cut off too soon to see it go stale."""
        weather = self._site.weather
        while weather.stormy and self.listening:
            for stream in node.directory.refs:
                # A companion's commit is on disk before its room tells it so.
                if not node.world.app.is_companion(stream):
                    self.process.spawn(self._look_at(node, stream))
            await asyncio.sleep(weather.rng.uniform(0, self._site.timings.lease_s))

    async def _look_at(self, node: Node, stream: str) -> None:
        durable = self._site.disk.surely_durable()
        if isinstance(seen := await node.directory.ask(stream, Look()), Seen):
            self._witness.served(stream, seen.version, durable)

    async def _converse(self, connection: Connection) -> None:
        session = Session(self._services, connection.server)
        self._sessions[session] = asyncio.current_task()
        try:
            await session.run()
        finally:
            del self._sessions[session]


class Machine:
    def __init__(self, site: Environment) -> None:
        self._site = site
        self.lives = [Server(site, self)]
        self.is_on = asyncio.Event()
        """While it is clear, no new server takes the place of one that has ended."""
        self.is_on.set()
        self.ahead_ms = 0
        self._jumped_until = 0.0

    @property
    def server(self) -> Server:
        return self.lives[-1]

    def now_ms(self) -> int:
        now = self._site.now_ms()
        return now + self.ahead_ms + DAY_MS * (now < self._jumped_until)

    def jump_a_day_ahead(self, for_s: float) -> None:
        self._jumped_until = self._site.now_ms() + for_s * 1000

    async def supervise(self) -> None:
        loop, rng = asyncio.get_running_loop(), self._site.weather.rng
        while True:
            await self.server.ended.wait()
            if self._site.nodes == 1:
                # The store's lock is free only when the dead server's last commit has ended.
                await asyncio.sleep(max(0, self.server.database.busy_until - loop.time()))
                await asyncio.sleep(rng.choice((0.001, 0.05, 0.5)))
            else:  # The others may have to do without it, and then it is added anew.
                await asyncio.sleep(rng.choice((0.001, 0.5, 4)))
            await self.is_on.wait()
            self.lives.append(Server(self._site, self))
