"""Finds a player a seat."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from actors.directory import Directory
from actors.runtime.ids import CODE_LENGTH
from actors.runtime.messages import UNAVAILABLE, Accepted
from events.streams import room_stream
from gateway.guesses import TOO_MANY_CODES, Guesses
from persistence.errors import StoreError
from persistence.nodes import formats
from persistence.rooms import lobby
from persistence.streams.rows import Cause
from rules.refusal import Refusal
from rules.room import matching
from rules.room.commands import Join, OpenRoom
from rules.room.matching import Lobby
from rules.room.state import Room

ROOMS_TO_TRY = 5
QUICK_JOINS_PER_ROUND = 256
SPARE_LOBBIES = 50
ROUND_S = 0.5
"""How long a round waits for its seats to be taken, so that one slow room holds up no others."""
WRONG_CODES_OF_A_PLAYER, WRONG_CODES_FROM_AN_ADDRESS = 10, 60
"""In a minute."""

_TRY_ANOTHER_ROOM = ("ROOM_FULL", "WRONG_STATE", "NOT_FOUND", "QUARANTINED", "KICKED")


class _Choice(NamedTuple):
    room_id: str
    reach: int
    founder: "_Ticket | None"
    """The ticket that opens the room, if it is new."""


@dataclass
class _Ticket:
    """One try of one quick join."""

    rating: int
    passed_over: set[str]
    chosen: asyncio.Future[_Choice | None]
    """None if the store is down."""
    done: asyncio.Event = field(default_factory=asyncio.Event)


class Matchmaker:
    def __init__(self, directory: Directory) -> None:
        self._directory, self._world = directory, directory.world
        self._tickets: defaultdict[str, list[_Ticket]] = defaultdict(list)
        self._rounds: dict[str, asyncio.Task[None]] = {}
        self._by_player = Guesses(WRONG_CODES_OF_A_PLAYER, 60, self._world.now_ms)
        self._by_address = Guesses(WRONG_CODES_FROM_AN_ADDRESS, 60, self._world.now_ms)

    async def room_id(self, id_or_code: str) -> str:
        if (code := _as_code(id_or_code)) is None:
            return id_or_code
        return await self._world.database.read(lobby.room_with_code, code) or id_or_code

    async def find(self, id_or_code: str, player_id: str, address: str) -> str | Refusal:
        """`room_id` for a player, who may guess only so fast."""
        if _as_code(id_or_code) is None:
            return id_or_code
        limits = ((self._by_player, player_id), (self._by_address, address))
        room_id = await self.room_id(id_or_code)
        if any(guesses.spent(key) for guesses, key in limits):
            return TOO_MANY_CODES
        if room_id == id_or_code:
            for guesses, key in limits:
                guesses.count(key)
        return room_id

    async def open(
        self, mode: str, player_id: str, character: object, cause: Cause, private: bool = False
    ) -> Accepted[Room] | Refusal:
        if private and formats.ROOM_ACCESS in self._world.writer.withheld:
            return UNAVAILABLE  # An older node would open it to all.
        room_id, code = self._world.ids.new(), self._world.ids.room_code()
        command = OpenRoom(room_id, code, mode, player_id, character, private)
        return await self._directory.send(room_stream(room_id), command, cause)

    async def join(
        self, room_id: str, player_id: str, character: object, cause: Cause, by_code: bool = False
    ) -> Accepted[Room] | Refusal:
        command = Join(player_id, character, by_code)
        return await self._directory.send(room_stream(room_id), command, cause)

    async def quick_join(
        self, mode: str, player_id: str, character: object, cause: Cause
    ) -> Accepted[Room] | Refusal:
        """Those who come at once are given their rooms together, and take their seats together."""
        rating, passed_over = self._world.app.rooms.rating_of(character), set[str]()
        async with asyncio.timeout(self._world.timings.reply_s):
            while True:
                ticket = self._queue(mode, rating, passed_over)
                try:
                    if (chosen := await ticket.chosen) is None:
                        return UNAVAILABLE
                    id, reach, founder = chosen
                    if founder is ticket:
                        code = self._world.ids.room_code()
                        opening = OpenRoom(id, code, mode, player_id, character, quick=True)
                        return await self._directory.send(room_stream(id), opening, cause)
                    if founder is not None:
                        await founder.done.wait()
                    joining = Join(player_id, character, reach=reach)
                    outcome = await self._directory.send(room_stream(id), joining, cause)
                finally:
                    ticket.done.set()
                if not (isinstance(outcome, Refusal) and outcome.code in _TRY_ANOTHER_ROOM):
                    return outcome
                passed_over.add(id)

    def _queue(self, mode: str, rating: int, passed_over: set[str]) -> _Ticket:
        ticket = _Ticket(rating, passed_over, asyncio.get_running_loop().create_future())
        self._tickets[mode].append(ticket)
        if mode not in self._rounds:
            self._rounds[mode] = asyncio.create_task(self._run_rounds(mode))
        return ticket

    async def _run_rounds(self, mode: str) -> None:
        waiting = self._tickets[mode]
        try:
            while tickets := waiting[:QUICK_JOINS_PER_ROUND]:
                del waiting[:QUICK_JOINS_PER_ROUND]
                try:
                    await self._assign(mode, tickets)
                except StoreError:
                    pass
                finally:
                    for ticket in tickets:
                        if not ticket.chosen.done():
                            ticket.chosen.set_result(None)
                with suppress(TimeoutError):  # The next round should find these seats taken.
                    async with asyncio.timeout(ROUND_S):
                        for ticket in tickets:
                            await ticket.done.wait()
        finally:
            del self._rounds[mode]

    async def _assign(self, mode: str, tickets: list[_Ticket]) -> None:
        world, ratings = self._world, [ticket.rating for ticket in tickets]
        limit, seats = len(tickets) + SPARE_LOBBIES, world.app.rooms.modes[mode].max_players
        lobbies = await world.database.read(lobby.lobbies, mode, ratings, world.now_ms(), limit)
        founders: dict[str, _Ticket] = {}
        for ticket in sorted(tickets, key=lambda ticket: ticket.rating):
            if ticket.chosen.done():  # Its player has gone.
                continue
            tried = ticket.passed_over
            untried = (one for one in lobbies if one.id not in tried and len(tried) < ROOMS_TO_TRY)
            if (best := matching.best(untried, ticket.rating)) is None:
                lobbies.append(best := Lobby(world.ids.new(), seats, ticket.rating, ticket.rating))
                founders[best.id] = ticket
            best.seat(ticket.rating)
            if not best.free_seats:
                lobbies.remove(best)
            ticket.chosen.set_result(_Choice(best.id, best.reach, founders.get(best.id)))


def _as_code(text: str) -> str | None:
    """A code is read aloud and typed, so its case and the spaces around it do not matter."""
    code = text.strip().upper()
    return code if len(code) == CODE_LENGTH else None
