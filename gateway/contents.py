"""Any version of the content that the store has, and its catalog."""

import asyncio
from typing import Any

import msgspec
from cachetools import LRUCache

from actors.runtime.world import World
from gateway.outbound import Message
from persistence.errors import Damaged
from persistence.streams import contents

VERSIONS_KEPT = 16


class CatalogChanged(Message, frozen=True, tag="catalog_changed"):
    """Other content has gone live. A match that is running keeps its own."""

    content_version: str


class Contents:
    def __init__(self, world: World) -> None:
        self._world = world
        self._loaded: LRUCache[str, Any] = LRUCache(VERSIONS_KEPT)
        self._catalogs: LRUCache[str, bytes] = LRUCache(VERSIONS_KEPT)
        self._loading = asyncio.Lock()

    async def of(self, version: str) -> Any:
        """None if the store lacks it, or this release cannot read it."""
        world = self._world
        if version == world.content.version:
            return world.content
        if version not in self._loaded:
            async with self._loading:  # After a publish, many ask for the same one at once.
                if version not in self._loaded:
                    try:
                        found = await world.database.read(contents.load, version, world.content)
                    except (Damaged, msgspec.DecodeError):
                        return None
                    self._loaded[version] = found
        return self._loaded[version]

    def catalog(self, content: Any) -> bytes:
        """As JSON."""
        if content.version not in self._catalogs:
            self._catalogs[content.version] = msgspec.json.encode(self._world.app.catalog(content))
        return self._catalogs[content.version]
