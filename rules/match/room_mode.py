"""The three modes as a room runs them."""

from collections.abc import Mapping
from typing import Any

from events.base import Event
from events.boss import BossAnswered
from events.room import PlayerLeft
from rules import match as matches
from rules.boss.decisions import is_idle
from rules.boss.resolution import Resolution
from rules.combat.commands import ChooseAwakening, Input, PickCard, Setup, UseSkill
from rules.content import Content
from rules.hero.formulas import balanced
from rules.match import Match
from rules.refusal import Decision
from rules.room.commands import StartMatch
from rules.room.mode import Companion, Inputs, Mode
from rules.room.state import Room, Seat

BOSS_COMPANION = Companion(
    "boss", Resolution, BossAnswered, lambda match: match.progress.boss_version, is_idle
)

_STAND_STILL = Input(move=(0, 0))


class FightMode(Mode[Match]):
    state = Match
    needs_characters = True
    action_types = (UseSkill, PickCard, ChooseAwakening)

    def __init__(self, name: str, inputs: Inputs, companion: Companion | None = None) -> None:
        super().__init__(name, matches.max_players(name), inputs=inputs, companion=companion)

    fold = staticmethod(matches.fold)
    abandon = staticmethod(matches.abandon)
    break_off = staticmethod(matches.break_off)
    public = staticmethod(matches.public)

    def start(self, room: Room, match_id: str, command: StartMatch, content: Content) -> Decision:
        mode: Any = self.name
        # Content may have been published since they sat down.
        party = tuple(balanced(seat.character, content) for seat in room.seats)
        setup = Setup(match_id, mode, command.seed, party, command.phase, command.practice)
        return matches.start(setup, room.match, content)

    def tick(
        self, room: Room, t: int, inputs: Mapping[str, Input], content: Content
    ) -> list[Event]:
        by_hero = {
            seat.character.id: inputs[seat.player_id] if seat.connected else _STAND_STILL
            for seat in room.seats
            if seat.player_id in inputs or not seat.connected
        }
        match: Any = room.match
        return matches.tick(match, t, by_hero, content)

    def act(self, match: Match, t: int, seat: Seat, action: Any, content: Content) -> Decision:
        return matches.act(match, t, seat.hero, action, content)

    def leave(self, match: Match, t: int, left: PlayerLeft, content: Content) -> list[Event]:
        return matches.remove_hero(match, t, left.hero, content)

    def is_paused(self, match: Match) -> bool:
        return match.paused
