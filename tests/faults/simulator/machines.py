"""A machine runs one server after another: the real node and sessions, without aiohttp."""

import asyncio
import json
from contextlib import asynccontextmanager
from random import Random

import msgspec

from actors.runtime.ids import Ids
from actors.runtime.messages import Read
from actors.runtime.receipts import digest_of, send_once
from actors.runtime.world import Timings, World
from events.character import Character
from events.hero import hero_stream
from gateway.limits import Limits
from gateway.link import RESTARTING
from gateway.services import Services
from gateway.session import Session
from ops.cluster.membership import member
from ops.game.simulation.stage import START
from ops.serving.node import running
from persistence.db.writer import Writer
from persistence.errors import StoreError
from persistence.streams.rows import Cause
from rules.hero.commands import GrantXp
from rules.hero.refusals import NO_SUCH_HERO
from rules.hero.state import Hero
from rules.refusal import Refusal
from rules.room.state import Room
from tests.faults.simulator.broker import Bus
from tests.faults.simulator.processes import Process
from tests.faults.simulator.store import FaultyDatabase

# All waits are short, so that a few seconds of play see them run out.
TIMINGS = Timings(
    lease_s=3, reply_s=2, idle_s=2, host_grace_s=1, seat_hold_s=6, project_s=2, drain_s=2
)
LIMITS = Limits(rate=0, hello_s=5, ping_s=0.6, silence_s=2)
STAFF = "staff:simulator"
MINUTE_MS, DAY_MS = 60_000, 86_400_000

_UNAVAILABLE = 503, b'{"code":"UNAVAILABLE","message":"try again"}'


def now_ms():
    """The true time, which the database keeps."""
    return START + round(asyncio.get_running_loop().time() * 1000)


class Server:
    """One life of a server process."""

    def __init__(self, site, machine):
        self._site, self._witness, self.machine = site, site.witness, machine
        self.process, self.listening = Process(), False
        self.database = FaultyDatabase(site.disk, site.weather, self._note_commits)
        self.bus = Bus(site.broker, machine)
        self.node = self.lease_keeper = None
        self.ended = asyncio.Event()
        self._connections, self._sessions = [], {}
        self._asked_to_stop = asyncio.Event()
        self.process.spawn(self._serve())

    @property
    def is_ready(self):
        return self.listening and self.node.directory.is_ready and not self.database.hangs

    def accept(self, connection):
        self._connections.append(connection)
        self.process.spawn(self._converse(connection))

    def request(self, path, body):
        return self.process.spawn(self._answer(path, json.loads(body)))

    def kill(self):
        self.process.freeze()
        self.listening = self.bus.reachable = False
        self.cut_connections()
        self.ended.set()

    def cut_connections(self):
        for connection in self._connections:
            connection.cut()

    def drain(self):
        self._asked_to_stop.set()

    def heal(self):
        if not self.ended.is_set():
            self.database.reachable = self.bus.reachable = True
            self.process.thaw()

    def _note_commits(self, commits):
        for _, stream, version, *_ in commits if self.lease_keeper else ():
            holds_lease = self._site.disk.owner_of(stream) == self.lease_keeper.node
            self._witness.expect(holds_lease, f"a replaced node wrote {stream}'s commit {version}")

    @asynccontextmanager
    async def _running(self, world):
        if len(self._site.machines) == 1:
            async with running(world) as node:
                yield node
        else:
            async with member(world, self.bus, lambda _: now_ms()) as (node, self.lease_keeper):
                yield node

    async def _serve(self):
        site, rng = self._site, self._site.weather.rng
        # A restart is also a deploy, now and then of another balance.
        content, ids = rng.choice(site.contents), Ids(Random(rng.random()))
        world = World(
            self.database, Writer(self.database), content, TIMINGS, self.machine.now_ms, ids
        )
        try:
            async with self._running(world) as self.node:
                self._services = Services(
                    self.node.directory, "the simulator's secret", site.limits
                )
                self.listening = True
                if self.lease_keeper is not None:
                    self.process.spawn(self._look_on())
                await self._asked_to_stop.wait()
                self.listening = False
                for session in self._sessions:
                    session.link.close(RESTARTING)
                if self._sessions:
                    await asyncio.wait(self._sessions.values())
        except StoreError:
            pass  # It could not start, and exits.
        self.kill()

    async def _look_on(self):
        """Reads all that is in memory, as staff may, and so also on waking from a pause. Players
        leave a node that is cut off too soon to see it go stale."""
        weather, directory = self._site.weather, self.node.directory
        while weather.stormy and self.listening:
            for stream in directory.refs:
                self.process.spawn(self._look_at(stream))
            await asyncio.sleep(weather.rng.uniform(0, TIMINGS.lease_s))

    async def _look_at(self, stream):
        durable = self._site.disk.surely_durable()
        match await self.node.directory.ask(stream, Read()):
            case Room(version=version) | Hero(character=Character(version=version)):
                self._witness.served(stream, version, durable)

    async def _converse(self, connection):
        session = Session(self._services, connection.server)
        self._sessions[session] = asyncio.current_task()
        try:
            await session.run()
        finally:
            del self._sessions[session]

    async def _answer(self, path, body):
        try:
            if path == "/v1/auth/guest":
                return 200, msgspec.json.encode(await self._services.logins.guest(body["deviceId"]))
            return await self._grant(hero_stream(path.split("/")[-2]), body)
        except StoreError:
            return _UNAVAILABLE

    async def _grant(self, stream, body):
        cause = Cause(STAFF, body["id"], digest_of((stream, body["xp"])))
        outcome = await send_once(self.node.directory, stream, GrantXp(body["xp"]), cause)
        if outcome == NO_SUCH_HERO and self._site.disk.went_back:
            return 404, b'{"code":"NOT_FOUND","message":"it was lost"}'
        if isinstance(outcome, Refusal):
            self._witness.expect(outcome.retryable, f"grant {body['id']} got {outcome.code}")
            return _UNAVAILABLE
        self._witness.acked(STAFF, body["id"])
        hero = await self._services.names.hero_view(outcome.state.character)
        return 200, msgspec.json.encode({"hero": hero})


class Machine:
    def __init__(self, site):
        self._site = site
        self.server = None
        self.lives = []
        self._ahead_ms = site.weather.rng.choice((0, 0, 300, -300, MINUTE_MS, -MINUTE_MS))
        self._jumped_until = 0

    def now_ms(self):
        return now_ms() + self._ahead_ms + DAY_MS * (now_ms() < self._jumped_until)

    def jump_a_day_ahead(self, for_s):
        self._jumped_until = now_ms() + for_s * 1000

    async def supervise(self):
        loop, rng = asyncio.get_running_loop(), self._site.weather.rng
        while True:
            self.server = Server(self._site, self)
            self.lives.append(self.server)
            await self.server.ended.wait()
            if len(self._site.machines) == 1:
                # The store's lock is free only when the dead server's last commit has ended.
                await asyncio.sleep(max(0, self.server.database.busy_until - loop.time()))
                await asyncio.sleep(rng.choice((0.001, 0.05, 0.5)))
            else:  # The others may have to do without it, and then it is added anew.
                await asyncio.sleep(rng.choice((0.001, 0.5, 4)))
