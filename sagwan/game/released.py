"""What the first release offered for its one game, and the engine now works out for each app.

Only `migrations/moved.py` points here.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

from actors.directory import kinds_of
from gateway.game.names import HeroNames
from gateway.game.views import unnamed_view
from gateway.protocol import protocol_of
from gateway.texts import Texts
from gateway.views import RoomView, view_of_room
from persistence import query
from persistence.db.database import Database
from rules.features.app import union
from sagwan import Commit, Room, Send
from sagwan.game import app

BUILT_IN = files("rules") / "tables"
KINDS = kinds_of(app)
OWNER_COLUMNS = {"hero": "hero_id", "room": "room_id", "boss": "match_id"}

protocol = protocol_of(app)
Inbound = union(protocol.inbound)
free_seats = property(app.rooms.free_seats)
names = property(lambda services: NameCache(services.world.database, services.texts))
letter = property(lambda posted: app.decode_letter(posted.text))
today = property(lambda hero: hero.days[max(hero.days)] if hero.days else None)


class NameCache(HeroNames):
    def __init__(self, database: Database, texts: Texts | None = None) -> None:
        self._texts = texts or Texts(database)

    @property
    def on_erased(self) -> Callable[[list[str]], None]:
        return self._texts.on_erased

    @on_erased.setter
    def on_erased(self, tell: Callable[[list[str]], None]) -> None:
        self._texts.on_erased = tell

    async def room_view(self, room: Room) -> RoomView:
        return await self._texts.reveal(view_of_room(room, unnamed_view))

    def forget(self, hero_ids: Iterable[str]) -> None:
        self._texts.forget(list(hero_ids))

    def drop(self, hero_ids: Iterable[str] = ()) -> None:
        self._texts.drop(hero_ids)

    clear = drop  # `membership.attach` takes this for a `Texts`.


async def pump(self: object) -> None:
    """A bus now sends by itself, so the task that its owner starts has only to last."""
    await asyncio.Future()


def room_letters(room: Room, commit: Commit) -> Iterator[Send]:
    return app.react(room, commit, None)


@contextmanager
def rows_of(url: Any, sql: str, limits: query.Limits) -> Iterator[tuple[list[str], Iterator[Any]]]:
    answer = query.run(url, sql, limits, app)
    yield answer.columns, iter(answer.rows)
