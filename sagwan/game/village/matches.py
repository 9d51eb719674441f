"""The village's part in every match: its difficulty, and what the party achieves."""

from typing import Any

from msgspec import field
from msgspec.structs import replace

from sagwan import (
    Decision,
    Event,
    MatchContext,
    PlayerLeft,
    Value,
    refusal,
)
from sagwan.game import events
from sagwan.game.village.content import MODES, Mode, Number, difficulty_of
from sagwan.game.village.state import village
from sagwan.game.village.tuning import Tuning, tuned


class Options(Value):
    difficulty: Number = 1


class Member(Value, omit_defaults=True):
    player_id: str
    hero: str
    bot: bool = False


class Tally(Value):
    """What the party has achieved."""

    points: int = 0
    """Enemies slain or, at the boss, hundredths of its HP."""
    stages: int = 0
    """Waves or phases cleared, or a run's levels."""


class Play(Value):
    difficulty: int = 1
    party: tuple[Member, ...] = ()
    tuning: Tuning | None = None
    tally: Tally = Tally()
    left: dict[str, Tally] = field(default_factory=dict)
    """By player, the tally when they left."""
    is_practice: bool = False
    first_phase: int = 1
    has_other_class: bool = False
    """Whether a hero has advanced since the boss's HP was fitted to the party's classes."""
    rerolls: int = 0
    banishes: int = 0


class PlayView(Value):
    difficulty: int
    rerolls: int
    banishes: int


class DifficultySet(Event):
    mode: Mode
    difficulty: int
    party: tuple[Member, ...]


class BossWounded(Event):
    pct: int
    """Of its max HP, in this match so far."""


parts = {mode: village.extend(mode, Play, options=Options, optional=True) for mode in MODES}


def start(state: Play, context: MatchContext) -> Decision:
    mode, number = context.room.mode, context.options.difficulty
    if difficulty_of(context.content, mode, number) is None:
        return refusal("NOT_FOUND", "This mode has no difficulty {number}.", number=number)
    if number > context.states[context.player_id].highest(mode):
        return refusal("DIFFICULTY_LOCKED", "Win at difficulty {before} first.", before=number - 1)
    bots = {player_id for player_id, hero in context.characters.items() if hero and hero.bot}
    seats = context.room.seats
    party = tuple(Member(seat.player_id, seat.hero, seat.player_id in bots) for seat in seats)
    return [DifficultySet(mode, number, party)]


def begun(state: Play, event: DifficultySet) -> Play:
    tuning = Tuning(event.mode, event.difficulty) if event.difficulty > 1 else None
    return replace(state, difficulty=event.difficulty, party=event.party, tuning=tuning)


def left(state: Play, event: PlayerLeft) -> Play:
    return replace(state, left={event.player_id: state.tally} | state.left)


def view(state: Play, context: MatchContext) -> PlayView | None:
    """A match with nothing of the village in it needs no message."""
    return PlayView(state.difficulty, state.rerolls, state.banishes) if state.tuning else None


for part in parts.values():
    part.event(DifficultySet, "The difficulty is {difficulty}")(begun)
    part.on(PlayerLeft)(left)
    part.tune(lambda state: state.tuning)(tuned)
    part.view(PlayView)(view)
parts["arena"].start(start)
parts["boss"].start(start)


@parts["arena"].on(events.Died)
@parts["survivor"].on(events.Died)
def slain(state: Play, event: events.Died) -> Play:
    if any(member.hero == event.target for member in state.party):
        return state
    return replace(state, tally=Tally(state.tally.points + 1, state.tally.stages))


@parts["boss"].companion
def watch_the_boss(state: Play, boss: Any, context: MatchContext) -> list[Event]:
    at_start = (boss.max_hp, *boss.floors)[state.first_phase - 1]
    pct = 100 * (at_start - boss.hp) // boss.max_hp
    return [BossWounded(pct)] if pct > state.tally.points else []


@parts["boss"].event(BossWounded, "The party has taken {pct}% of the boss's HP")
def wounded(state: Play, event: BossWounded) -> Play:
    return replace(state, tally=Tally(event.pct, state.tally.stages))


def cleared(state: Play, event: Event) -> Play:
    return replace(state, tally=Tally(state.tally.points, state.tally.stages + 1))


parts["arena"].on(events.WaveCleared)(cleared)
parts["boss"].on(events.PhaseCleared)(cleared)
parts["survivor"].on(events.RunLeveledUp)(cleared)


@parts["boss"].on(events.LairOpened)
def entered(state: Play, event: events.LairOpened) -> Play:
    return replace(state, is_practice=event.practice, first_phase=event.phase)


@parts["boss"].on(events.PlayerAdvanced)
def advanced(state: Play, event: events.PlayerAdvanced) -> Play:
    return replace(state, has_other_class=True) if event.tier == 1 else state
