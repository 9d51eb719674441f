"""Heroes as clients and staff see them."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import field
from msgspec.structs import astuple

from events.base import Value
from events.character import Character
from events.hero import hero_stream
from gateway.views import RoomView, view_of_room
from persistence.accounts.personal import NAME
from rules import match as matches
from rules.features.personal import Personal, Reference
from rules.room.state import Room

Names = Mapping[str, str]
"""By hero id."""


class HeroView(Character, frozen=True):
    name: Personal | None = None
    """None once the player has been erased."""


class HeroSync(Value, frozen=True):
    """The base figures are before SP, so that a client can add upgrades without compounding."""

    id: str
    base_class: str = field(name="class")
    level: int
    hp: int
    advanced_class: str | None
    tier: int
    base_attack: int
    base_speed: int
    base_attack_speed: int
    """The time between basic attacks, in ms."""


@lru_cache(maxsize=2**14)  # Every ack of a hero's command has it.
def name_of_hero(hero_id: str, version: int) -> str:
    """A reference to the name that the hero had at a version, which is stored outside the log.

    What it points to never changes but by erasure, so no node has to be told of a rename.
    """
    return str(Reference.as_of(hero_stream(hero_id), version, NAME))


def unnamed_view(character: Character, named_at: int | None = None) -> HeroView:
    """Its name is a reference, for `Texts.reveal`. With `named_at` it is more likely cached."""
    name = name_of_hero(character.id, named_at or character.version)
    return HeroView(*astuple(character), name=name)  # type: ignore[misc]


def hero_view(character: Character, names: Names) -> HeroView:
    return HeroView(*astuple(character), name=names.get(character.id))  # type: ignore[misc]


def room_view(room: Room, names: Names) -> RoomView:
    return view_of_room(room, lambda character: hero_view(character, names))


def hero_sync(character: Character, room: Room) -> HeroSync:
    match = room.running_match
    hp = matches.hp_of(match, character.id) if isinstance(match, matches.Match) else None
    return HeroSync(
        id=character.id,
        base_class=character.base_class,
        level=character.level,
        hp=character.stats.hp if hp is None else hp,
        advanced_class=character.advanced_class,
        tier=character.tier,
        base_attack=character.base_stats.attack,
        base_speed=character.base_stats.speed,
        base_attack_speed=character.base_stats.attack_interval_ms,
    )
