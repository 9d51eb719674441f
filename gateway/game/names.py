"""Puts heroes' names, which no state holds, into views."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable

from events.character import Character
from gateway.views import HeroView, Names, RoomView, hero_view, room_view
from persistence.accounts import personal
from persistence.db.database import Database
from rules.room.state import Room

MAX_CACHED = 100_000
MAX_AGE_S = 60


class NameCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._names: OrderedDict[str, str] = OrderedDict()
        self._clock = asyncio.get_running_loop().time
        self._expires_at = self._clock() + MAX_AGE_S
        self.on_erased: Callable[[list[str]], None] = lambda _: None

    async def of(self, hero_ids: Iterable[str]) -> Names:
        if self._clock() > self._expires_at:
            self._names.clear()
            self._expires_at = self._clock() + MAX_AGE_S
        wanted = list(hero_ids)
        names = {hero_id: self._names[hero_id] for hero_id in wanted if hero_id in self._names}
        if missing := [hero_id for hero_id in wanted if hero_id not in names]:
            found = await self._database.read(personal.names_of, missing)
            names |= found
            self._names.update(found)
            while len(self._names) > MAX_CACHED:
                self._names.popitem(last=False)
        return names

    async def hero_view(self, character: Character) -> HeroView:
        at_hand = character.id in self._names and self._clock() <= self._expires_at
        return hero_view(character, self._names if at_hand else await self.of([character.id]))

    async def room_view(self, room: Room) -> RoomView:
        return room_view(room, await self.of(seat.character.id for seat in room.seats))

    def forget(self, hero_ids: Iterable[str]) -> None:
        erased = list(hero_ids)
        self.drop(erased)
        self.on_erased(erased)

    def drop(self, hero_ids: Iterable[str]) -> None:
        for hero_id in hero_ids:
            self._names.pop(hero_id, None)
