"""When each stream's timer runs out, so that its actor need not stay in memory until then."""

from sqlalchemy import Connection, bindparam, select

from persistence.db.changes import Change, deletes, upserts
from persistence.db.schema import quarantine, timers

TIMERS_PER_READ = 1000

_set, _clear = upserts(timers), deletes(timers)
_DUE_AT = select(timers.c.due_at).where(timers.c.stream == bindparam("stream"))
_DUE = (
    select(timers.c.stream)
    .where(timers.c.due_at <= bindparam("by"), timers.c.stream.not_in(select(quarantine.c.stream)))
    .order_by(timers.c.due_at)
    .limit(TIMERS_PER_READ)
)


def change(stream: str, due_at: int | None) -> Change:
    return _clear(stream) if due_at is None else _set(stream, due_at)


def of(connection: Connection, stream: str) -> int | None:
    return connection.execute(_DUE_AT, {"stream": stream}).scalar_one_or_none()


def due(connection: Connection, by: int) -> list[str]:
    """The streams whose timers are due, earliest first. A quarantined one waits for its repair."""
    return list(connection.scalars(_DUE, {"by": by}))
