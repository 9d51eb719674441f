"""Who sits in a room and who hosts it. `Rooms` adds what that means for the match."""

from collections.abc import Collection

from events.base import Event
from events.room import (
    HostChanged,
    PlayerDisconnected,
    PlayerJoined,
    PlayerLeft,
    PlayerReconnected,
    RoomCreated,
)
from rules.refusal import Decision
from rules.room import refusals
from rules.room.commands import Join, OpenRoom, RollCall
from rules.room.mode import Mode
from rules.room.state import Room, Seat, id_of_character


def open_room(command: OpenRoom, mode: Mode) -> Decision:
    if mode.needs_characters and command.character is None:
        return refusals.NEEDS_CHARACTER
    return [
        RoomCreated(command.room_id, command.code, command.mode),
        _joined(command),
        HostChanged(command.player_id),
    ]


def join(room: Room, command: Join, mode: Mode) -> Decision:
    if room.seat_of(command.player_id) is not None:
        return refusals.ALREADY_IN_ROOM
    if mode.needs_characters and command.character is None:
        return refusals.NEEDS_CHARACTER
    if len(room.seats) >= mode.max_players:
        return refusals.ROOM_FULL
    if room.running_match is not None:
        return refusals.MATCH_RUNNING
    return [_joined(command)]


def call_roll(room: Room, roll: RollCall) -> tuple[list[Event], list[PlayerLeft]]:
    """Who has come or gone for now, and who has lost their seat."""
    changes: list[Event] = []
    leavers = []
    for seat in room.seats:
        here = seat.player_id not in roll.away
        if seat.player_id in roll.too_long_to_hold:
            leavers.append(PlayerLeft(seat.player_id, seat.hero, "timeout"))
        elif here != seat.connected:
            change = PlayerReconnected if here else PlayerDisconnected
            changes.append(change(seat.player_id, seat.hero))
    return changes, leavers


def host_after_roll(room: Room, roll: RollCall) -> list[Event]:
    if room.host_id in roll.too_long_to_host and room.host_id not in roll.too_long_to_hold:
        heir = _longest_seated(room, but=roll.away)
        return [HostChanged(heir.player_id)] if heir else []
    return pass_host(room, roll.too_long_to_hold, roll.away)


def pass_host(room: Room, leaving: Collection[str], away: Collection[str]) -> list[Event]:
    """A room always has a host, so if all who stay are away, one of them takes the role."""
    if room.host_id not in leaving:
        return []
    heir = _longest_seated(room, but={*leaving, *away}) or _longest_seated(room, but=leaving)
    return [HostChanged(heir.player_id)] if heir else []


def _joined(command: OpenRoom | Join) -> PlayerJoined:
    return PlayerJoined(command.player_id, id_of_character(command.character), command.character)


def _longest_seated(room: Room, but: Collection[str]) -> Seat | None:
    return next((seat for seat in room.seats if seat.player_id not in but), None)
