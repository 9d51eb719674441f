"""Parties of bots that play match after match on a server, and time its answers."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count, cycle
from random import Random
from time import perf_counter
from typing import TypeVar

from msgspec.structs import replace

from events.combat import Mode
from ops.content import builtin
from ops.game.bots.latencies import Latencies
from ops.game.bots.minds import make_mind
from ops.game.bots.pilot import Pilot
from rules.hero.formulas import xp_for
from rules.match import max_players
from rules.match.commands import Action, Input
from sagwan_client import (
    AiohttpTransport,
    Client,
    Commit,
    Disconnected,
    Message,
    Refused,
    Room,
    SagwanError,
    Staff,
)

T = TypeVar("T")

PARTIES_A_SECOND = 20
"""How fast they arrive."""
LEAVE_S = 10
WAIT_FOR_ROOM_S = 2
"""A party that a full server turns away asks again within this time, until the run ends."""


@dataclass
class Tally:
    commands: Latencies = field(default_factory=Latencies)
    moves: Latencies = field(default_factory=Latencies)
    outcomes: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    """Why parties gave up."""
    playing: int = 0
    commits: int = 0
    disconnections: int = 0
    turned_away: int = 0
    """How often the answer was `SERVER_FULL`."""

    async def timed(self, command: Awaitable[T]) -> T:
        began_at = perf_counter()
        try:
            result = await command
        except Refused:  # A refusal is an answer too.
            self.commands.add(perf_counter() - began_at)
            raise
        self.commands.add(perf_counter() - began_at)
        return result


class TimedPilot(Pilot):
    def __init__(self, client: Client, hero_id: str, mode: Mode, seed: int, tally: Tally) -> None:
        super().__init__(client, make_mind("skilled", mode, hero_id, seed, builtin()), self._note)
        self._hero_id, self._tally = hero_id, tally
        self._seq, self._moved_at = 0, 0.0

    def press(self, pressed: Input) -> None:
        if pressed.move is not None:
            self._seq, self._moved_at = self._seq + 1, perf_counter()
        super().press(replace(pressed, seq=self._seq))

    async def act(self, action: Action) -> None:
        await self._tally.timed(super().act(action))

    def _note(self, message: Message) -> None:
        if isinstance(message, Disconnected):
            self._tally.disconnections += 1
        elif isinstance(message, Commit):
            self._tally.commits += 1
            for event in message.events:
                if event.get("seq") == self._seq and event.get("body") == self._hero_id:
                    self._tally.moves.add(perf_counter() - self._moved_at)
                    self._seq += 1


class Load:
    def __init__(
        self,
        urls: list[str],
        mode: Mode,
        level: int,
        staff_token: str | None,
        compress: bool = True,
    ) -> None:
        self.tally = Tally()
        self.pilots: list[TimedPilot] = []
        self._urls, self._mode, self._level = urls, mode, level
        self._transport = AiohttpTransport(compress=compress)
        self._staff = Staff(urls, staff_token or "")
        self._classes, self._seeds = cycle(builtin().classes), count()

    async def run(self, players: int) -> None:
        """Until it is cancelled, or every party has given up. The bots then leave their rooms."""
        size = max_players(self._mode)
        async with asyncio.TaskGroup() as group:
            for first in range(0, players, size):
                group.create_task(self._party(min(size, players - first)))
                # Unevenly, so that the rooms' ticks do not line up.
                await asyncio.sleep(Random(first).uniform(0, 2 / PARTIES_A_SECOND))

    async def _party(self, size: int) -> None:
        try:
            async with AsyncExitStack() as stack:
                bots = [await self._bot(stack) for _ in range(size)]
                await self._play(bots)
        except* SagwanError as errors:
            self.tally.failures[str(errors.exceptions[0])] += 1

    async def _bot(self, stack: AsyncExitStack) -> tuple[Client, str, Pilot]:
        seed = next(self._seeds)
        first = seed % len(self._urls)
        urls = self._urls[first:] + self._urls[:first]
        client = Client(urls, device_id=secrets.token_hex(), transport=self._transport)
        await stack.enter_async_context(client)
        stack.push_async_callback(_leave, client)
        fields = {"name": f"Bot {seed + 1}", "class": next(self._classes), "bot": True}
        await self.tally.timed(client.command("create_hero", id=None, **fields))
        (hero_id,) = client.heroes
        if self._level > 1:
            xp = xp_for(self._level, builtin().progression)
            await self._staff.grant(hero_id, xp, "a load test")
        self.pilots.append(TimedPilot(client, hero_id, self._mode, seed, self.tally))
        return client, hero_id, self.pilots[-1]

    async def _play(self, bots: list[tuple[Client, str, Pilot]]) -> None:
        (host, own, _), *guests = bots
        room = await self._when_admitted(
            lambda: self.tally.timed(host.create_room(own, self._mode))
        )
        for guest, hero_id, _ in guests:
            await self.tally.timed(guest.join_room(room.id, hero_id))
        start = partial(self._start, [client for client, _, _ in bots], room.id)
        room = await self._when_admitted(start)
        self.tally.playing += len(bots)
        try:
            while True:
                async with asyncio.TaskGroup() as group:
                    match_id = room.match_id or ""
                    plays = [group.create_task(pilot.play(match_id)) for _, _, pilot in bots]
                self.tally.outcomes[str(plays[0].result().outcome)] += 1
                room = await self._when_admitted(start)
        finally:
            self.tally.playing -= len(bots)

    async def _start(self, clients: list[Client], room_id: str) -> Room:
        room = await clients[0].get_room(room_id)  # The host may have changed in an outage.
        host = next((client for client in clients if client.player_id == room.host_id), clients[0])
        return await self.tally.timed(host.start_match(room_id))

    async def _when_admitted(self, ask: Callable[[], Awaitable[Room]]) -> Room:
        while True:
            try:
                return await ask()
            except Refused as refused:
                if refused.code != "SERVER_FULL":
                    raise
            self.tally.turned_away += 1
            await asyncio.sleep(Random().uniform(WAIT_FOR_ROOM_S / 2, WAIT_FOR_ROOM_S))


async def _leave(client: Client) -> None:
    if client.connected and client.room is not None:
        with suppress(SagwanError, TimeoutError):
            async with asyncio.timeout(LEAVE_S):
                await client.leave_room(client.room.id)
