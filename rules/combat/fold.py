"""How each event changes a fight. There is no formula here, no figure and no content."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from events import combat
from events.base import Event
from events.match import MatchEnded, Seeded
from rules.combat.state import Body, Fight, Motion, Projectile

AnyFight = Fight[Any]
F = TypeVar("F", bound=AnyFight)
E = TypeVar("E", bound=Event)
Change = Callable[[AnyFight, E, int], None]

_CHANGES: dict[type[Event], Change[Any]] = {}


def fork(fight: F) -> F:
    """A copy that `apply` may change. All else in a fight is frozen, and so can be shared."""
    return replace(fight, bodies=dict(fight.bodies))


def apply(fight: AnyFight, event: Event, t: int) -> None:
    if change := _CHANGES.get(type(event)):
        change(fight, event, t)


def _on(kind: type[E]) -> Callable[[Change[E]], Change[E]]:
    return lambda change: _CHANGES.setdefault(kind, change)


def _set(fight: AnyFight, body: str, **fields: object) -> None:
    fight.bodies[body] = replace(fight.bodies[body], **fields)


def _wait(fight: AnyFight, body: str, timer: str, ready_at: int) -> None:
    _set(fight, body, ready_at=fight.bodies[body].ready_at | {timer: ready_at})


@_on(Seeded)
def _seeded(fight: AnyFight, event: Seeded, t: int) -> None:
    fight.seed = event.seed


@_on(MatchEnded)
def _ended(fight: AnyFight, event: MatchEnded, t: int) -> None:
    fight.outcome, fight.casts, fight.projectiles = event.outcome, (), ()


@_on(combat.Spawned)
def _spawned(fight: AnyFight, event: combat.Spawned, t: int) -> None:
    motion = Motion(t, event.x, event.y)
    fight.bodies[event.body] = Body(
        event.body, event.team, event.build, event.build.stats.hp, motion
    )
    fight.serial += 1


@_on(combat.Refitted)
def _refitted(fight: AnyFight, event: combat.Refitted, t: int) -> None:
    _set(fight, event.body, build=event.build, hp=event.hp)


@_on(combat.Respawned)
def _respawned(fight: AnyFight, event: combat.Respawned, t: int) -> None:
    _set(fight, event.body, hp=event.hp, motion=Motion(t, event.x, event.y))


@_on(combat.Despawned)
def _despawned(fight: AnyFight, event: combat.Despawned, t: int) -> None:
    del fight.bodies[event.body]


@_on(combat.Steered)
def _steered(fight: AnyFight, event: combat.Steered, t: int) -> None:
    _set(fight, event.body, heading=(event.dx, event.dy))


@_on(combat.Moved)
def _moved(fight: AnyFight, event: combat.Moved, t: int) -> None:
    motion = Motion(t, event.x, event.y, event.vx, event.vy, event.ax, event.ay)
    _set(fight, event.body, motion=motion)


@_on(combat.Dashed)
def _dashed(fight: AnyFight, event: combat.Dashed, t: int) -> None:
    _set(fight, event.body, dash_until=event.until)


@_on(combat.Dodged)
def _dodged(fight: AnyFight, event: combat.Dodged, t: int) -> None:
    _wait(fight, event.body, "dodge", event.ready_at)


@_on(combat.ParryRaised)
def _parry_raised(fight: AnyFight, event: combat.ParryRaised, t: int) -> None:
    _wait(fight, event.body, "parry", event.ready_at)


@_on(combat.Attacked)
def _attacked(fight: AnyFight, event: combat.Attacked, t: int) -> None:
    _wait(fight, event.source, "basic", event.ready_at)


@_on(combat.SkillUsed)
def _skill_used(fight: AnyFight, event: combat.SkillUsed, t: int) -> None:
    _wait(fight, event.source, event.skill, event.ready_at)
    rooted_until = max(fight.bodies[event.source].rooted_until, event.rooted_until)
    _set(fight, event.source, rooted_until=rooted_until)
    fight.casts = (*(cast for cast in fight.casts if cast.until >= t), event)


@_on(combat.Interrupted)
def _interrupted(fight: AnyFight, event: combat.Interrupted, t: int) -> None:
    _set(fight, event.body, rooted_until=0, dash_until=0)
    fight.casts = tuple(
        cast for cast in fight.casts if cast.source != event.body or cast.rooted_until <= t
    )


@_on(combat.Launched)
def _launched(fight: AnyFight, event: combat.Launched, t: int) -> None:
    motion = Motion(t, event.x, event.y, event.vx, event.vy)
    new = Projectile(event.projectile, event.source, event.skill, event.step, motion, event.until)
    fight.projectiles = (*fight.projectiles, new)
    fight.serial += 1


@_on(combat.Pierced)
def _pierced(fight: AnyFight, event: combat.Pierced, t: int) -> None:
    fight.projectiles = tuple(
        replace(one, pierced=(*one.pierced, event.target)) if one.id == event.projectile else one
        for one in fight.projectiles
    )


@_on(combat.Veered)
def _veered(fight: AnyFight, event: combat.Veered, t: int) -> None:
    motion = Motion(t, event.x, event.y, event.vx, event.vy)
    fight.projectiles = tuple(
        replace(one, motion=motion, until=event.until) if one.id == event.projectile else one
        for one in fight.projectiles
    )


@_on(combat.Landed)
def _landed(fight: AnyFight, event: combat.Landed, t: int) -> None:
    fight.projectiles = tuple(one for one in fight.projectiles if one.id != event.projectile)


@_on(combat.StatusApplied)
def _status_applied(fight: AnyFight, event: combat.StatusApplied, t: int) -> None:
    kept = (
        status
        for status in fight.bodies[event.target].statuses
        if status.until >= t and (status.kind, status.cause) != (event.kind, event.cause)
    )
    _set(fight, event.target, statuses=(*kept, event))


@_on(combat.Absorbed)
def _absorbed(fight: AnyFight, event: combat.Absorbed, t: int) -> None:
    statuses = tuple(
        replace(one, amount=event.left)
        if (one.kind, one.cause) == ("shield", event.shield)
        else one
        for one in fight.bodies[event.target].statuses
    )
    _set(fight, event.target, statuses=statuses)


@_on(combat.Damaged)
def _damaged(fight: AnyFight, event: combat.Damaged, t: int) -> None:
    _set(fight, event.target, hp=event.hp)


@_on(combat.Healed)
def _healed(fight: AnyFight, event: combat.Healed, t: int) -> None:
    _set(fight, event.target, hp=event.hp)


@_on(combat.Died)
def _died(fight: AnyFight, event: combat.Died, t: int) -> None:
    if fight.bodies[event.target].team == "heroes":
        _set(fight, event.target, statuses=())
    else:
        del fight.bodies[event.target]
