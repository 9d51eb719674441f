"""The `Storage` of each kind of stream in an app."""

from collections.abc import Mapping
from functools import cache

from sqlalchemy import Connection

from persistence.apps import app_of
from persistence.rooms.storage import RoomStorage
from persistence.streams.storage import Storage
from rules.features.app import App


@cache
def storages(app: App) -> Mapping[str, Storage]:
    kinds = {name: one.storage or Storage for name, one in app.features.items() if one.model}
    return {name: kind(app, name) for name, kind in (kinds | {"room": RoomStorage}).items()}


def owner_of_character(connection: Connection, id: str) -> str | None:
    """None also in an app that has no characters."""
    app = app_of(connection)
    if (feature := app.character) is None:
        return None
    return next(iter(storages(app)[feature.name].players_of(connection, feature.stream(id))), None)
