"""The engine's own projection: rooms, also after they have closed."""

from typing import ClassVar

from msgspec import field

from events.match import MatchEnded, MatchStarted
from events.recovery import Recovered
from events.room import PlayerJoined, PlayerLeft, RoomClosed, RoomCreated
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on


class Room(TableRow):
    """Each room, open or closed."""

    table = "rooms"
    key = ("room_id",)
    indexes = (("code", "opened_at"),)

    room_id: str
    code: str
    mode: str
    opened_at: Time
    closed_at: Time | None = None
    status: str = "lobby"
    players: int = 0
    matches: int = 0


class Rooms(Projection):
    follows: ClassVar[str] = "room"
    edition = "f25c1044"

    room: Room = field(default_factory=lambda: Room("", "", "", 0))

    @on(RoomCreated)
    def opened(self, event: RoomCreated, stamp: Stamp) -> Rows:
        self.room = Room(event.room_id, event.code, event.mode, stamp.at)
        yield self.room

    @on(PlayerJoined, PlayerLeft)
    def seated(self, event: PlayerJoined | PlayerLeft, _: Stamp) -> Rows:
        self.room.players += 1 if isinstance(event, PlayerJoined) else -1
        yield self.room

    @on(MatchStarted)
    def started(self, _event: MatchStarted, _: Stamp) -> Rows:
        self.room.status = "playing"
        self.room.matches += 1
        yield self.room

    @on(MatchEnded)
    def ended(self, _event: MatchEnded, _: Stamp) -> Rows:
        self.room.status = "ended"
        yield self.room

    @on(RoomClosed, Recovered)
    def closed(self, _event: RoomClosed | Recovered, stamp: Stamp) -> Rows:
        if self.room.room_id and self.room.closed_at is None:
            self.room.status, self.room.closed_at = "closed", stamp.at
            yield self.room
