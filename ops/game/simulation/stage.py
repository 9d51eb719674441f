"""A world whose time, ids and dice all follow from a seed, and the playing of one match in it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import Any

from actors.directory import Directory
from actors.rooms.ticker import TICK_S
from actors.runtime.feed import Feed
from actors.runtime.ids import Ids
from actors.runtime.receipts import digest_of
from actors.runtime.world import Timings, World
from events.base import Commit
from events.character import Character
from events.combat import Mode
from events.hero import hero_stream
from events.streams import room_stream
from events.times import from_iso
from ops.command_line.terminal import Failure
from ops.game.bots.mind import Level
from ops.game.bots.minds import make_mind
from ops.game.bots.sight import Sight
from ops.serving.node import running
from persistence.accounts import personal, players
from persistence.db.database import Database
from persistence.db.writer import Writer
from persistence.game import roster
from persistence.streams.rows import Cause
from rules.content import Content
from rules.hero.commands import Advance, CreateHero, GrantXp
from rules.hero.formulas import xp_for
from rules.match.commands import TICK_MS
from rules.refusal import Refusal
from rules.room.commands import Act, Join, Leave, OpenRoom, StartMatch
from rules.room.inputs import Press

START = from_iso("2026-01-01T00:00:00Z")
PAUSE_ALLOWANCE_S = 120
"""How long in all a match may stand still, waiting for a bot's choice, before the bots leave."""

# Nothing fails here, and nobody reads meanwhile. At a server's pace these take half of the time.
_TIMINGS = Timings(sweep_s=30, project_s=30)


@dataclass(frozen=True)
class Plan:
    mode: Mode
    classes: tuple[str, ...]
    """One for each player."""
    level: int
    bot: Level
    seed: int
    max_seconds: float


@dataclass(frozen=True)
class Played:
    plan: Plan
    party: list[Character]
    commits: list[Commit]
    """Of every stream, in the order in which they were written."""


class _Recorder(Feed):
    on_commit: Callable[[Commit], None] | None = None

    def publish(self, stream: str, version: int, commit: Commit | None) -> None:
        if commit is not None and self.on_commit is not None:
            self.on_commit(commit)


@asynccontextmanager
async def stage(
    database: Database, content: Content, *, command_ids: bool = False
) -> AsyncIterator["Stage"]:
    """Needs the virtual loop, and a database that runs inline.

    With `command_ids`, each action is stored with an id and a digest, as a real client's is.
    """
    clock, recorder = asyncio.get_running_loop().time, _Recorder()
    world = World(database, Writer(database), content, _TIMINGS, feed=recorder)
    world = replace(world, now_ms=lambda: START + round(clock() * 1000))
    async with running(world, resume_rooms=False) as node:
        yield Stage(node.directory, recorder, command_ids)


class Stage:
    def __init__(
        self, directory: Directory, recorder: _Recorder, command_ids: bool = False
    ) -> None:
        self._directory, self._world, self._recorder = directory, directory.world, recorder
        self._command_ids = Random(0) if command_ids else None

    async def play(self, plan: Plan) -> Played:
        commits: list[Commit] = []
        sight = Sight()

        def record(commit: Commit) -> None:
            commits.append(commit)
            sight.see(commit.stream, [e for e in commit.events if not e.private], commit.t)

        self._recorder.on_commit = record
        ids = await self._unused_ids(plan)
        party = dict([await self._new_hero(ids, kind, plan.level) for kind in plan.classes])
        room = await self._seat(ids, plan.mode, party)
        await self._do(room, StartMatch(next(iter(party)), plan.seed))
        await self._fight(plan, room, party, sight)
        for player_id in reversed(party):
            await self._do(room, Leave(player_id))
            self._world.presence.depart(player_id, _ignore)
        await self._settle()
        return Played(plan, list(party.values()), commits)

    async def _fight(
        self, plan: Plan, room: str, party: dict[str, Character], sight: Sight
    ) -> None:
        minds = {
            player_id: make_mind(plan.bot, plan.mode, hero.id, plan.seed, self._world.content)
            for player_id, hero in party.items()
        }
        await asyncio.sleep(TICK_S / 2)  # Bots act between the room's ticks.
        for _ in range(round((plan.max_seconds + PAUSE_ALLOWANCE_S) / TICK_S)):
            if not sight.is_playing or sight.t + TICK_MS > plan.max_seconds * 1000:
                return
            for player_id, mind in minds.items():
                pressed, action = sight.intent_of(mind)
                if pressed is not None:
                    self._directory.tell(room, Press(player_id, pressed))
                if action is not None:
                    was_paused = sight.match is not None and sight.match.paused
                    await self._directory.send(room, Act(player_id, action), self._cause(player_id))
                    if was_paused:  # The room's ticks begin anew from this moment.
                        await asyncio.sleep(TICK_S / 2)
            await asyncio.sleep(TICK_S)

    def _cause(self, player_id: str) -> Cause | None:
        if self._command_ids is None:
            return None
        id = f"{self._world.now_ms():011x}{self._command_ids.getrandbits(52):013x}"
        return Cause(f"player:{player_id}", id, digest_of(id))

    async def _unused_ids(self, plan: Plan) -> Ids:
        """The same plan gives the same ids, unless the store has played it before."""
        for repeat in count():
            key = f"{plan.mode} {plan.classes} {plan.level} {plan.bot} {plan.seed} {repeat}"
            first_hero = Ids(Random(key)).new()
            if await self._world.database.read(roster.owner_of, first_hero) is None:
                break
        return Ids(Random(key))

    async def _new_hero(self, ids: Ids, kind: str, level: int) -> tuple[str, Character]:
        world, hero_id, player_id = self._world, ids.new(), ids.new()
        # No device's secret hashes to this, so nobody can log in as the bot.
        await world.writer.write([players.register(player_id, world.now_ms(), "device", player_id)])
        stream, path = hero_stream(hero_id), world.content.advancements.get(kind)
        base_class = path.base_class if path else kind
        named = Cause(f"player:{player_id}", "create", personal={personal.NAME: f"{kind} bot"})
        hero = await self._do(stream, CreateHero(hero_id, player_id, base_class, bot=True), named)
        if level > 1:
            hero = await self._do(stream, GrantXp(xp_for(level, world.content.progression)))
        if path is not None:
            hero = await self._do(stream, Advance(player_id, kind))
        return player_id, hero.character

    async def _seat(self, ids: Ids, mode: Mode, party: dict[str, Character]) -> str:
        room_id = ids.new()
        for seat, who in enumerate(party.items()):
            self._world.presence.arrive(who[0], _ignore)
            command = Join(*who) if seat else OpenRoom(room_id, ids.room_code(), mode, *who)
            await self._do(room_stream(room_id), command)
        await self._settle()
        return room_stream(room_id)

    async def _settle(self) -> None:
        """The virtual clock moves only when every actor has finished, letters and all."""
        await asyncio.sleep(TICK_S)

    async def _do(self, stream: str, command: object, cause: Cause | None = None) -> Any:
        outcome = await self._directory.send(stream, command, cause)
        if isinstance(outcome, Refusal):
            raise Failure(outcome.message.en)
        return outcome.state


def _ignore(_reason: Refusal) -> None:
    pass
