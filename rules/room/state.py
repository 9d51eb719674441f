"""A room, as the fold of its events."""

from typing import Literal

from msgspec.structs import replace

from events.base import Commit, Event, Value
from events.character import Character
from events.match import MatchStarted
from events.room import (
    CharacterChanged,
    HostChanged,
    Mode,
    PlayerDisconnected,
    PlayerJoined,
    PlayerLeft,
    PlayerReconnected,
    RoomClosed,
    RoomCreated,
)
from rules import match as matches
from rules.match import Match

Status = Literal["lobby", "playing", "ended"]


class Seat(Value, frozen=True):
    player_id: str
    connected: bool
    character: Character


class Room(Value, frozen=True):
    id: str
    code: str
    mode: Mode
    opened_at: int
    host_id: str | None = None
    seats: tuple[Seat, ...] = ()
    """The longest-seated first."""
    closed: bool = False
    match: Match | None = None
    """The match in play, or the last one."""
    match_count: int = 0
    match_version: int = 0
    """The commit that started the match."""
    t: int = 0
    version: int = 0

    @property
    def running_match(self) -> Match | None:
        return self.match if self.match is not None and self.match.outcome is None else None

    @property
    def status(self) -> Status:
        if self.running_match is not None:
            return "playing"
        return "ended" if self.closed or self.match is not None else "lobby"

    @property
    def free_seats(self) -> int:
        return matches.max_players(self.mode) - len(self.seats)

    def seat_of(self, player_id: str | None) -> Seat | None:
        for seat in self.seats:
            if seat.player_id == player_id:
                return seat
        return None


def fold(room: Room | None, commit: Commit) -> Room:
    if room is None:
        first = commit.events[0]
        if not isinstance(first, RoomCreated):
            raise ValueError(f"a room's stream cannot begin with {type(first).__name__}")
        room = Room(first.room_id, first.code, first.mode, commit.at)
    for event in commit.events:
        if type(event) in _ROOM_EVENTS:  # Most of a tick's events are the match's alone.
            room = _evolve(room, event, commit.version)
    return replace(
        room,
        match=matches.fold(room.match, commit.events, commit.t),
        t=room.t if commit.t is None else commit.t,
        version=commit.version,
    )


_ROOM_EVENTS = {
    PlayerJoined,
    PlayerLeft,
    PlayerDisconnected,
    PlayerReconnected,
    CharacterChanged,
    HostChanged,
    MatchStarted,
    RoomClosed,
}


def _evolve(room: Room, event: Event, version: int) -> Room:
    match event:
        case PlayerJoined():
            return replace(room, seats=(*room.seats, Seat(event.player_id, True, event.character)))
        case PlayerLeft():
            others = tuple(seat for seat in room.seats if seat.player_id != event.player_id)
            return replace(room, seats=others)
        case PlayerDisconnected() | PlayerReconnected():
            return _with_seat(room, event.player_id, connected=isinstance(event, PlayerReconnected))
        case CharacterChanged():
            return _with_seat(room, event.player_id, character=event.character)
        case HostChanged():
            return replace(room, host_id=event.host_id)
        case MatchStarted():
            return replace(room, match_count=room.match_count + 1, match_version=version)
        case RoomClosed():
            return replace(room, closed=True, host_id=None)
        case _:
            return room


def _with_seat(room: Room, player_id: str, **changes: object) -> Room:
    seats = (
        replace(seat, **changes) if seat.player_id == player_id else seat for seat in room.seats
    )
    return replace(room, seats=tuple(seats))
