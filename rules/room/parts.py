"""A feature's share in the matches of one mode: its own state there, its events and its rules."""

from collections.abc import Callable, Sequence
from typing import Any

from typing_extensions import TypeVar

from events.base import Event, Value
from rules.features.context import Decision, MatchContext
from rules.features.folding import E, Folding, S, register
from rules.features.messages import Command

K = TypeVar("K", default=Any)
V = TypeVar("V")
Step = Callable[[S, MatchContext], Decision]
Action = Callable[[S, K, MatchContext], Decision]
Amend = Callable[[S, Sequence[Event], MatchContext], Sequence[Event]]


class MatchPart(Folding[S]):
    """Its state begins afresh with each match. `MatchEnded`, from any of its rules, ends it."""

    def __init__(
        self, feature: str, state: type[S], mode: str, options: type[Value] = Value
    ) -> None:
        super().__init__(feature, state)
        self.mode, self.options = mode, options
        self.on_start: Step[S] = lambda *_: []
        self.on_tick: Step[S] = lambda *_: []
        self.actions: dict[type[Command], Action[S, Any]] = {}
        self.amendments: list[Amend[S]] = []
        self.view_type: Any = state
        self.view_of: Callable[[S, MatchContext], object] = lambda state, _: state

    def on(self, kind: type[E]) -> Callable[[Callable[[S, E], S]], Callable[[S, E], S]]:
        """Decorates the fold of an event that is the room's or another feature's."""
        return register(self.name, self.folds, self._declared(kind, Event))

    def start(self, step: Step[S]) -> Step[S]:
        """Decorates `(state, context) -> Decision`. Its events join the match's first commit, and
        its refusal keeps the match from starting."""
        self.on_start = step
        return step

    def tick(self, step: Step[S]) -> Step[S]:
        """Decorates `(state, context) -> events`, which runs 20 times a second, after the mode."""
        self.on_tick = step
        return step

    def action(self, kind: type[K]) -> Callable[[Action[S, K]], Action[S, K]]:
        """Decorates `(state, command, context) -> Decision`, for a command of a seated player."""
        return register(self.name, self.actions, self._declared(kind, Command))

    def amend(self, rule: Amend[S]) -> Amend[S]:
        """Decorates `(state, events, context) -> events`, which changes the mode's own rules. It
        gets what the mode has decided in a start, a tick or an action, before that is stored."""
        self.amendments.append(rule)
        return rule

    def view(
        self, kind: type[V]
    ) -> Callable[[Callable[[S, MatchContext], V]], Callable[[S, MatchContext], V]]:
        """Decorates `(state, context) -> view`, for one player. By default they see the state."""

        def declare(view: Callable[[S, MatchContext], V]) -> Callable[[S, MatchContext], V]:
            self.view_type, self.view_of = kind, view
            return view

        return declare
