"""A state and the events that change it: what a feature and a part of a match have in common."""

import re
from collections.abc import Callable
from inspect import get_annotations
from string import Formatter
from typing import Any, Generic, get_origin

from msgspec import Struct
from msgspec.structs import asdict
from typing_extensions import TypeVar

from events.base import Event
from events.codec import VERSION_FIELD
from rules.features.messages import Command, Correction

S = TypeVar("S", default=Any)
E = TypeVar("E", bound=Event)
F = TypeVar("F", bound=Callable[..., Any])

_RESERVED_FIELDS: dict[type, tuple[str, ...]] = {
    Event: (VERSION_FIELD,),
    Command: ("id",),
    Correction: ("id", "reason", "ticket", "expected_version"),
}
"""The engine's own, which stand beside a message's fields in its JSON."""


class BadApp(TypeError):
    """Features are declared wrongly, or do not fit together. The message says which."""


class Folding(Generic[S]):
    def __init__(self, name: str, state: type[S] | None) -> None:
        self.name, self.state = name, state
        self.event_types: list[type[Event]] = []
        self.folds: dict[type[Event], Callable[[S, Any], S]] = {}
        self.sentences: dict[type[Event], Callable[[Any, Any], str | None]] = {}
        self.declared: list[str] = []
        """In order, all that it has declared which an `App` reads only when it is made."""

    def event(
        self, kind: type[E], en: str | None = None, ko: str | None = None
    ) -> Callable[[Callable[[S, E], S]], Callable[[S, E], S]]:
        """Declares an event, and decorates its fold: `(state, event) -> state`.

        `en` and `ko` are its sentence for support, with its fields in braces. Without `ko`, Korean
        comes from a `.po` file.
        """
        self.events(kind)
        for text in filter(None, (en, ko)):
            for _, field, *_ in Formatter().parse(text):
                if field and re.split(r"\W", field)[0] not in kind.__struct_fields__:
                    raise BadApp(f"{kind.__name__} has no field {field}, for {text!r}")
        if en is not None:
            self.sentences[kind] = lambda told, words: words.say(en, ko).format_map(asdict(told))
        return register(self.name, self.folds, kind)

    def events(self, *kinds: type[Event]) -> None:
        """Declares events that have no fold of their own."""
        self.event_types += (self._declared(kind, Event) for kind in kinds)

    def sentence(self, *kinds: type[Event]) -> Callable[[F], F]:
        """Decorates `(event, words) -> str | None`, for a sentence that needs code."""

        def declare(tell: F) -> F:
            self.sentences |= dict.fromkeys(kinds, tell)
            return tell

        return declare

    def initial(self) -> S:
        if self.state is None:
            raise BadApp(f"{self.name} has no state")
        return self.state()

    def evolve(self, state: S, event: Event) -> S:
        if (fold := self.folds.get(type(event))) is None:
            return state
        after = fold(state, event)
        if type(after) is not self.state:
            raise TypeError(f"{fold.__name__} must return the new state, not {after!r}")
        return after

    def _declared(self, kind: Any, base: type[Struct]) -> Any:
        """Raises `BadApp` unless `kind` is a subclass of `base` that keeps the engine's fields."""
        declared = get_origin(kind) or kind
        if not (isinstance(declared, type) and issubclass(declared, base)):
            name = getattr(kind, "__name__", kind)
            raise BadApp(f"{name}, in {self.name}, must be a subclass of {base.__name__}")
        for field in _RESERVED_FIELDS.get(base, ()):
            if field in _fields_added(declared, base):
                raise BadApp(f"{declared.__name__}, in {self.name}, may not have a field `{field}`")
        self.declared.append(declared.__name__)
        return kind


def _fields_added(kind: type[Struct], base: type[Struct]) -> set[str]:
    """Its own, and those that it inherits, unless they only restate one of `base`."""
    added = {*kind.__struct_encode_fields__}.difference(base.__struct_fields__)
    for each in kind.__mro__:
        restated = {} if each is kind else get_annotations(base)
        added.update(name for name, it in get_annotations(each).items() if restated.get(name) != it)
    return added


def register(
    owner: str,
    table: dict[Any, Any],
    kind: type,
    entry: Callable[[Any], object] = lambda rule: rule,
) -> Callable[[F], F]:
    """A decorator that puts a function in a table, in which each type has one entry."""

    def declare(rule: F) -> F:
        if kind in table:
            raise BadApp(f"{owner} declares {kind.__name__} twice")
        table[kind] = entry(rule)
        return rule

    return declare
