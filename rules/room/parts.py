"""A feature's share in the matches of one mode: its own state there, its events and its rules."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from cachetools import LRUCache
from typing_extensions import TypeVar

from events.base import Event, Value
from rules.features.context import Decision, MatchContext
from rules.features.folding import E, Folding, S, register
from rules.features.messages import Command

K = TypeVar("K", default=Any)
V = TypeVar("V", default=Any)
H = TypeVar("H", bound=Hashable)
Tune = Callable[[Any, H], Any]
Step = Callable[[S, MatchContext], Decision]
Action = Callable[[S, K, MatchContext], Decision]
Show = Callable[[S, MatchContext], V | None]
Watch = Callable[[S, K, MatchContext], Sequence[Event]]
Amend = Callable[[S, Sequence[Event], MatchContext], Sequence[Event]]

TUNINGS_KEPT = 1024


class MatchPart(Folding[S]):
    """Its state begins afresh with each match. `MatchEnded`, from any of its rules, ends it."""

    def __init__(
        self,
        feature: str,
        state: type[S],
        mode: str,
        options: type[Value] = Value,
        optional: bool = False,
    ) -> None:
        super().__init__(feature, state)
        self.mode, self.options, self.optional = mode, options, optional
        self.on_start: Step[S] = lambda *_: []
        self.on_tick: Step[S] | None = None
        self.on_companion: Watch[S, Any] | None = None
        self.tuning_of: Callable[[S], Hashable] = lambda _: None
        self._tune: Tune[Any] = lambda content, _: content
        self._tuned: LRUCache[Hashable, tuple[Any, Any]] = LRUCache(TUNINGS_KEPT)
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

    def companion(self, rule: Watch[S, K]) -> Watch[S, K]:
        """Decorates `(state, companion's state, context) -> events`, for each tick in which the
        match's companion, such as the boss, commits. Its events come first in the room's commit."""
        self.on_companion = rule
        return rule

    def action(self, kind: type[K]) -> Callable[[Action[S, K]], Action[S, K]]:
        """Decorates `(state, command, context) -> Decision`, for a command of a seated player."""
        return register(self.name, self.actions, self._declared(kind, Command))

    def amend(self, rule: Amend[S]) -> Amend[S]:
        """Decorates `(state, events, context) -> events`, which changes the mode's own rules. It
        gets what the mode has decided in a start, a tick or an action, before that is stored."""
        self.amendments.append(rule)
        return rule

    def tune(self, tuning_of: Callable[[S], H | None]) -> Callable[[Tune[H]], Tune[H]]:
        """Decorates `(content, tuning) -> content`, which changes the figures of one match.

        The tuning is any hashable value that the state gives, or None for the content as it is.
        Matches with equal tunings share the result, so a tick pays nothing for it.
        """

        def declare(tune: Tune[H]) -> Tune[H]:
            self.tuning_of, self._tune = tuning_of, tune
            return tune

        return declare

    def is_in(self, first_commit: Sequence[Event]) -> bool:
        """An optional part is only in the matches to whose start it has added an event."""
        return not self.optional or any(type(event) in self.event_types for event in first_commit)

    def tuned(self, state: S, content: Any) -> Any:
        if (tuning := self.tuning_of(state)) is None:
            return content
        if (kept := self._tuned.get(key := (id(content), tuning))) is None:
            # The entry holds the content, so that no other can come to have its id.
            kept = self._tuned[key] = content, self._tune(content, tuning)
        return kept[1]

    def view(self, kind: type[V]) -> Callable[[Show[S, V]], Show[S, V]]:
        """Decorates `(state, context) -> view`, for one player. By default they see the state.
        None means that there is nothing to show."""

        def declare(view: Show[S, V]) -> Show[S, V]:
            self.view_type, self.view_of = kind, view
            return view

        return declare
