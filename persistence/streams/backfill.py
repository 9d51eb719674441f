"""Makes keyframes and stays from the log, for streams that were written without them."""

from contextlib import suppress

from sqlalchemy import Connection, select

from persistence.apps import app_of
from persistence.archive import index
from persistence.db import engines
from persistence.db.changes import Change, apply
from persistence.db.database import Database
from persistence.db.schema import archives, heads, keyframes, quarantine, stays
from persistence.errors import Damaged, TooNew, Unreachable
from persistence.streams import caches, log
from persistence.streams.keyframes import SNAPSHOTS_PER_KEYFRAME, Keyframe, save
from persistence.streams.periods import NEVER
from persistence.streams.replay import fold
from persistence.streams.rows import Head


async def run(database: Database) -> None:
    """Runs while the game does, with one write for each stream. Unreadable ones are skipped."""
    for stream in await database.read(wanting):
        with suppress(Damaged, TooNew, Unreachable):
            head, changes = await database.read(_with_head, stream)
            if head and changes:
                await database.write(_save, stream, head, changes)


def wanting(connection: Connection) -> list[str]:
    """The streams that lack their first keyframe or an archive's, and rooms that have no stay."""
    engines.allow_long_calls(connection)
    is_sound = heads.c.stream.not_in(select(quarantine.c.stream))
    archived = select(archives.c.stream).where(archives.c.stream == heads.c.stream)
    at_its_end = select(keyframes).filter_by(
        stream=archives.c.stream, version=archives.c.last_version
    )
    streams: list[str] = []
    for kind, model in app_of(connection).models.items():
        first = model.snapshot_every * SNAPSHOTS_PER_KEYFRAME
        own = (keyframes.c.stream == heads.c.stream) & (keyframes.c.version <= first)
        lacks = (heads.c.version >= first) & ~select(keyframes).where(own).exists()
        lacks = (lacks & ~archived.exists()) | archived.where(~at_its_end.exists()).exists()
        if kind == "room":
            lacks |= ~select(stays).where(stays.c.stream == heads.c.stream).exists()
        query = select(heads.c.stream).where(heads.c.stream.startswith(f"{kind}-"), lacks)
        streams += connection.scalars(query.where(is_sound))
    return streams


def of(connection: Connection, stream: str) -> list[Change]:
    """The stream's cache rows, but not its snapshot: its actor may have a newer one."""
    model, state = app_of(connection).model_of(stream), None
    schedule, changes = caches.Schedule(model, stream, model.snapshot_every), []
    ends = {archive.last_version for archive in index.of_stream(connection, stream)}
    archived, period = max(ends, default=0), NEVER
    for _, row, commit in log.walk(connection, stream, Head()):
        period = period.including(commit.at)
        if (state := fold(model, state, commit)) is not None:
            wanted = (stays,) if commit.version <= archived else (stays, keyframes)
            due = schedule.changes(commit, state, row.head)
            changes += [change for change in due if change[0].table in wanted]
            if commit.version in ends:
                changes.append(save(model, stream, Keyframe(state, row.head, period)))
        schedule.advance(commit)
    return changes


def _with_head(connection: Connection, stream: str) -> tuple[Head | None, list[Change]]:
    return log.recorded_head(connection, stream), of(connection, stream)


def _save(connection: Connection, stream: str, head: Head, changes: list[Change]) -> None:
    # The actor adds rows only for later versions. But a repair or a failover since the read may
    # have taken away the commits that these rows describe.
    if log.head_at(connection, stream, head.version).hash == head.hash:
        apply(connection, changes)
