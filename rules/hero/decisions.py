"""What a hero does with each command."""

from collections.abc import Iterator
from functools import reduce

from msgspec.structs import replace

from events.base import Commit, Event
from events.character import Character, SpUpgrades
from events.hero import (
    Advanced,
    AdvancementOpened,
    HeroCreated,
    HeroRewound,
    Rebalanced,
    Seated,
    SpSpent,
    Unseated,
)
from events.letters import ForgetSeat, GiveXp, NoteSeat, PayXp, RefreshCharacter
from events.mail import Bounced, Letter
from events.streams import id_of, room_stream
from rules.content import Content
from rules.hero import corrections, life, refusals
from rules.hero.commands import (
    Advance,
    CreateHero,
    Delete,
    Enhance,
    GrantXp,
    IfUnchanged,
    OwnersCommand,
    Record,
    RefundSp,
    Rename,
    ResetSp,
    Restore,
    Rewind,
    SpendSp,
    TakeBackXp,
    UndoAdvancement,
)
from rules.hero.formulas import balanced, form_of, gain_xp, paths_of, with_sp
from rules.hero.repairs import enhance_if_due, refunded
from rules.hero.saved import ImportHero, arrive
from rules.hero.seats import GiveUpSeat
from rules.hero.state import GROWTH, Hero, changed
from rules.refusal import Decision, Refusal


def decide(
    hero: Hero | None, command: object, content: Content, *, is_balanced: bool = False
) -> Decision:
    """Bring the hero up to today's balance, do what was asked, then enhance if that is due.

    A hero that `is_balanced` stays so under the same content, so a caller may remember that.
    """
    if type(command) is CreateHero:
        return _create(command, content) if hero is None else refusals.HERO_EXISTS
    if type(command) is ImportHero:
        return _import(command, content) if hero is None else refusals.HERO_EXISTS
    if hero is None:
        return refusals.NO_SUCH_HERO
    character = hero.character
    if isinstance(command, OwnersCommand) and command.player_id != hero.player_id:
        return refusals.NOT_YOUR_HERO
    # A feature's gift bounces, so that it can be refunded. What a room owes is still paid.
    if hero.deleted and isinstance(command, OwnersCommand | GiveXp):
        return refusals.NO_SUCH_HERO
    if type(command) is IfUnchanged:
        # Ignore the version: taking a seat raises it, but does not make the preview stale.
        if replace(command.seen, version=character.version) != character:
            return corrections.PREVIEW_IS_STALE
        command = command.command
    if type(command) is Record:
        return [command.event]
    if type(command) is Rewind:
        return _rewind(character, command.then, content)

    before = [] if is_balanced else rebalance(character, content)
    if before:
        character = reduce(changed, before, character)
    if type(command) is Rename or type(command) is Delete or type(command) is Restore:
        events = life.decide(hero, command)
    else:
        events = _decide(character, command, content)
    if isinstance(events, Refusal):
        return events
    return [*before, *events, *enhance_if_due(reduce(changed, events, character), content)]


def letters(hero: Hero, _commit: Commit) -> Iterator[tuple[str, Letter]]:
    """Tells the room in which the hero sits of every change to it."""
    for room_id in hero.rooms:
        on_seating = Seated in map(type, _commit.events)
        if not hero.deleted:
            named_at = hero.named_at if hero.renames else 0
            yield room_stream(room_id), RefreshCharacter(hero.character, on_seating, named_at)
        elif on_seating:
            yield room_stream(room_id), GiveUpSeat(hero.player_id)


def undo(hero: Hero | None, bounced: Bounced) -> Decision:
    """Unseats the hero if its room has closed, in case the room's own letter was lost or early."""
    room_id = id_of(bounced.receiver)
    is_gone = hero is not None and room_id in hero.rooms and bounced.code == "NOT_FOUND"
    return [Unseated(room_id, 0)] if is_gone else []


def _decide(character: Character, command: object, content: Content) -> Decision:
    match command:
        case SpendSp():
            return _spend_sp(character, command, content)
        case ResetSp():
            return [refunded(character, "asked")]
        case GrantXp() | GiveXp():
            return gain_xp(character, command.amount, command.source, None, content)
        case PayXp():
            return gain_xp(character, command.amount, "match", command.match_id, content)
        case Advance():
            return _advance(character, command, content)
        case Enhance():
            return _why_not_enhance(character, content)
        case TakeBackXp():
            return corrections.take_back_xp(character, command.amount, content)
        case RefundSp():
            return corrections.refund_sp(character)
        case UndoAdvancement():
            return corrections.undo_advancement(character, content)
        case NoteSeat():
            return [Seated(command.room_id, command.room_version)]
        case ForgetSeat():
            return [Unseated(command.room_id, command.room_version)]
        case _:
            raise TypeError(f"a hero does not understand {type(command).__name__}")


def _rewind(now: Character, then: Character, content: Content) -> Decision:
    """The growth is that of then, and the balance today's. Nothing happens if it is so already."""
    growth = {name: getattr(then, name) for name in GROWTH}
    events: list[Event] = [HeroRewound(then.version, then.xp - now.xp, **growth)]
    for follow_up in (rebalance, enhance_if_due):
        events += follow_up(reduce(changed, events, now), content)
    after = reduce(changed, events, now)
    if after == reduce(changed, rebalance(now, content), now):
        return []
    least = content.progression.advancement_level
    could, can = (one.advanced_class is None and one.level >= least for one in (now, after))
    if can and not could:
        events.append(AdvancementOpened(paths_of(content, now.base_class)))
    return events


def _create(command: CreateHero, content: Content) -> Decision:
    if command.base_class not in content.classes:
        return refusals.NO_SUCH_CLASS
    form = form_of(content, command.base_class, None, tier=1)
    return [HeroCreated(command.hero_id, command.player_id, command.base_class, *form, command.bot)]


def _import(command: ImportHero, content: Content) -> Decision:
    arrival = arrive(command, content)
    return arrival if isinstance(arrival, Refusal) else [*arrival.career, *arrival.repairs]


def _spend_sp(character: Character, command: SpendSp, content: Content) -> Decision:
    if command.points <= 0:
        raise ValueError("the points to spend must be positive")
    if command.points > character.sp:
        return refusals.not_enough_sp(command.points, character.sp)
    stat = "attack_speed" if command.stat == "attackSpeed" else command.stat
    total = getattr(character.sp_upgrades, stat) + command.points
    spent: SpUpgrades = replace(character.sp_upgrades, **{stat: total})
    stats = with_sp(character.base_stats, spent, content.progression)
    return [SpSpent(command.stat, command.points, character.sp - command.points, spent, stats)]


def _advance(character: Character, command: Advance, content: Content) -> Decision:
    if command.expected_version not in (None, character.version):
        return refusals.STATE_CHANGED
    if character.level < content.progression.advancement_level:
        return refusals.too_low_to_advance(content.progression.advancement_level)
    if character.advanced_class is not None:
        return refusals.ALREADY_ADVANCED
    if command.advanced_class not in paths_of(content, character.base_class):
        return refusals.WRONG_PATH
    form = form_of(content, character.base_class, command.advanced_class, tier=1)
    stats = with_sp(form.base_stats, character.sp_upgrades, content.progression)
    return [Advanced(command.advanced_class, stats, *form)]


def _why_not_enhance(character: Character, content: Content) -> Refusal:
    if character.advanced_class is None:
        return refusals.NOT_ADVANCED_YET
    if character.tier == 2:
        return refusals.ALREADY_ENHANCED
    return refusals.too_low_to_enhance(content.progression.enhancement_level)


def rebalance(character: Character, content: Content) -> list[Event]:
    if (new := balanced(character, content)) == character:
        return []
    return [Rebalanced(new.stats, new.base_stats, new.skills, new.image)]
