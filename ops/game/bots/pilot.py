"""A bot that plays over a real connection, through the Python client."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from ops.game.bots.mind import Mind
from ops.game.bots.sight import Sight
from persistence.apps import chosen_app
from rules.boss.state import Boss
from rules.match import Match
from rules.match.commands import TICK_MS, Action, Input, PickCard, UseSkill
from sagwan_client import Client, Commit, GameStateSync, Message, Refused, Welcome


class Pilot:
    def __init__(
        self, client: Client, mind: Mind, on_message: Callable[[Message], None] = lambda _: None
    ) -> None:
        self.sight = Sight()
        self._client, self._mind, self._on_message = client, mind, on_message

    async def play(self, match_id: str) -> Match:
        """Plays until that match ends, and returns it as the client saw it.

        A match that is gone after a reconnection, as when the store went back, is `abandoned`.
        """
        async with asyncio.TaskGroup() as group:
            acting = group.create_task(self._keep_acting())
            try:
                return await self._watch(match_id)
            finally:
                acting.cancel()

    async def _watch(self, match_id: str) -> Match:
        async for message in self._client.feed:
            self._on_message(message)
            before = self.sight.match
            if isinstance(message, Commit):
                events = chosen_app().codec.decode(msgspec.json.encode(message.events))
                self.sight.see(message.stream, events, message.t)
            elif isinstance(message, GameStateSync):
                self.sight.reset(
                    msgspec.convert(message.match, Match | None),
                    message.room.t,
                    msgspec.convert(message.boss, Boss | None),
                )
            elif isinstance(message, Welcome) and message.room is None:
                self.sight.reset(None, 0)
            match = self.sight.match
            if match is not None and match.id == match_id:
                if match.outcome is not None:
                    return match
            elif before is not None and before.id == match_id:
                return replace(before, outcome=before.outcome or "abandoned")
        raise ConnectionError("the client was closed in mid-match")

    async def _keep_acting(self) -> None:
        while True:
            await asyncio.sleep(TICK_MS / 1000)
            if self._client.connected:
                pressed, action = self.sight.intent_of(self._mind)
                if pressed is not None:
                    self.press(pressed)
                if action is not None:
                    with suppress(Refused):  # The match may have moved on since the bot looked.
                        await self.act(action)

    def press(self, pressed: Input) -> None:
        if pressed.move is not None:
            self._client.move(*pressed.move, seq=pressed.seq)
        if pressed.dodge is not None:
            self._client.dodge(*pressed.dodge)
        if pressed.jump:
            self._client.jump()
        if pressed.parry:
            self._client.parry()

    async def act(self, action: Action) -> None:
        if isinstance(action, UseSkill):
            await self._client.use_skill(action.slot, action.x, action.y)
        elif isinstance(action, PickCard):
            await self._client.pick_card(action.card)
        else:
            await self._client.choose_awakening(action.card)
