"""What the first release offered for its one game, and the engine now works out for each app.

Only `migrations/moved.py` points here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

from actors.directory import kinds_of
from gateway.game.names import HeroNames
from gateway.protocol import protocol_of
from persistence import query
from rules.features.app import union
from sagwan import Commit, Room, Send
from sagwan.game import app

BUILT_IN = files("rules") / "tables"
KINDS = kinds_of(app)
OWNER_COLUMNS = {"hero": "hero_id", "room": "room_id", "boss": "match_id"}

protocol = protocol_of(app)
Inbound = union(protocol.inbound)
free_seats = property(app.rooms.free_seats)
names = property(HeroNames)


def room_letters(room: Room, commit: Commit) -> Iterator[Send]:
    return app.react(room, commit, None)


@contextmanager
def rows_of(url: Any, sql: str, limits: query.Limits) -> Iterator[tuple[list[str], Iterator[Any]]]:
    answer = query.run(url, sql, limits, app)
    yield answer.columns, iter(answer.rows)
