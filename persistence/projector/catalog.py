"""Finds the projections, so that no list has to be kept by hand."""

import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from types import ModuleType
from typing import TypeVar

import msgspec
from sqlalchemy import Table

from events.base import Event
from persistence import projections
from persistence.projector import ledger
from persistence.projector.definition import Handler, Layout, Projection, TableRow, View

T = TypeVar("T")


class Entry:
    """A projection, with the tables that its file declares."""

    def __init__(self, kind: type[Projection], module: ModuleType) -> None:
        self.name, self.kind = module.__name__.rpartition(".")[2], kind
        self.layouts = {row: Layout(row, kind.follows) for row in _declared(module, TableRow)}
        self.decode = msgspec.json.Decoder(kind).decode
        ancestry = kind.__mro__[: kind.__mro__.index(Projection)][::-1]
        stated = vars(kind).get("edition")
        edition = stated if isinstance(stated, int | str) else _digest_of_files(ancestry)
        self.edition = f"{self.name}:{edition}"
        """A new one retires what earlier code remembered and wrote."""
        self.handlers: list[tuple[type[Event], Handler]] = [
            (event, method)
            for one in ancestry
            for method in vars(one).values()
            for event in getattr(method, "handles", ())
        ]


class Catalog:
    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.entries: list[Entry] = []
        self.views: list[View] = []
        for module in modules:
            self.entries += [Entry(kind, module) for kind in _declared(module, Projection)]
            self.views += [view for view in vars(module).values() if isinstance(view, View)]
        self.layouts = [layout for entry in self.entries for layout in entry.layouts.values()]
        names = [layout.name for layout in self.layouts] + [view.name for view in self.views]
        if twice := {name for name in names if names.count(name) > 1}:
            raise TypeError(f"{twice.pop()} is declared twice, or its file has two projections")
        self.readable = {*names, ledger.problems.name}
        """All that an analyst may read."""
        self.edition = " ".join(sorted(entry.edition for entry in self.entries))
        self.followers: dict[str, list[Entry]] = {}
        self.handlers: dict[str, dict[type[Event], list[tuple[Entry, Handler]]]] = {}
        for entry in self.entries:
            self.followers.setdefault(entry.kind.follows, []).append(entry)
            for event, method in entry.handlers:
                by_event = self.handlers.setdefault(entry.kind.follows, {})
                by_event.setdefault(event, []).append((entry, method))

    def table(self, name: str) -> Table:
        return next(layout.table for layout in self.layouts if layout.name == name)


def builtin_modules() -> list[ModuleType]:
    found = pkgutil.iter_modules(projections.__path__, f"{projections.__name__}.")
    return [importlib.import_module(module.name) for module in found]


@cache
def builtin() -> Catalog:
    return Catalog(builtin_modules())


def _digest_of_files(kinds: Iterable[type]) -> str:
    source = "".join(inspect.getsource(sys.modules[kind.__module__]) for kind in kinds)
    return sha256(source.encode()).hexdigest()[:8]


def _declared(module: ModuleType, base: type[T]) -> list[type[T]]:
    return [
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, base) and kind.__module__ == module.__name__
    ]
