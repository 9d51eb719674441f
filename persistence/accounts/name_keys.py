"""Brings the search keys of stored names up to date.

Earlier releases made a key by other rules. Such keys are in a store that has not been migrated or
was restored from an old backup, and their nodes write more until a rolling deploy has ended.
"""

from sqlalchemy import Connection, bindparam, select, tuple_

from persistence.db import settings
from persistence.db.schema import personal
from rules.names import name_key

FORMAT = "name_keys:2"
"""Listed by each node that writes today's keys."""
ROWS_PER_STEP = 2000

Place = tuple[str, int, str]

_SETTING = "name_keys"
_PLACE = personal.c["stream", "version", "field"]
_REKEY = (
    personal.update()
    .where(*(column == bindparam(f"its_{column.name}") for column in _PLACE))
    .values(search_key=bindparam("key"))
)


def are_current(connection: Connection) -> bool:
    return settings.get(connection, _SETTING) == FORMAT


def note_current(connection: Connection) -> None:
    settings.put(connection, _SETTING, FORMAT)


def renew(connection: Connection, after: Place | None) -> Place | None:
    """One step, which writes only the keys that differ. Returns the next one's `after`, if any."""
    query = select(*_PLACE, personal.c.text, personal.c.search_key).order_by(*_PLACE)
    if after is not None:
        query = query.where(tuple_(*_PLACE) > after)
    rows = connection.execute(query.limit(ROWS_PER_STEP)).all()
    changes = [
        {"its_stream": row.stream, "its_version": row.version, "its_field": row.field, "key": key}
        for row in rows
        if row.search_key is not None and (key := name_key(row.text)) != row.search_key
    ]
    if changes:
        connection.execute(_REKEY, changes)
    return (rows[-1].stream, rows[-1].version, rows[-1].field) if rows else None
