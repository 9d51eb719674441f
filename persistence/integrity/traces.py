"""What other tables know of a stream, so that one which was deleted whole is still missed."""

from collections.abc import Collection, Iterator

from sqlalchemy import Column, Connection, bindparam, func, select, union

from events.streams import hero_stream, id_of, kind_of, room_stream
from persistence.db.database import Database
from persistence.db.schema import commits, heads, open_rooms, quarantine, roster, snapshots
from persistence.errors import Damaged

NAMES_PER_READ = 200

_LISTS = {
    "hero": select(roster.c.hero_id).where(roster.c.hero_id == bindparam("id")),
    "room": select(open_rooms.c.room_id).where(open_rooms.c.room_id == bindparam("id")),
}


def require_unborn(connection: Connection, stream: str) -> None:
    """For a stream with no commits and no head: raises `Damaged` if it once had some."""
    listed = _LISTS.get(kind_of(stream))
    if listed is not None and connection.scalar(listed, {"id": id_of(stream)}) is not None:
        raise lost(stream)


def heroes_among(connection: Connection, hero_ids: Collection[str]) -> set[str]:
    """The ids that have been used, whatever is left of their heroes."""
    streams = [hero_stream(hero_id) for hero_id in hero_ids]
    logged = union(*(select(t.c.stream).where(t.c.stream.in_(streams)) for t in (heads, commits)))
    listed = select(roster.c.hero_id).where(roster.c.hero_id.in_(hero_ids))
    return {*map(id_of, connection.scalars(logged)), *connection.scalars(listed)}


def lost(stream: str) -> Damaged:
    return Damaged(stream, 1, "the whole stream is lost")


def stream_count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(heads)).scalar_one()


def all_streams(database: Database) -> Iterator[list[str]]:
    """Every stream that any table names, once each, a page and a transaction at a time."""
    yield from _pages(database, heads.c.stream)
    headless: set[str] = set()
    for column, stream in (
        (commits.c.stream, commits.c.stream),
        (snapshots.c.stream, snapshots.c.stream),
        (quarantine.c.stream, quarantine.c.stream),
        (roster.c.hero_id, hero_stream("") + roster.c.hero_id),
        (open_rooms.c.room_id, room_stream("") + open_rooms.c.room_id),
    ):
        has_head = select(heads.c.stream).where(heads.c.stream == stream).exists()
        query = select(stream).select_from(column.table).group_by(column).having(~has_head)
        with database.reading() as connection:
            headless.update(map(str, connection.scalars(query)))
    names = sorted(headless)
    yield from (names[at : at + NAMES_PER_READ] for at in range(0, len(names), NAMES_PER_READ))


def _pages(database: Database, column: Column[str]) -> Iterator[list[str]]:
    query = select(column).order_by(column).limit(NAMES_PER_READ)
    page = query
    while True:
        with database.reading() as connection:
            names = list(connection.scalars(page))
        yield [str(name) for name in names]
        if len(names) < NAMES_PER_READ:
            return
        page = query.where(column > names[-1])
