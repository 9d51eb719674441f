"""The demo's bots, who write down all that the server tells them."""

import asyncio
import secrets
from dataclasses import dataclass
from typing import Any

from events.combat import Mode
from ops.content import builtin
from ops.game.bots.minds import make_mind
from ops.game.bots.pilot import Pilot
from rules.hero.formulas import xp_for
from sagwan_client import Ack, Client, Commit, Message, Staff, new_command_id

_HIGHLIGHTS = {
    "arena": ("WaveStarted", "waves"),
    "boss": ("Telegraphed", "telegraphed attacks"),
    "survivor": ("CardPicked", "cards"),
}


@dataclass(frozen=True)
class Part:
    name: str
    advanced_class: str
    level: int


@dataclass(frozen=True)
class Acked:
    id: str
    type: str
    fields: dict[str, Any]
    reply: Ack


class Bot:
    def __init__(self, url: str, part: Part) -> None:
        self.part = part
        self.client = Client(url, device_id=secrets.token_hex())
        self.acked: list[Acked] = []
        self.seen: list[Commit] = []
        self.hero_id = ""

    async def order(self, type: str, **fields: Any) -> Ack:
        command_id = new_command_id()
        reply = await self.client.command(type, id=command_id, **fields)
        self.acked.append(Acked(command_id, type, fields, reply))
        return reply

    async def grow_up(self, staff: Staff, mode: Mode) -> None:
        content, part = builtin(), self.part
        base_class = {"class": content.advancements[part.advanced_class].base_class}
        await self.order("create_hero", name=part.name, bot=True, **base_class)
        self.hero_id = next(iter(self.client.heroes))
        await staff.grant(self.hero_id, xp_for(part.level, content.progression), "the demo")
        await self.order(
            "advancement_request", heroId=self.hero_id, advancedClass=part.advanced_class
        )
        await self.spend_sp(points=10)
        mind = make_mind("skilled", mode, self.hero_id, seed=1, content=content)
        self.pilot = Pilot(self.client, mind, self._note)

    async def spend_sp(self, points: int = 1) -> None:
        await self.order("spend_sp", heroId=self.hero_id, stat="attack", points=points)

    def _note(self, message: Message) -> None:
        if isinstance(message, Commit):
            self.seen.append(message)


@dataclass
class Party:
    mode: Mode
    bots: list[Bot]
    match_id: str = ""

    async def start(self) -> None:
        host, *guests = self.bots
        room = (await host.order("create_room", heroId=host.hero_id, mode=self.mode)).room
        if room is None:
            raise ValueError("the ack of create_room has no room")
        for guest in guests:
            await guest.order("join_room", roomId=room.code, heroId=guest.hero_id)
        started = (await host.order("start_match", roomId=room.id)).room
        self.match_id = (started and started.match_id) or ""

    async def play(self) -> str:
        """Returns the outcome."""
        matches = await asyncio.gather(*(bot.pilot.play(self.match_id) for bot in self.bots))
        return str(matches[0].outcome)

    @property
    def highlight(self) -> str:
        kind, words = _HIGHLIGHTS[self.mode]
        seen = [event["type"] for commit in self.bots[0].seen for event in commit.events]
        return f"after {seen.count(kind)} {words}"

    @property
    def t(self) -> int:
        """The match clock of the last commit that the host has seen."""
        return max((commit.t or 0 for commit in self.bots[0].seen), default=0)
