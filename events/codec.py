"""Events to JSON and back."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from types import ModuleType
from typing import Any, TypeVar, get_origin

import msgspec

from events.base import Event, name_of
from events.upcasters import Upcaster

T = TypeVar("T")

VERSION_FIELD = "v"
"""Holds an event's schema version in the log. Version 1 leaves it out."""

_encode = msgspec.json.Encoder().encode
_decode_objects = msgspec.json.Decoder(list[dict[str, Any]]).decode


class UnreadableEvents(Exception):
    """The bytes are not events that this release knows."""


class Codec:
    def __init__(
        self, types: Iterable[type[Event]], upcasters: Mapping[tuple[str, int], Upcaster]
    ) -> None:
        """A generic event is given with its arguments, as `PlayerJoined[Character]`."""
        self.forms = {get_origin(form) or form: form for form in types}
        self.types: dict[str, type[Event]] = {name_of(kind): kind for kind in self.forms}
        self._upcasters = upcasters
        revised = {n: v for n, kind in self.types.items() if (v := kind.schema_version) > 1}
        self._revised = bool(revised)
        self._signs_of_other_forms = _signs_of_other_forms(revised)
        union = reduce(operator.or_, self.forms.values())
        shape: Any = tuple[union, ...]  # type: ignore[valid-type]
        self._decoder = msgspec.json.Decoder(shape)

    def encode(self, events: Sequence[Event]) -> bytes:
        if self._revised:
            return _encode([_with_version(event) for event in events])
        return _encode(events)

    def decode(self, stored: bytes | str) -> tuple[Event, ...]:
        events: tuple[Event, ...]
        try:
            if not self._is_current([stored]):
                stored = _encode([self._upcast(one) for one in _decode_objects(stored)])
            events = self._decoder.decode(stored)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UnreadableEvents(str(error)) from error
        return events

    def decode_all(self, stored: Sequence[bytes | str]) -> list[tuple[Event, ...]]:
        with suppress(msgspec.DecodeError, UnicodeError):
            if self._is_current(stored):
                return list(map(self._decoder.decode, stored))
        return list(map(self.decode, stored))

    def _is_current(self, stored: Sequence[bytes | str]) -> bool:
        """Whether every event is of today's version. It searches the text, which beats decoding."""
        if {*map(type, stored)} == {str}:
            text = "".join(stored).encode()  # type: ignore[arg-type]
        else:
            text = b"".join([each.encode() if isinstance(each, str) else each for each in stored])
        return not any(sign.search(text) for sign in self._signs_of_other_forms)

    def _upcast(self, stored: dict[str, Any]) -> dict[str, Any]:
        name, version = str(stored.get("type")), stored.pop(VERSION_FIELD, 1)
        kind = self.types.get(name)
        if kind is None or version not in range(1, kind.schema_version + 1):
            raise UnreadableEvents(f"version {version} of {name} is unknown to this release")
        for step in range(version, kind.schema_version):
            stored = self._upcasters[name, step](stored)
        return stored


def _with_version(event: Event) -> object:
    """The version comes right after the type, where `_signs_of_other_forms` looks for it."""
    if event.schema_version == 1:
        return event
    stamp = {"type": name_of(event), VERSION_FIELD: event.schema_version}
    return stamp | msgspec.to_builtins(event)


def _signs_of_other_forms(revised: Mapping[str, int]) -> list[re.Pattern[bytes]]:
    """Patterns that find an event of an earlier or a later version than today's.

    A later one must be refused, even if its fields happen to fit.
    """
    today = [(re.escape(name), version) for name, version in revised.items()]
    unless_todays = "".join(f'(?!(?<="{name}","v":){version}[,}}])' for name, version in today)
    # A search stops at each copy of its first character, and quotes are everywhere.
    patterns = [f'v":(?<="v":){unless_todays}']
    if today:
        unstamped = "|".join(f'{name}"(?!,"v":)' for name, _ in today)
        patterns.append(f'"type": ?"(?:{unstamped})')
    return [re.compile(pattern.encode()) for pattern in patterns]


def declared_in(*modules: ModuleType) -> list[type[Event]]:
    """Every event that these modules define, so that no list has to be kept by hand."""
    return [kind for module in modules for kind in defined_in(module, Event)]


def defined_in(module: ModuleType, base: type[T]) -> list[type[T]]:
    kinds = (kind for kind in vars(module).values() if isinstance(kind, type))
    return [kind for kind in kinds if issubclass(kind, base) and kind.__module__ == module.__name__]
