"""What happens only in a survivor run, in the stream `room-ID`.

A run has XP and levels of its own, which end with it. They are not the lasting hero's.
"""

from typing import Annotated

from msgspec import Meta

from events.base import Event, Value
from events.shapes import Px

_Slack = Annotated[int, Meta(ge=0, le=1000)]


class Platform(Value, frozen=True):
    """A level surface. It holds a hero who comes from above, and lets one through from below."""

    left: Annotated[int, Meta(ge=0)]
    right: Px
    y: Px


class Physics(Value, frozen=True):
    """With the platforms and the hero's speed, all that a client needs to predict movement."""

    gravity: Px
    jump_speed: Px
    air_control_pct: Annotated[int, Meta(ge=0, le=100)]
    coyote_ms: _Slack
    jump_buffer_ms: _Slack
    edge_push: _Slack


class RunOpened(Event, frozen=True, tag="RunOpened"):
    hero: str
    platforms: tuple[Platform, ...]
    """The first is the ground."""
    physics: Physics
    next_xp: int
    active_slots: int
    passive_slots: int
    last_enemy_at: int


class Jumped(Event, frozen=True, tag="Jumped"):
    body: str


class SteppedOff(Event, frozen=True, tag="SteppedOff"):
    """The hero has walked off a ledge, and can still jump up to and including `until`."""

    body: str
    until: int


class JumpQueued(Event, frozen=True, tag="JumpQueued"):
    """A jump was pressed in the air. It happens on a landing up to and including `until`."""

    body: str
    until: int


class Evaded(Event, frozen=True, tag="Evaded"):
    source: str
    target: str


class Summoned(Event, frozen=True, tag="Summoned"):
    """A card has put something on the stage until `until`: a cloud, a scarecrow, a clone."""

    source: str
    card: str
    x: int
    y: int
    until: int
    radius: int = 0
    """The area that it covers, or 0 for one that shoots."""
    follows: bool = False
    """If so, `x` and `y` are from the hero, wherever they go."""
    lure: int = 0
    """Enemies this near go for it rather than for the hero."""


class RunXpGained(Event, frozen=True, tag="RunXpGained"):
    hero: str
    amount: int


class RunLeveledUp(Event, frozen=True, tag="RunLeveledUp"):
    hero: str
    level: int
    xp: int
    """What is left over towards the next level."""
    next_xp: int


class CardsOffered(Event, frozen=True, tag="CardsOffered"):
    """The clock stands still until `pick_card`."""

    hero: str
    cards: tuple[str, ...]


class CardPicked(Event, frozen=True, tag="CardPicked"):
    hero: str
    card: str
    level: int
    from_chest: bool = False


class ChestDropped(Event, frozen=True, tag="ChestDropped"):
    chest: str
    """The id of the enemy that dropped it."""
    x: int
    y: int


class ChestOpened(Event, frozen=True, tag="ChestOpened"):
    hero: str
    chest: str


class AwakeningsOffered(Event, frozen=True, tag="AwakeningsOffered"):
    """The clock stands still until `choose_awakening`."""

    hero: str
    cards: tuple[str, ...]


class Awakened(Event, frozen=True, tag="Awakened"):
    """`card` takes the slot of `active`. `passive` stays."""

    hero: str
    card: str
    active: str
    passive: str


class SynergyReached(Event, frozen=True, tag="SynergyReached"):
    hero: str
    tag: str


class LastEnemyEntered(Event, frozen=True, tag="LastEnemyEntered"):
    body: str
