"""An app's projections, with their tables and views."""

import inspect
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from types import ModuleType
from typing import Any

import msgspec
from sqlalchemy import Connection, Table

from events.base import Event
from events.codec import defined_in
from persistence.apps import app_of, chosen_app, modules_in
from persistence.db.schema import metadata
from persistence.projector import ledger, rooms, sessions
from persistence.projector.definition import Handler, Layout, Projection, TableRow, View
from rules.features.app import ENGINE, App, Claims
from rules.features.folding import BadApp
from rules.features.messages import snake_case


class Entry:
    """A projection, with its tables."""

    def __init__(
        self, name: str, kind: type[Projection], follows: str, layouts: dict[type[TableRow], Layout]
    ) -> None:
        self.name, self.kind, self.follows, self.layouts = name, kind, follows, layouts
        self.decode = msgspec.json.Decoder(kind).decode
        ancestry = kind.__mro__[: kind.__mro__.index(Projection)][::-1]
        stated = vars(kind).get("edition")
        edition = stated if isinstance(stated, int | str) else _digest_of_files(ancestry)
        self.edition = f"{self.name}:{edition}"
        """When this changes, the projection's stored state and rows are rebuilt."""
        self.handlers: list[tuple[type[Event], Handler]] = [
            (event, method)
            for one in ancestry
            for method in vars(one).values()
            for event in getattr(method, "handles", ())
        ]


class Catalog:
    def __init__(self, modules: Iterable[ModuleType] | None = None, app: App | None = None) -> None:
        """With `modules`, it holds their projections instead of the app's."""
        self.app = app or chosen_app()
        self.entries: list[Entry] = []
        self.views: list[View] = []
        self._tables = Claims("table", [*metadata.tables, *ledger.metadata.tables])
        self._names = Claims("projection")
        if modules is None:
            self._add_features()
        for module in modules or ():
            self._add_module(module, module.__name__)
        self.layouts = [layout for entry in self.entries for layout in entry.layouts.values()]
        self.rankings = [layout.ranking for layout in self.layouts if layout.ranking]
        names = [layout.name for layout in self.layouts] + [view.name for view in self.views]
        self.readable = {*names, ledger.problems.name}
        """The names of the tables and views that an analyst may read."""
        self.edition = " ".join(sorted(entry.edition for entry in self.entries))
        shapes = sorted(layout.shape for layout in self.layouts)
        self.fingerprint = sha256(f"{self.edition} {shapes}".encode()).hexdigest()[:16]
        """Nodes with the same one write the same rows, and so can share the work."""
        self.followers: dict[str, list[Entry]] = {}
        self.handlers: dict[str, dict[type[Event], list[tuple[Entry, Handler]]]] = {}
        for entry in self.entries:
            self.followers.setdefault(entry.follows, []).append(entry)
            for event, method in entry.handlers:
                by_event = self.handlers.setdefault(entry.follows, {})
                by_event.setdefault(event, []).append((entry, method))

    def table(self, name: str) -> Table:
        return next(layout.table for layout in self.layouts if layout.name == name)

    def _add_features(self) -> None:
        modules: dict[ModuleType, str] = {rooms: ENGINE, sessions: ENGINE}
        for feature in self.app.features.values():
            for source in feature.sources["projections"]:
                if isinstance(source, View):
                    self._add_view(source, feature.name)
                else:
                    modules = dict.fromkeys(modules_in(source), feature.name) | modules
        for module in sorted(modules, key=_name_of):
            self._add_module(module, modules[module])
        for feature in self.app.features.values():
            for kind, rows in feature.projection_types:
                self._add(f"{feature.name}_{snake_case(kind.__name__)}", kind, rows, feature.name)

    def _add_module(self, module: ModuleType, feature: str) -> None:
        for kind in defined_in(module, Projection):
            self._add(_name_of(module), kind, defined_in(module, TableRow), feature)
        for view in vars(module).values():
            if isinstance(view, View):
                self._add_view(view, feature)

    def _add(self, name: str, kind: Any, rows: Iterable[Any], feature: str) -> None:
        follows = getattr(kind, "follows", feature)
        if follows not in self.app.models:
            raise BadApp(f"{kind.__name__} follows {follows}, which is no kind of stream here")
        try:
            layouts = {row: Layout(row, follows, self._owner_column(follows)) for row in rows}
        except TypeError as error:
            raise BadApp(str(error)) from error
        for layout in layouts.values():
            self._tables.add(layout.name, feature)
            if layout.ranking:
                self._tables.add(layout.ranking.name, feature)
        self._names.add(name, feature)
        self.entries.append(Entry(name, kind, follows, layouts))

    def _add_view(self, view: View, feature: str) -> None:
        self._tables.add(view.name, feature)
        self.views.append(view)

    def _owner_column(self, kind: str) -> str:
        if self.app.is_companion(kind):
            return "match_id"
        is_players = kind in self.app.features and self.app.features[kind].owner == "player"
        return "player_id" if is_players else f"{kind}_id"


@cache
def catalog_of(app: App) -> Catalog:
    return Catalog(app=app)


def builtin() -> Catalog:
    """The catalog of the app that the program was started with."""
    return catalog_of(chosen_app())


def builtin_modules() -> list[ModuleType]:
    return sorted([rooms, sessions, *modules_in("persistence.projections")], key=_name_of)


def table_of(connection: Connection, name: str) -> Table:
    return catalog_of(app_of(connection)).table(name)


def _name_of(module: ModuleType) -> str:
    return module.__name__.rpartition(".")[2]


def _digest_of_files(kinds: Iterable[type]) -> str:
    source = "".join(inspect.getsource(sys.modules[kind.__module__]) for kind in kinds)
    return sha256(source.encode()).hexdigest()[:8]
