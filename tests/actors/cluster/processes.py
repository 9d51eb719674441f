"""Three real processes on real PostgreSQL and NATS, under bots."""

import asyncio
import json
import secrets
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cached_property
from itertools import count

from events.hero import SpReset
from gateway.outbound import encode, public
from ops.content import builtin
from ops.game.bots.minds import make_mind
from ops.game.bots.pilot import Pilot
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from persistence.errors import StoreError
from persistence.integrity.verify import verify
from persistence.nodes.status import status
from persistence.projector.drift import drifted
from persistence.projector.running import caught_up
from persistence.streams import log
from sagwan_client import Client, Commit
from tests.support.builtin import partition_of
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN, Site

_STAFF = {"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}


class Player:
    """Plays a match, and all the while sends durable commands and notes what it is told."""

    def __init__(self, urls):
        self.client = Client(urls, device_id=secrets.token_hex(), silence_s=6, timeout_s=90)
        self.acked, self.told = [], []

    async def play(self, mode, match_id):
        def note(message):
            if isinstance(message, Commit):
                self.told.append(message)

        mind = make_mind("skilled", mode, self.hero.id, 1, builtin())
        await asyncio.gather(Pilot(self.client, mind, note).play(match_id), self.keep_commanding())

    async def keep_commanding(self):
        for number in count():
            self.acked.append((await self.client.reset_sp(self.hero.id, id=f"r{number}")).version)
            await asyncio.sleep(0.2)  # The pace of the load, not a wait for anything.


class Cluster:
    def __init__(self, stack, db, nats):
        self.stack, self.db, self.nats = stack, db, nats
        self.nodes, self.players, self.rooms, self.tasks = [], [], [], []

    @cached_property
    def database(self):
        return self.stack.enter_context(Database(self.db, Access.READ))

    async def new_node(self, env, port=0):
        options, env = ("--nats", self.nats.url, "--rate-limit=0"), env | _STAFF
        node = ServerProcess(self.db, *options, port=port, env=env)
        return await self.stack.enter_async_context(node)

    async def start(self, http, envs):
        self.nodes = await asyncio.gather(*map(self.new_node, envs))
        await self.settles_on(3)
        urls, site = [node.url for node in self.nodes], Site(http, self.nodes[0].url)
        for mode in ("boss", "arena"):
            party = [Player(urls[n:] + urls[:n]) for n in range(3)]
            for player in party:
                await self.stack.enter_async_context(player.client)
                player.hero = await player.client.create_hero("Bot", "knight")
                await site.grant(player.hero.id, 5250)
                room = await player.client.quick_join(player.hero.id, mode)
            room = await party[0].client.start_match(room.id)
            self.players += party
            self.rooms.append(room)
            self.tasks += [asyncio.create_task(p.play(mode, room.match_id)) for p in party]
        self.stack.callback(lambda: [task.cancel() for task in self.tasks])
        await self.plays_on()

    async def settles_on(self, size):
        async def is_even():
            with suppress(StoreError):
                found = await self.database.read(status)
                shares = [len(node.partitions) for node in found.nodes if node.alive]
                return len(shares) == size and sum(shares) == 64 and max(shares) - min(shares) <= 1

        await until(is_even)

    async def owner_of(self, stream):
        nodes = (await self.database.read(status)).nodes
        (url,) = [node.url for node in nodes if partition_of(stream) in node.partitions]
        return next(node for node in self.nodes if node.url == url)

    async def plays_on(self):
        """Every player gets new acks, and sees their match's clock pass where it stood."""

        def marks(player):
            return len(player.acked), max((commit.t or 0 for commit in player.told), default=0)

        def has_moved():
            for task in self.tasks:
                assert not task.done(), task.result()
            pairs = zip(map(marks, self.players), before, strict=True)
            return all(now[0] > then[0] + 1 and now[1] > then[1] + 500 for now, then in pairs)

        before = [marks(player) for player in self.players]
        await until(has_moved, within_s=60)

    async def check(self):
        await caught_up(self.database)
        assert list(drifted(self.database)) == []
        with self.database.reading() as connection:
            for player in self.players:
                own = log.read(connection, f"hero-{player.hero.id}", 0, 10**6)
                resets = [c.version for c in own if isinstance(c.events[0], SpReset)]
                assert resets[: len(player.acked)] == player.acked
                assert len(resets) <= len(player.acked) + 1  # One may be in flight.
                for stream in {commit.stream for commit in player.told}:
                    told = [commit for commit in player.told if commit.stream == stream]
                    stored = log.read(connection, stream, told[0].version - 1, len(told))
                    assert [(c.version, c.t, c.events) for c in told] == [
                        (c.version, c.t, json.loads(encode(public(c).events))) for c in stored
                    ]
        assert [player.client.room.status for player in self.players] == ["playing"] * 6
        assert list(verify(self.database)) == []
        assert not any("Traceback" in node.log for node in self.nodes)


@asynccontextmanager
async def playing(postgres, nats, http, envs=({}, {}, {})):
    """Each node has one of `envs`."""
    async with AsyncExitStack() as stack:
        cluster = Cluster(stack, postgres.new_database(), nats)
        await cluster.start(http, envs)
        yield cluster
