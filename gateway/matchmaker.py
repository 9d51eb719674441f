"""Finds a player a seat."""

import asyncio
from collections import defaultdict

from actors.directory import Directory
from actors.runtime.ids import CODE_LENGTH
from actors.runtime.messages import Accepted
from events.streams import room_stream
from persistence.rooms import lobby
from persistence.streams.rows import Cause
from rules.refusal import Refusal
from rules.room.commands import Join, OpenRoom
from rules.room.state import Room

ROOMS_TO_TRY = 5

_TRY_ANOTHER_ROOM = ("ROOM_FULL", "WRONG_STATE", "NOT_FOUND", "QUARANTINED")


class Matchmaker:
    def __init__(self, directory: Directory) -> None:
        self._directory, self._world = directory, directory.world
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def room_id(self, id_or_code: str) -> str:
        """A code is read aloud and typed, so its case and the spaces around it do not matter."""
        code = id_or_code.strip().upper()
        if len(code) != CODE_LENGTH:
            return id_or_code
        return await self._world.database.read(lobby.room_with_code, code) or id_or_code

    async def open(
        self, mode: str, player_id: str, character: object, cause: Cause
    ) -> Accepted[Room] | Refusal:
        room_id, code = self._world.ids.new(), self._world.ids.room_code()
        command = OpenRoom(room_id, code, mode, player_id, character)
        return await self._directory.send(room_stream(room_id), command, cause)

    async def join(
        self, room_id: str, player_id: str, character: object, cause: Cause
    ) -> Accepted[Room] | Refusal:
        return await self._directory.send(room_stream(room_id), Join(player_id, character), cause)

    async def quick_join(
        self, mode: str, player_id: str, character: object, cause: Cause
    ) -> Accepted[Room] | Refusal:
        """Runs for one player at a time, or four who come at once would each open a room."""
        async with asyncio.timeout(self._world.timings.reply_s), self._turns[mode]:
            for room_id in await self._world.database.read(lobby.waiting_rooms, mode, ROOMS_TO_TRY):
                outcome = await self.join(room_id, player_id, character, cause)
                if not (isinstance(outcome, Refusal) and outcome.code in _TRY_ANOTHER_ROOM):
                    return outcome
            return await self.open(mode, player_id, character, cause)
