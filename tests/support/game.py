"""The real actors and store without sockets, on a virtual clock if wanted."""

import asyncio
import functools
import inspect
import itertools
from contextlib import asynccontextmanager

from actors.hero import read_hero
from actors.runtime.messages import Accepted, Nudge
from actors.runtime.world import World
from events.hero import hero_stream
from events.streams import room_stream
from ops.content import builtin
from ops.serving.loops import VirtualLoop, run_virtually
from ops.serving.node import running
from persistence.db.database import Access, Database
from persistence.db.writer import Writer
from persistence.streams import log
from rules.hero.commands import CreateHero, GrantXp
from rules.room.commands import Join, OpenRoom, StartMatch


def on_virtual_time(test):
    @functools.wraps(test)
    def run(**fixtures):
        run_virtually(test(**fixtures))

    run.__signature__ = inspect.signature(test)
    del run.__wrapped__
    return run


@asynccontextmanager
async def game_on(db, content=None, **options):
    inline = isinstance(asyncio.get_running_loop(), VirtualLoop)
    with Database(db, Access.WRITE, inline=inline) as database:
        world = World(database, Writer(database), content or builtin(), **options)
        async with running(world) as node:
            yield Game(node)


class Game:
    """Player `p1` owns hero `h1`, and so on."""

    def __init__(self, node):
        self.node, self.world, self.directory = node, node.world, node.directory
        self._numbers = itertools.count(1)

    async def do(self, stream, command):
        outcome = await self.directory.send(stream, command)
        assert isinstance(outcome, Accepted), outcome
        return outcome.state

    async def new_hero(self, base_class="warrior", xp=0):
        number = next(self._numbers)
        stream = hero_stream(f"h{number}")
        hero = await self.do(stream, CreateHero(f"h{number}", f"p{number}", base_class))
        return await self.do(stream, GrantXp(xp)) if xp else hero

    async def new_room(self, size, room_id="r", mode="arena", **options):
        stream = room_stream(room_id)
        for seat in range(size):
            hero = await self.new_hero(**options)
            self.connect(hero.player_id)
            who = (hero.player_id, hero.character)
            room = await self.do(
                stream, Join(*who) if seat else OpenRoom(room_id, room_id.upper(), mode, *who)
            )
        return room

    async def start(self, player_id="p1", room_id="r", seed=1):
        return await self.do(room_stream(room_id), StartMatch(player_id, seed))

    def connect(self, player_id, room_id="r"):
        self.world.presence.arrive(player_id, _stay)
        self.directory.tell(room_stream(room_id), Nudge.WAKE)

    def disconnect(self, player_id, room_id="r"):
        self.world.presence.depart(player_id, _stay)
        self.directory.tell(room_stream(room_id), Nudge.WAKE)

    async def room(self, room_id="r"):
        return await self.directory.room(room_id)

    async def character(self, hero_id):
        return (await read_hero(self.directory, hero_id)).character

    async def commits(self, stream):
        return await self.world.database.read(log.read, stream, 0, 10**6)

    async def events(self, stream, kind=object):
        commits = await self.commits(stream)
        return [event for commit in commits for event in commit.events if isinstance(event, kind)]


def _stay(_reason):
    pass
