"""How far a run has come, as the fold of its events."""

from typing import Literal, TypeAlias

from msgspec import field
from msgspec.structs import replace

from events import survivor as run
from events.base import Event, Value
from events.match import MatchEnded, XpAwarded
from rules.combat.geometry import Point
from rules.combat.scene import Scene


class Offer(Value, frozen=True):
    kind: Literal["card", "awakening"]
    cards: tuple[str, ...]


class SurvivorProgress(Value, frozen=True, tag="survivor"):
    hero: str = ""
    platforms: tuple[run.Platform, ...] = ()
    physics: run.Physics | None = None
    active_slots: int = 0
    passive_slots: int = 0
    last_enemy_at: int = 0
    last_enemy: str | None = None
    coyote_until: int = 0
    jump_queued_until: int = 0
    level: int = 1
    xp: int = 0
    next_xp: int = 0
    total_xp: int = 0
    class_xp: int = 0
    """What the lasting hero has been paid so far."""
    cards: dict[str, int] = field(default_factory=dict)
    """The level of each card held."""
    synergies: tuple[str, ...] = ()
    offer: Offer | None = None
    answered_at: int = 0
    chests: dict[str, Point] = field(default_factory=dict)
    summons: tuple[run.Summoned, ...] = ()
    """Some may have run out: no event marks the passing of time."""


RunScene: TypeAlias = Scene[SurvivorProgress]


def evolve(old: SurvivorProgress, event: Event, t: int) -> SurvivorProgress:
    match event:
        case run.RunOpened():
            return SurvivorProgress(
                event.hero,
                event.platforms,
                event.physics,
                event.active_slots,
                event.passive_slots,
                event.last_enemy_at,
                next_xp=event.next_xp,
            )
        case run.Jumped():
            return replace(old, coyote_until=0, jump_queued_until=0)
        case run.SteppedOff():
            return replace(old, coyote_until=event.until)
        case run.JumpQueued():
            return replace(old, jump_queued_until=event.until)
        case run.Summoned():
            return replace(old, summons=(*(one for one in old.summons if one.until >= t), event))
        case run.RunXpGained():
            return replace(old, xp=old.xp + event.amount, total_xp=old.total_xp + event.amount)
        case run.RunLeveledUp():
            return replace(old, level=event.level, xp=event.xp, next_xp=event.next_xp)
        case XpAwarded():
            return replace(old, class_xp=old.class_xp + event.amount)
        case run.LastEnemyEntered():
            return replace(old, last_enemy=event.body)
        case MatchEnded():
            return replace(old, cards={}, synergies=(), offer=None, chests={}, summons=())
        case _:
            return _evolve_cards(old, event, t)


def _evolve_cards(old: SurvivorProgress, event: Event, t: int) -> SurvivorProgress:
    match event:
        case run.CardsOffered():
            return replace(old, offer=Offer("card", event.cards))
        case run.AwakeningsOffered():
            return replace(old, offer=Offer("awakening", event.cards))
        case run.CardPicked():
            cards = old.cards | {event.card: event.level}
            return replace(old, cards=cards, offer=None, answered_at=t)
        case run.Awakened():
            kept = {card: level for card, level in old.cards.items() if card != event.active}
            return replace(old, cards=kept | {event.card: 1}, offer=None, answered_at=t)
        case run.SynergyReached():
            return replace(old, synergies=(*old.synergies, event.tag))
        case run.ChestDropped():
            return replace(old, chests=old.chests | {event.chest: (event.x, event.y)})
        case run.ChestOpened():
            return replace(old, chests={k: at for k, at in old.chests.items() if k != event.chest})
        case _:
            return old
