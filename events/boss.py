"""A boss fight: what the boss decides, in `boss-MATCHID`, and what comes of it, in `room-ID`.

The boss's stream also holds `Damaged` and `Died`, with the target `boss`.
"""

from typing import Literal

from events.base import Event, Value
from events.shapes import Box, Shape

BOSS = "boss"
"""The id of the boss's body, whichever boss it is."""

Band = Literal["close", "mid", "far"]
Stride = Literal["standing", "approaching", "fleeing"]
Habit = Literal["standing", "approaching", "fleeing", "kiting", "camping"]
Opening = Literal["rest", "fetch", "stagger"]


class Area(Value, frozen=True):
    """A shape laid down at (x, y). A cone or a line faces along (dx, dy), of any length."""

    shape: Shape
    x: int
    y: int
    dx: int
    dy: int


class Strike(Value, frozen=True):
    """One blow of a pattern, as players are warned of it."""

    part: str
    kind: Literal["swing", "charge", "hurl"]
    since: int
    """When the boss or its ball sets off. A charge hurts from then on, as it passes."""
    at: int
    """When it lands."""
    damage: int
    """Before the target's defences and the cap."""


# In the boss's stream.


class BossAwoke(Event, frozen=True, tag="BossAwoke"):
    boss: str
    phase: int
    hp: int
    max_hp: int
    floors: tuple[int, ...]
    """The HP at which each phase ends."""
    max_stagger: int
    close_px: int
    mid_px: int
    screen: Box
    """What a hero is taken to see. With the two distances, it lets a fight be audited."""
    until: int


class Noticed(Event, frozen=True, tag="Noticed"):
    """The boss has seen a hero change their distance or their stride."""

    hero: str
    band: Band
    stride: Stride


class Pursued(Event, frozen=True, tag="Pursued"):
    """No hero can see the boss, so it walks towards one."""

    target: str


class Telegraphed(Event, frozen=True, tag="Telegraphed"):
    pattern: str
    phase: int
    windup_ms: int
    motion: str
    sound: str
    area: Area
    """That of the first strike."""
    color: str
    target: str
    tracks_until: int
    strikes: tuple[Strike, ...]
    areas: tuple[Area, ...]
    """One for each strike."""
    combo: int
    """Its place in a combo, from 1."""
    suits: tuple[Band, ...]
    """The distances at which players may expect this pattern."""
    habits: tuple[Habit, ...]
    """What the boss made of its target."""
    uses_ball: bool


class Reaimed(Event, frozen=True, tag="Reaimed"):
    """The warning has followed its target."""

    areas: tuple[Area, ...]


class ComboLinked(Event, frozen=True, tag="ComboLinked"):
    """A pattern is over, and the boss means to begin another at `until`."""

    until: int


class BossOpened(Event, frozen=True, tag="BossOpened"):
    """The boss threatens nobody before `until`. A stagger also breaks off what it was doing."""

    reason: Opening
    until: int


class Shaken(Event, frozen=True, tag="Shaken"):
    stagger: int
    """The gauge, afterwards."""


class PhaseChanged(Event, frozen=True, tag="PhaseChanged"):
    phase: int
    duration_ms: int


# In the room's stream.


class LairOpened(Event, frozen=True, tag="LairOpened"):
    boss: str
    phase: int
    practice: bool
    reached: int
    """The furthest phase that this room has come to, practice aside."""
    paid: dict[str, tuple[int, ...]]
    """The phases for which each hero was paid in earlier tries."""


class BossAnswered(Event, frozen=True, tag="BossAnswered"):
    """This commit shares its transaction with that version of the boss's stream."""

    version: int


class Pulled(Event, frozen=True, tag="Pulled"):
    """Suction adds this velocity to a hero's own, until the time is up or they dodge."""

    hero: str
    vx: int
    vy: int
    until: int


class BallThrown(Event, frozen=True, tag="BallThrown"):
    """The ball flies from (x, y), and lies where it is at `until`."""

    x: int
    y: int
    vx: int
    vy: int
    until: int


class BallPickedUp(Event, frozen=True, tag="BallPickedUp"):
    pass


class BlowLanded(Event, frozen=True, tag="BlowLanded"):
    """The area that really hit. A charge has one a tick, which reaches as far as it has come."""

    pattern: str
    strike: int
    area: Area
    touched: tuple[str, ...] = ()
    """The heroes in it, whether or not they were hurt."""


class DeathExplained(Event, frozen=True, tag="DeathExplained"):
    hero: str
    pattern: str
    part: str
    warning_ms: int
    en: str
    ko: str


class PhaseCleared(Event, frozen=True, tag="PhaseCleared"):
    phase: int
    paid: tuple[str, ...] = ()
    """The heroes whose `XpAwarded` follows."""


def boss_stream(match_id: str) -> str:
    return f"boss-{match_id}"
