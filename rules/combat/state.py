"""What a fight is at one moment. All of it comes from events, and all of it is integers."""

from typing import Generic, TypeVar

import msgspec

from events.base import Value
from events.combat import Build, Mode, SkillUsed, StatusApplied, StatusKind, Team
from events.match import Outcome
from rules.combat.geometry import Point
from rules.combat.numbers import toward_zero

P = TypeVar("P")
"""A mode's own progress: a frozen, tagged struct."""

Cast = SkillUsed
Status = StatusApplied
"""The event that begins a cast or a status holds all its data, so it also serves as its state."""


class Motion(Value, frozen=True):
    since: int
    x: int
    y: int
    vx: int = 0
    vy: int = 0
    ax: int = 0
    ay: int = 0

    def place(self, t: int) -> Point:
        """This formula is frozen with version 1 of `Moved`: every client and replay has a copy."""
        if not (self.vx or self.vy or self.ax or self.ay):
            return self.x, self.y
        ms = t - self.since
        return (
            self.x + toward_zero((2000 * self.vx + self.ax * ms) * ms, 2_000_000),
            self.y + toward_zero((2000 * self.vy + self.ay * ms) * ms, 2_000_000),
        )

    @property
    def still(self) -> bool:
        return not (self.vx or self.vy or self.ax or self.ay)


class Body(Value, frozen=True):
    id: str
    team: Team
    build: Build
    hp: int
    motion: Motion
    heading: Point = (0, 0)
    """The direction that its player holds, in thousandths."""
    ready_at: dict[str, int] = msgspec.field(default_factory=dict)
    """When a skill, `basic`, `dodge` or `parry` can next be used."""
    statuses: tuple[Status, ...] = ()
    """Some may have run out: no event marks the passing of time."""
    rooted_until: int = 0
    dash_until: int = 0

    @property
    def alive(self) -> bool:
        return self.hp > 0

    @property
    def max_hp(self) -> int:
        return self.build.stats.hp

    def is_ready(self, timer: str, t: int) -> bool:
        return self.ready_at.get(timer, 0) <= t

    def has(self, kind: StatusKind, t: int) -> bool:
        for status in self.statuses:  # noqa: SIM110 (`any` takes three times as long)
            if status.kind == kind and t < status.until:
                return True
        return False

    def is_free(self, t: int) -> bool:
        """Whether it may walk and attack."""
        return self.hp > 0 and self.rooted_until <= t and not self.has("stun", t)


class Projectile(Value, frozen=True):
    id: int
    source: str
    skill: str
    step: int
    motion: Motion
    until: int
    pierced: tuple[str, ...] = ()


class Fight(msgspec.Struct, Generic[P], rename="camel"):
    """Only `fold.apply` mutates a fight, and only a fresh copy, so to others it is immutable."""

    id: str
    mode: Mode
    content_version: str
    width: int
    height: int
    progress: P
    outcome: Outcome | None = None
    seed: int = 0
    serial: int = 0
    """How many bodies and projectiles there have been. It gives the next one its id."""
    bodies: dict[str, Body] = msgspec.field(default_factory=dict)
    casts: tuple[Cast, ...] = ()
    projectiles: tuple[Projectile, ...] = ()

    def team(self, team: Team) -> list[Body]:
        """A team's bodies. Fallen heroes are among them, but fallen enemies are removed."""
        return [body for body in self.bodies.values() if body.team == team]

    def foes(self, of: Body) -> list[Body]:
        return [body for body in self.bodies.values() if body.team != of.team and body.hp > 0]

    def allies(self, of: Body) -> list[Body]:
        """Everyone alive on its side, itself included."""
        return [body for body in self.bodies.values() if body.team == of.team and body.hp > 0]
