"""Which features have written to a store, so that a program that lacks one leaves it alone."""

from collections.abc import Iterable

from sqlalchemy import Connection, inspect, select

from events.base import Event
from events.room import RoomCreated
from persistence.db.changes import Change, inserts_if_absent
from persistence.db.schema import commits, features
from persistence.errors import StoreError
from rules.features.app import App

_BEFORE_THE_LIST = ["arena", "boss", "combat", "hero", "survivor"]
"""A store from before the table was written by these."""

_record = inserts_if_absent(features)


def require_all(connection: Connection, app: App, store: str) -> None:
    if missing := [name for name in _recorded(connection) if name not in app.features]:
        names = f"feature{'s' * (len(missing) > 1)} {', '.join(missing)}"
        raise StoreError(
            f"{store} holds data of the {names}, which this program lacks; "
            "name the app that it belongs to with --app MODULE:ATTRIBUTE, or in SAGWAN_APP"
        )


class Record:
    """Lists each feature in the transaction of its first commit, at no cost to later ones."""

    def __init__(self, app: App) -> None:
        self._sources = app.sources
        self.reset()

    def reset(self) -> None:
        """For when the store may have gone back."""
        self.pending: set[object] = {*self._sources, RoomCreated}
        """The kinds of stream and the types of event and letter that may list a feature."""

    def changes(self, written: Iterable[object], events: Iterable[Event]) -> list[Change]:
        """`written` are a commit's kind of stream, and the types of its events and letters."""
        modes = (("mode", event.mode) for event in events if type(event) is RoomCreated)
        names = {self._sources.get(key) for key in (*written, *modes) if key in self.pending}
        return [_record(name) for name in sorted(filter(None, names))]

    def advance(self, changes: Iterable[Change]) -> None:
        """Call this with what `changes` gave, once it is on disk."""
        names = {values[0] for _, values in changes}
        self.pending -= {key for key, name in self._sources.items() if name in names}


def _recorded(connection: Connection) -> list[str]:
    tables = inspect(connection).get_table_names()
    if features.name in tables:
        return list(connection.scalars(select(features.c.name).order_by(features.c.name)))
    is_used = commits.name in tables and connection.scalar(select(1).select_from(commits).limit(1))
    return _BEFORE_THE_LIST if is_used else []
