"""Three real processes on real PostgreSQL and NATS, under bots."""

import asyncio
import json
import secrets
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cached_property
from itertools import count

import aiohttp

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
    def __init__(self, stack, postgres, nats, http):
        self.stack, self.postgres, self.nats, self.http = stack, postgres, nats, http
        self.db = postgres.new_database()
        self.nodes, self.players, self.rooms, self.tasks = [], [], [], []

    @cached_property
    def database(self):
        return self.stack.enter_context(Database(self.db, Access.READ))

    async def new_node(self, env, port=0):
        options, env = ("--nats", self.nats.url, "--rate-limit=0"), env | _STAFF
        node = ServerProcess(self.db, *options, port=port, env=env)
        return await self.stack.enter_async_context(node)

    @asynccontextmanager
    async def playing(self):
        """A boss match on the first node and an arena match on any, with players of every node."""
        await self.settles_on(3)
        self.players, self.rooms, self.tasks = [], [], []
        async with AsyncExitStack() as stack:
            await self._start_match(stack, "boss", self.nodes[0])
            await self._start_match(stack, "arena")
            await self.plays_on()
            yield
            await self.check()
            for task in self.tasks:
                task.cancel()
            for player in self.players:
                await player.client.leave_room(player.client.room.id)

    async def _start_match(self, stack, mode, owner=None):
        urls = [node.url for node in self.nodes]
        party = [Player(urls[n:] + urls[:n]) for n in range(3)]
        for player in party:
            await stack.enter_async_context(player.client)
            player.hero = await player.client.create_hero("Bot", "knight")
            await Site(self.http, urls[0]).grant(player.hero.id, 5250)
        host = party[0].client
        room = await host.quick_join(party[0].hero.id, mode)
        while owner and await self.owner_of(f"room-{room.id}") is not owner:
            await host.leave_room(room.id)
            room = await host.quick_join(party[0].hero.id, mode)
        for player in party[1:]:
            await player.client.quick_join(player.hero.id, mode)
        room = await host.start_match(room.id)
        self.players += party
        self.rooms.append(room)
        for player in party:
            self.tasks.append(asyncio.create_task(player.play(mode, room.match_id)))
            stack.callback(self.tasks[-1].cancel)

    async def settles_on(self, size):
        async def is_even():
            with suppress(StoreError):
                found = await self.database.read(status)
                # A node takes its leases before it listens, and gives its URL at the next renewal.
                shares = [len(node.partitions) for node in found.nodes if node.alive and node.url]
                return len(shares) == size and sum(shares) == 64 and max(shares) - min(shares) <= 1

        await until(is_even, every_s=0.1)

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
        await until(has_moved, within_s=60, every_s=0.1)

    async def visit_each_node(self):
        """A player who moves from node to node is refused, served and replaced on each."""
        sites = [Site(self.http, node.url) for node in self.nodes]
        mina = await sites[-1].player()
        for site in sites:
            before, mina = mina, await site.connect(mina, locale="ko")
            await before.closed()
            assert before.seen[-1]["code"] == "SESSION_REPLACED"
            spend = {"heroId": mina.hero_id, "stat": "hp", "points": 1}
            refused = await mina.ask("spend_sp", **spend | {"points": 999})
            assert refused["code"] == "NOT_ENOUGH_SP", refused
            assert refused["message"].startswith("SP가 부족합니다. (필요 999, ")
            await site.grant(mina.hero_id, 5250)
            await mina.ok("reset_sp", heroId=mina.hero_id)
            await mina.ok("spend_sp", **spend)
        await mina.socket.close()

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
        assert [player.client.room.match_id for player in self.players] == [
            room.match_id for room in self.rooms for _ in range(3)
        ]
        assert list(verify(self.database)) == []
        assert not any("Traceback" in node.log for node in self.nodes)


@asynccontextmanager
async def cluster_of(postgres, nats, envs):
    """Each node has one of `envs`."""
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession())
        cluster = Cluster(stack, postgres, nats, http)
        cluster.nodes = await asyncio.gather(*map(cluster.new_node, envs))
        yield cluster
        await asyncio.gather(*(node.stop() for node in cluster.nodes))
