"""What passes between a hero and the room in which it sits."""

from collections.abc import Iterator

from msgspec.structs import replace

from events.base import Event
from events.character import Character
from events.hero import hero_stream
from events.letters import ForgetSeat, NoteSeat, PayXp, RefreshCharacter
from events.mail import Letter
from events.match import CharacterRenamed, XpAwarded
from events.room import CharacterChanged, PlayerAdvanced, PlayerJoined, PlayerLeft
from rules import match as matches
from rules.content import Content
from rules.features.context import Context, Send
from rules.hero.formulas import balanced
from rules.hero.refusals import NO_SUCH_HERO
from rules.hero.state import Hero
from rules.refusal import Decision, Refusal
from rules.room.commands import Leave
from rules.room.state import Room


class GiveUpSeat(Leave, Letter, frozen=True, tag_field="type", tag="GiveUpSeat"):
    """From a hero that was deleted while its join was on the way. To a room it is a `Leave`."""


def character_of(hero: Hero) -> Character | Refusal:
    return NO_SUCH_HERO if hero.deleted else hero.character


def note_seat(_room: Room, event: PlayerJoined, room: Context) -> Iterator[Send]:
    if event.hero:
        yield Send(hero_stream(event.hero), NoteSeat(room.id, room.version))


def forget_seat(_room: Room, event: PlayerLeft, room: Context) -> Iterator[Send]:
    if event.hero:
        yield Send(hero_stream(event.hero), ForgetSeat(room.id, room.version))


def pay_xp(room: Room, event: XpAwarded, _: Context) -> Iterator[Send]:
    if room.match is not None:
        yield Send(hero_stream(event.hero), PayXp(event.amount, room.match.id))


def refresh(room: Room, letter: RefreshCharacter, t: int, content: Content) -> Decision:
    new = letter.character
    seat = next((seat for seat in room.seats if seat.hero == new.id), None)
    if seat is None:
        return []
    old = seat.character
    is_stale = new.version <= old.version and not letter.on_seating
    # A seat shows the name as of its character's version, so a rename must move that on.
    is_renamed = old.version < letter.named_at
    is_same = replace(new, version=min(new.version, old.version)) == old
    if is_stale or (is_same and not is_renamed):
        return []
    events: list[Event] = [CharacterChanged(seat.player_id, new.id, new)]
    if is_renamed:
        events.append(CharacterRenamed(seat.player_id, new.id))
    if new.advanced_class and (new.advanced_class != old.advanced_class or new.tier > old.tier):
        events.append(
            PlayerAdvanced(seat.player_id, new.id, new.advanced_class, new.tier, new.stats)
        )
    if isinstance(room.running_match, matches.Match):
        # The hero may have taken on newer content than the match's.
        events += matches.update_hero(room.running_match, t, balanced(new, content), content)
    return events
