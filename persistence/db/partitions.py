"""How many partitions a store has. It chooses when it is made, since all its nodes must agree."""

from sqlalchemy import Connection

from events.streams import MAX_PARTITIONS, PARTITIONS
from persistence.db import settings
from persistence.errors import StoreError

_SETTING = "partitions"


def count(connection: Connection) -> int:
    return int(settings.get(connection, _SETTING) or PARTITIONS)


def choose(connection: Connection, wanted: int, store: str, *, is_new: bool) -> None:
    """Call it in the transaction that makes or upgrades the store."""
    if not 1 <= wanted <= MAX_PARTITIONS:
        raise StoreError(f"a store can have 1 to {MAX_PARTITIONS:,} partitions, not {wanted:,}")
    if is_new:
        settings.put(connection, _SETTING, str(wanted))
    elif (found := count(connection)) != wanted:
        raise StoreError(
            f"{store} was made with {found:,} partitions, and cannot change to {wanted:,}; "
            "leave out --partitions, or choose a new --db"
        )
