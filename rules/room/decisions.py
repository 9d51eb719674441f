"""What a room does with each command."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from events.base import Commit, Event
from events.character import Character
from events.letters import ForgetSeat, Letter, NoteSeat, PayXp, RefreshCharacter
from events.match import XpAwarded
from events.room import (
    CharacterChanged,
    HostChanged,
    PlayerAdvanced,
    PlayerDisconnected,
    PlayerJoined,
    PlayerLeft,
    PlayerReconnected,
    RoomClosed,
    RoomCreated,
)
from events.streams import hero_stream, match_id_of
from rules import match as matches
from rules.content import Content
from rules.match.commands import Input, Setup
from rules.refusal import Decision
from rules.room import refusals
from rules.room.commands import (
    Act,
    Join,
    Leave,
    OpenRoom,
    RollCall,
    SeatedCommand,
    StartMatch,
    Tick,
)
from rules.room.state import Room, Seat

_STAND_STILL = Input(move=(0, 0))


def decide(room: Room | None, command: object, t: int, content: Content) -> Decision:
    """While a match runs, `t` is its clock and `content` is the version that it began with."""
    if isinstance(command, OpenRoom):
        return _open(command) if room is None else refusals.ROOM_EXISTS
    if room is None or room.closed:
        return refusals.NO_SUCH_ROOM
    match command:
        case Tick():
            return _tick(room, command, t, content)
        case SeatedCommand():
            return _obey(room, command, t, content)
        case Join():
            return _join(room, command)
        case RollCall():
            return _call_roll(room, command, t, content)
        case RefreshCharacter():
            return _refresh(room, command.character, t, content)
        case _:
            raise TypeError(f"a room does not understand {type(command).__name__}")


def letters(room: Room, commit: Commit) -> Iterator[tuple[str, Letter]]:
    for event in commit.events:
        if isinstance(event, PlayerJoined):
            yield hero_stream(event.hero), NoteSeat(room.id, commit.version)
        elif isinstance(event, PlayerLeft):
            yield hero_stream(event.hero), ForgetSeat(room.id, commit.version)
        elif isinstance(event, XpAwarded) and room.match is not None:
            yield hero_stream(event.hero), PayXp(event.amount, room.match.id)


def _open(command: OpenRoom) -> Decision:
    return [
        RoomCreated(command.room_id, command.code, command.mode),
        PlayerJoined(command.player_id, command.character.id, command.character),
        HostChanged(command.player_id),
    ]


def _join(room: Room, command: Join) -> Decision:
    if room.seat_of(command.player_id) is not None:
        return refusals.ALREADY_IN_ROOM
    if room.free_seats <= 0:
        return refusals.ROOM_FULL
    if room.running_match is not None:
        return refusals.MATCH_RUNNING
    return [PlayerJoined(command.player_id, command.character.id, command.character)]


def _obey(room: Room, command: SeatedCommand, t: int, content: Content) -> Decision:
    seat = room.seat_of(command.player_id)
    if seat is None:
        return refusals.NOT_YOUR_ROOM
    match command:
        case Leave():
            left = PlayerLeft(seat.player_id, seat.character.id, "left")
            away = [other.player_id for other in room.seats if not other.connected]
            return _part(room, [left], t, content) + _pass_host(room, [seat.player_id], away)
        case StartMatch():
            return _start(room, command, content)
        case Act():
            if room.running_match is None:
                return refusals.NO_MATCH
            return matches.act(room.running_match, t, seat.character.id, command.action, content)
        case _:
            raise TypeError(f"a room does not understand {type(command).__name__}")


def _start(room: Room, command: StartMatch, content: Content) -> Decision:
    if command.player_id != room.host_id:
        return refusals.NOT_HOST
    if room.running_match is not None:
        return refusals.MATCH_RUNNING
    setup = Setup(
        match_id=match_id_of(room.id, room.match_count + 1),
        mode=room.mode,
        seed=command.seed,
        party=tuple(seat.character for seat in room.seats),
        phase=command.phase,
        practice=command.practice,
    )
    return matches.start(setup, room.match, content)


def _tick(room: Room, command: Tick, t: int, content: Content) -> Decision:
    if room.running_match is None:
        return refusals.NO_MATCH
    inputs = {
        seat.character.id: command.inputs[seat.player_id] if seat.connected else _STAND_STILL
        for seat in room.seats
        if seat.player_id in command.inputs or not seat.connected
    }
    return matches.tick(room.running_match, t, inputs, content)


def _call_roll(room: Room, roll: RollCall, t: int, content: Content) -> Decision:
    events: list[Event] = []
    leavers = []
    for seat in room.seats:
        here = seat.player_id not in roll.away
        if seat.player_id in roll.too_long_to_hold:
            leavers.append(PlayerLeft(seat.player_id, seat.character.id, "timeout"))
        elif here != seat.connected:
            change = PlayerReconnected if here else PlayerDisconnected
            events.append(change(seat.player_id, seat.character.id))
    events += _part(room, leavers, t, content)
    if room.host_id in roll.too_long_to_host and room.host_id not in roll.too_long_to_hold:
        heir = _longest_seated(room, but=roll.away)
        return [*events, HostChanged(heir.player_id)] if heir else events
    return events + _pass_host(room, roll.too_long_to_hold, roll.away)


def _part(room: Room, leavers: list[PlayerLeft], t: int, content: Content) -> list[Event]:
    events: list[Event] = [*leavers]
    match = room.running_match
    if len(leavers) == len(room.seats):
        return [*events, *(matches.abandon(match, t) if match else []), RoomClosed()]
    for left in leavers:
        if match is not None and match.outcome is None:
            gone = matches.remove_hero(match, t, left.hero, content)
            match = matches.fold(match, gone, t)
            events += gone
    return events


def _pass_host(room: Room, leaving: Collection[str], away: Collection[str]) -> list[Event]:
    """A room always has a host, so if all who stay are away, one of them takes the role."""
    if room.host_id not in leaving:
        return []
    heir = _longest_seated(room, but={*leaving, *away}) or _longest_seated(room, but=leaving)
    return [HostChanged(heir.player_id)] if heir else []


def _longest_seated(room: Room, but: Collection[str]) -> Seat | None:
    return next((seat for seat in room.seats if seat.player_id not in but), None)


def _refresh(room: Room, new: Character, t: int, content: Content) -> Decision:
    seat = next((seat for seat in room.seats if seat.character.id == new.id), None)
    if seat is None:
        return []
    old = seat.character
    if new.version <= old.version or replace(new, version=old.version) == old:
        return []
    events: list[Event] = [CharacterChanged(seat.player_id, new.id, new)]
    if new.advanced_class and (new.advanced_class != old.advanced_class or new.tier > old.tier):
        events.append(
            PlayerAdvanced(seat.player_id, new.id, new.advanced_class, new.tier, new.stats)
        )
    if room.running_match is not None:
        events += matches.update_hero(room.running_match, t, new, content)
    return events
