"""What happens to bodies in a match of any mode, in the stream `room-ID`.

Times are on the match clock, in ms. Places are whole px from the top left, with y down.
"""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from events.base import Event, Value
from events.character import Skills, Stats

Mode = Literal["arena", "boss", "survivor"]
Team = Literal["heroes", "enemies"]
StatusKind = Literal["stun", "invulnerable", "parry", "shield", "boost", "burn", "regen"]

Change = Annotated[int, Meta(ge=-100, le=10_000)]
"""A percentage to add: 50 is half as much again, and -70 leaves 30%."""


class Boost(Value, frozen=True, omit_defaults=True):
    """What a passive or a status changes about a body."""

    attack_pct: Change = 0
    attack_speed_pct: Change = 0
    speed_pct: Change = 0
    damage_taken_pct: Change = 0
    boss_damage_pct: Change = 0
    lifesteal_pct: Change = 0
    """The share of a basic attack's damage that heals. These add up; the others multiply."""
    lifesteal_gain_pct: Change = 0


class Build(Value, frozen=True, omit_defaults=True):
    """What a body is, as opposed to how it is doing."""

    kind: str
    """The id of a class or of an enemy."""
    stats: Stats
    radius: int = 0
    arc_degrees: int = 0
    """The sweep of its basic attack, or 0 for single targets."""
    skills: Skills | None = None
    passives: tuple[str, ...] = ()
    image: str | None = None
    boss: bool = False
    """A boss keeps its HP in a stream of its own, so it is `Struck` and never `Damaged` here."""


class Spawned(Event, frozen=True, tag="Spawned"):
    body: str
    team: Team
    x: int
    y: int
    build: Build


class Refitted(Event, frozen=True, tag="Refitted"):
    body: str
    build: Build
    hp: int


class Respawned(Event, frozen=True, tag="Respawned"):
    body: str
    x: int
    y: int
    hp: int


class Despawned(Event, frozen=True, tag="Despawned"):
    """A body has left the match without dying."""

    body: str


class Steered(Event, frozen=True, tag="Steered"):
    """The direction that a player holds, in thousandths. It outlasts stuns, dashes and death."""

    body: str
    dx: int = 0
    dy: int = 0


class Moved(Event, frozen=True, tag="Moved"):
    """A body's motion has changed. `Motion.place` says where that puts it at any later time."""

    body: str
    x: int
    y: int
    vx: int = 0
    vy: int = 0
    ax: int = 0
    ay: int = 0
    seq: int | None = None


class Dashed(Event, frozen=True, tag="Dashed"):
    """The `Moved` that follows cannot be steered before `until`."""

    body: str
    until: int


class Dodged(Event, frozen=True, tag="Dodged"):
    body: str
    ready_at: int


class ParryRaised(Event, frozen=True, tag="ParryRaised"):
    body: str
    ready_at: int


class Attacked(Event, frozen=True, tag="Attacked"):
    """A basic attack, facing `target`."""

    source: str
    target: str
    ready_at: int


class SkillUsed(Event, frozen=True, tag="SkillUsed"):
    """A cast has begun at (x, y). Its steps follow from the clock, the last of them by `until`."""

    source: str
    skill: str
    x: int
    y: int
    aim_x: int
    aim_y: int
    since: int
    until: int
    ready_at: int
    rooted_until: int = 0
    target: str | None = None
    """Whom a single-target skill has locked on to."""


class Interrupted(Event, frozen=True, tag="Interrupted"):
    """A body's dash is over early, and so is any cast that had it rooted."""

    body: str


class Launched(Event, frozen=True, tag="Launched"):
    """An arrow or a fireball is in flight, or a meteor is on its way down to (x, y)."""

    projectile: int
    source: str
    skill: str
    step: int
    x: int
    y: int
    until: int
    vx: int = 0
    vy: int = 0


class Pierced(Event, frozen=True, tag="Pierced"):
    """A projectile has gone through a body, and will not hit it again."""

    projectile: int
    target: str


class Veered(Event, frozen=True, tag="Veered"):
    """A projectile has turned, to chase a body or to leap to the next."""

    projectile: int
    x: int
    y: int
    until: int
    vx: int = 0
    vy: int = 0


class Landed(Event, frozen=True, tag="Landed"):
    projectile: int
    x: int
    y: int


class StatusApplied(Event, frozen=True, tag="StatusApplied"):
    """Holds while the clock is before `until`. It replaces one of the same kind and cause."""

    source: str
    target: str
    kind: StatusKind
    cause: str
    since: int
    until: int
    amount: int = 0
    """What a shield can absorb, or what each pulse of a burn or a regen does."""
    every_ms: int = 0
    boost: Boost | None = None


class Absorbed(Event, frozen=True, tag="Absorbed"):
    source: str
    target: str
    amount: int
    shield: str
    """The cause of the shield that took it."""
    left: int


class Parried(Event, frozen=True, tag="Parried"):
    source: str
    target: str
    cause: str


class Damaged(Event, frozen=True, tag="Damaged"):
    source: str
    target: str
    amount: int
    """The whole blow, also when the target had less HP left. Only a boss's next phase cuts it."""
    hp: int
    max_hp: int
    cause: str
    crit: bool = False


class Struck(Event, frozen=True, tag="Struck"):
    """A report of a blow or a stun on a boss, which decides for itself what comes of it.

    Only a tick makes these, and they change nothing in the match.
    """

    private: ClassVar[bool] = True

    source: str
    target: str
    cause: str
    amount: int = 0
    stun_ms: int = 0
    crit: bool = False


class Healed(Event, frozen=True, tag="Healed"):
    source: str
    target: str
    amount: int
    """What was really regained."""
    hp: int
    max_hp: int
    cause: str


class Died(Event, frozen=True, tag="Died"):
    source: str
    target: str
    cause: str
