"""Events to JSON and back."""

import importlib
import operator
import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import msgspec

import events as package
from events.base import Event, name_of
from events.upcasters import UPCASTERS, Upcaster

VERSION_FIELD = "v"
"""Holds an event's schema version in the log. Version 1 leaves it out."""

_encode = msgspec.json.Encoder().encode


class UnreadableEvents(Exception):
    """The bytes are not events that this release knows."""


class Codec:
    def __init__(
        self, types: Iterable[type[Event]], upcasters: Mapping[tuple[str, int], Upcaster]
    ) -> None:
        self.types = {name_of(kind): kind for kind in types}
        self._upcasters = upcasters
        self._revised = any(kind.schema_version > 1 for kind in self.types.values())
        union = reduce(operator.or_, self.types.values())
        self._shape: Any = tuple[union, ...]  # type: ignore[valid-type]
        self._decoder = msgspec.json.Decoder(self._shape)

    def encode(self, events: Sequence[Event]) -> bytes:
        if self._revised:
            return _encode([_with_version(event) for event in events])
        return _encode(events)

    def decode(self, stored: bytes | str) -> tuple[Event, ...]:
        events: tuple[Event, ...]
        try:
            if self._revised or _may_hold_versions(stored):
                objects = msgspec.json.decode(stored, type=list[dict[str, Any]])
                events = msgspec.convert([self._upcast(one) for one in objects], self._shape)
            else:
                events = self._decoder.decode(stored)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UnreadableEvents(str(error)) from error
        return events

    def decode_all(self, stored: Sequence[bytes | str]) -> list[tuple[Event, ...]]:
        if not self._revised and not any(map(_may_hold_versions, stored)):
            with suppress(msgspec.DecodeError, UnicodeError):
                return list(map(self._decoder.decode, stored))
        return list(map(self.decode, stored))

    def _upcast(self, stored: dict[str, Any]) -> dict[str, Any]:
        name, version = str(stored.get("type")), stored.pop(VERSION_FIELD, 1)
        kind = self.types.get(name)
        if kind is None or version not in range(1, kind.schema_version + 1):
            raise UnreadableEvents(f"version {version} of {name} is unknown to this release")
        for step in range(version, kind.schema_version):
            stored = self._upcasters[name, step](stored)
        return stored


def _with_version(event: Event) -> object:
    if event.schema_version == 1:
        return event
    return msgspec.to_builtins(event) | {VERSION_FIELD: event.schema_version}


def _may_hold_versions(stored: bytes | str) -> bool:
    """An event from a later release must be refused, even if its fields happen to fit."""
    return b'"v":' in stored if isinstance(stored, bytes) else '"v":' in stored


def _declared_events() -> list[type[Event]]:
    """Every named event in this package, so that no list has to be kept by hand."""
    return [
        kind
        for module in pkgutil.iter_modules(package.__path__, "events.")
        for kind in vars(importlib.import_module(module.name)).values()
        if isinstance(kind, type)
        and issubclass(kind, Event)
        and kind.__module__ == module.name
        and kind.__struct_config__.tag not in (None, "Event")
    ]


CODEC = Codec(_declared_events(), UPCASTERS)
