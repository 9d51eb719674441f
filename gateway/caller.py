"""The player who sent a command, and all that its handler can do in their name."""

from collections.abc import Collection
from typing import Any, TypeVar

from actors.runtime.messages import Accepted, Order, Read, Unchanged
from events.streams import id_of, kind_of, room_stream
from gateway.following import Following
from persistence.projector import reading
from persistence.streams.rows import Cause
from rules.features.messages import Command
from rules.refusal import Refusal
from rules.room.commands import Act
from rules.room.refusals import NO_MATCH, NO_SUCH_ROOM, NOT_YOUR_ROOM
from rules.room.state import Room

T = TypeVar("T")

Reply = dict[str, Any]
"""The fields of an ack."""
Outcome = Accepted[Any] | Refusal | Reply


class Caller:
    """A handler causes at most one commit, since the command's id can be in the log only once."""

    def __init__(self, following: Following, cause: Cause) -> None:
        self._following, self.cause = following, cause
        self.services, self.player_id = following.services, following.player_id

    @property
    def content(self) -> Any:
        return self.services.world.content

    async def room_id(self, id_or_code: str) -> str | Refusal:
        address = self._following.link.address
        return await self.services.matchmaker.find(id_or_code, self.player_id, address)

    def new_id(self) -> str:
        return self.services.world.ids.new()

    def following(self, feature: str) -> Collection[str]:
        """The feature's streams that the player owns or follows."""
        return self._following.followed(feature)

    async def order(self, feature: str, command: Command) -> Outcome:
        """Sends a command to the feature's rule for it, in the stream that the rule names."""
        kind = self.services.world.app.features[feature]
        if (to := kind.rules[type(command)].to) is not None:
            id = to(command)
        else:
            id = self.player_id if kind.owner == "player" else self.new_id()
        return await self.send(kind.stream(id), Order(command, self.player_id))

    async def send(self, stream: str, message: object) -> Outcome:
        """Gives an actor a message that its `decide` knows."""
        outcome = await self.services.directory.send(stream, message, self.cause)
        if isinstance(outcome, Accepted) and outcome.commit is None:
            version = outcome.version if isinstance(outcome, Unchanged) else 0
            return await self.view(stream, outcome.state, version)
        return outcome

    async def act(self, action: object) -> Outcome:
        """Sends a command to the match that the player is in."""
        return await self.send_to_room(Act(self.player_id, action))

    async def send_to_room(self, message: object) -> Outcome:
        if (room_id := self._following.room_id) is None:
            return NO_MATCH
        return await self.send(room_stream(room_id), message)

    async def read(self, stream: str) -> Any:
        """A stream's state: None if it has not begun, or a `Refusal` if it cannot be read."""
        return await self.services.directory.ask(stream, Read())

    async def own(self, stream: str) -> Any:
        """A stream's state, or a `Refusal` unless the player owns it and it has not ended."""
        feature = self.services.world.app.features[kind_of(stream)]
        state = await self.read(stream) or feature.not_found
        if isinstance(state, Refusal):
            return state
        if feature.owner_of(id_of(stream), state) != self.player_id:
            return feature.forbidden
        return feature.not_found if feature.has_ended(state) else state

    async def own_room(self, room_id: str) -> Room | Refusal:
        """A `Refusal` unless the player has a seat there. It does not give away a private room."""
        room = await self.services.directory.room(room_id)
        if isinstance(room, Refusal) or room.seat_of(self.player_id) is not None:
            return room
        return NO_SUCH_ROOM if room.closed or room.private else NOT_YOUR_ROOM

    async def view(self, stream: str, state: object, version: int = 0) -> Reply:
        return {kind_of(stream): await self.services.view(stream, state, version, self.player_id)}

    async def query(self, row: type[T], sql: str, **values: object) -> list[T]:
        """Reads projections, which may be a second behind. Each `:name` in the SQL is one of the
        `values`, and each column a field of `row`. It may give at most 1,000 rows."""
        rows = await self.services.world.database.read(reading.rows_of, sql, values)
        return [await self.services.texts.reveal(row(**columns)) for columns in rows]
