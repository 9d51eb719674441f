"""The base of every projection that follows a room's matches."""

from typing import ClassVar

import msgspec

from events.match import MatchStarted
from events.room import PlayerJoined, PlayerLeft, RoomCreated
from persistence.projector.definition import Projection, Stamp, on


class InMatch(Projection):
    """Its handlers run before those of a subclass."""

    follows: ClassVar[str] = "room"

    room_id: str = ""
    match_id: str = ""
    seated: list[str] = msgspec.field(default_factory=list)
    """Hero ids, which tell heroes from the other bodies in a match. Empty for a seat with none."""

    @on(RoomCreated)
    def note_room(self, event: RoomCreated, _: Stamp) -> None:
        self.room_id = event.room_id

    @on(PlayerJoined)
    def note_arrival(self, event: PlayerJoined, _: Stamp) -> None:
        self.seated.append(event.hero)

    @on(PlayerLeft)
    def note_departure(self, event: PlayerLeft, _: Stamp) -> None:
        self.seated.remove(event.hero)

    @on(MatchStarted)
    def note_match(self, event: MatchStarted, _: Stamp) -> None:
        self.match_id = event.match_id
