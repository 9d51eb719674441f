"""What a restore does to webhooks."""

from msgspec.structs import replace
from sqlalchemy import Connection, func, select, tuple_

from persistence.db.schema import archives, commits
from persistence.event_feed.cursors import Cursor
from persistence.streams.tail import Position
from persistence.webhooks import records


def pause_all(backup: Connection, store: Connection) -> None:
    """The copy may be for a test, and must not call the live game's receivers unasked."""
    start = Cursor.start(store)
    for webhook in records.listed(store):
        position = _by_id(backup, Cursor.parse(webhook.progress.cursor).position)
        progress = replace(webhook.progress, cursor=str(start.moved(position)))
        paused = replace(webhook, progress=progress, paused=webhook.paused or "restore")
        records.change(store, webhook, paused)


def _by_id(backup: Connection, position: Position) -> Position:
    """A restored log is ordered by id alone. There, this place is before all that was unread."""
    place = tuple_(*position)
    unread = (
        select(func.min(commits.c.id) - 1).where(tuple_(commits.c.txid, commits.c.id) > place),
        select(func.min(archives.c.first_id) - 1).where(
            tuple_(archives.c.last_txid, archives.c.last_id) > place
        ),
    )
    ids = (position.id, *map(backup.scalar, unread))
    return Position(0, min(id for id in ids if id is not None))
