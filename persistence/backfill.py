"""Makes keyframes and stays from the log, for streams that were written without them."""

from sqlalchemy import Connection, select

from persistence import caches, log
from persistence.changes import Change
from persistence.keyframes import SNAPSHOTS_PER_KEYFRAME
from persistence.models import MODELS, model_of
from persistence.replay import fold
from persistence.rows import Head
from persistence.schema import heads, keyframes, snapshots, stays


def wanting(connection: Connection) -> list[str]:
    """The streams that lack their first keyframe, and the rooms that have no stay."""
    streams: list[str] = []
    for kind, model in MODELS.items():
        first = model.snapshot_every * SNAPSHOTS_PER_KEYFRAME
        own = (keyframes.c.stream == heads.c.stream) & (keyframes.c.version <= first)
        lacks = (heads.c.version >= first) & ~select(keyframes).where(own).exists()
        if kind == "room":
            lacks |= ~select(stays).where(stays.c.stream == heads.c.stream).exists()
        query = select(heads.c.stream).where(heads.c.stream.startswith(f"{kind}-"), lacks)
        streams += connection.scalars(query)
    return streams


def of(connection: Connection, stream: str) -> list[Change]:
    """It leaves the snapshot to the stream's actor, which may have a newer one."""
    model, state = model_of(stream), None
    schedule, changes = caches.Schedule(model, stream, model.snapshot_every), []
    for _, row, commit in log.walk(connection, stream, Head()):
        if (state := fold(model, state, commit)) is not None:
            due = schedule.changes(commit, state, row.head)
            changes += [change for change in due if change[0].table is not snapshots]
        schedule.advance(commit)
    return changes
