"""Puts personal text, which no state holds, into views."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TypeVar

from persistence.accounts import personal
from persistence.db.database import Database
from rules.features.personal import Reference, texts_in, with_texts

T = TypeVar("T")

MAX_CACHED = 100_000
MAX_AGE_S = 60


class Texts:
    def __init__(self, database: Database) -> None:
        self.database = database
        # It is emptied by a timer, since a `TTLCache` would look at the clock for every ack.
        self._cache: dict[str, str] = {}
        self.on_erased: Callable[[list[str]], None] = lambda _: None
        self.listeners: set[Callable[[set[str]], None]] = set()

    async def reveal(self, value: T) -> T:
        """The view, with each reference replaced by its text, or by None if that was erased."""
        try:
            return with_texts(value, lambda _, key: self._cache[key])
        except KeyError:
            known = await self.of(texts_in(value).values())
            return with_texts(value, lambda _, key: known.get(key))

    async def one(self, reference: str) -> str | None:
        try:
            return self._cache[reference]
        except KeyError:
            return (await self.of([reference])).get(reference)

    async def of(self, references: Iterable[str]) -> dict[str, str]:
        """The text of each reference that is not erased. Any other string stands for itself."""
        keys = list(references)
        found = {key: text for key in keys if (text := self._cache.get(key)) is not None}
        places = {key: Reference.parse(key) for key in keys if key not in found}
        if wanted := [place for place in places.values() if place is not None]:
            stored = await self.database.read(personal.texts_at, wanted)
            if stored and not self._cache:
                asyncio.get_running_loop().call_later(MAX_AGE_S, self._cache.clear)
            elif len(self._cache) > MAX_CACHED:
                self._cache.clear()
            self._cache.update(read := {str(place): text for place, text in stored.items()})
            found |= read
        return found | {key: key for key, place in places.items() if place is None}

    def forget(self, ids: list[str]) -> None:
        """Does `drop` on every node."""
        self.drop(ids)
        self.on_erased(ids)

    def drop(self, ids: Iterable[str]) -> None:
        """Clears the cache after text was erased from the streams with these ids."""
        self._cache.clear()
        erased = set(ids)
        for listener in self.listeners:
            listener(erased)
