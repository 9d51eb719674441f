"""The registry of an app's actors: rooms, and those of its features."""

from collections.abc import Mapping
from typing import Any

from actors.account import AccountActor
from actors.feature import FeatureActor
from actors.room import RoomActor
from actors.runtime.host import Host
from actors.runtime.messages import Read
from actors.runtime.registry import Registry
from actors.runtime.world import World
from actors.scores import ScoresActor
from events.account import ACCOUNT
from events.scores import SCORES
from events.streams import room_stream
from rules.features.app import App
from rules.refusal import Refusal
from rules.room.refusals import NO_SUCH_ROOM
from rules.room.state import Room


def kinds_of(app: App) -> dict[str, type[Host[Any]]]:
    features = {name: one.actor or FeatureActor for name, one in app.features.items() if one.model}
    if app.leaderboards:
        features[SCORES] = ScoresActor
    return features | {"room": RoomActor, ACCOUNT: AccountActor}


class Directory(Registry):
    def __init__(self, world: World, kinds: Mapping[str, type[Host[Any]]] | None = None) -> None:
        super().__init__(world, kinds_of(world.app) if kinds is None else kinds)

    async def room(self, room_id: str) -> Room | Refusal:
        return await self.ask(room_stream(room_id), Read()) or NO_SUCH_ROOM
