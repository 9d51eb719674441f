"""The `Storage` of each kind of stream in an app."""

from collections.abc import Mapping
from functools import cache

from persistence.rooms.storage import RoomStorage
from persistence.streams.storage import Storage
from rules.features.app import App


@cache
def storages(app: App) -> Mapping[str, Storage]:
    kinds = {name: one.storage or Storage for name, one in app.features.items() if one.model}
    return {name: kind(app, name) for name, kind in (kinds | {"room": RoomStorage}).items()}
