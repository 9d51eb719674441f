"""Carries out a repair in the caller's transaction. Only this code bypasses the log's triggers."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from sqlalchemy import Connection, delete, text
from sqlalchemy.exc import IntegrityError

from events.base import Commit
from events.recovery import Recovered
from events.streams import kind_of
from persistence.apps import app_of
from persistence.db.changes import Change, apply, deletes, inserts
from persistence.db.schema import commits, heads, set_aside
from persistence.errors import Conflict
from persistence.repair.chain import Stored
from persistence.repair.plan import Plan
from persistence.storages import storages
from persistence.streams import caches, log
from persistence.streams.rows import Cause, Head, Row, seal

_put_back = inserts(commits, "txid", "id", *Row._fields)
_take_out = deletes(commits, "txid", "id")
_keep_aside = inserts(set_aside, "stream", "at", "fields")


def carry_out(connection: Connection, plan: Plan, at: int, content: str) -> None:
    """Raises `Conflict` if the store has a different commit where the backup's would go."""
    head = plan.last.head if plan.last else Head()
    # An actor that is in memory may have written on meanwhile, and moved the head with it.
    unmoved = log.recorded_head(connection, plan.stream) == plan.recorded
    try:
        with _triggers_off(connection):
            apply(connection, [_take_out(*stored.position) for stored in plan.set_aside])
        apply(connection, [_put_back(*position, *row) for position, row in plan.put_back])
        apply(connection, [_aside(plan.stream, at, stored) for stored in plan.set_aside])
        if kind_of(plan.stream) not in app_of(connection).models:  # The stream's name is damaged.
            connection.execute(delete(heads).filter_by(stream=plan.stream))
        elif plan.loss is not None:
            if not unmoved:
                raise Conflict("the stream has changed meanwhile")
            _recover(connection, plan, plan.loss, at, content)
        elif unmoved:
            apply(connection, [log.move_head(plan.stream, head)])
    except IntegrityError as error:
        raise Conflict("its commits clash with others that were written since") from error


def _aside(stream: str, at: int, stored: Stored) -> Change:
    """As JSON, because a damaged row may fit no column's type."""
    fields = stored.position._asdict() | stored.row._asdict()
    return _keep_aside(stream, at, msgspec.json.encode(fields).decode())


def _recover(connection: Connection, plan: Plan, loss: Recovered, at: int, content: str) -> None:
    head, t = (plan.last.head, plan.last.t) if plan.last else (Head(), None)
    commit = Commit(plan.stream, loss.lost_to + 1, at, t, (loss, *plan.salvaged))
    app = app_of(connection)
    rows = [seal(commit, head, content, None, app)]
    for kept in plan.kept_commands:  # Empty commits, which hold their ids in the unique index.
        cause = Cause(str(kept.caller), str(kept.command_id), kept.digest)
        empty = Commit(plan.stream, rows[-1].version + 1, at, None, ())
        rows.append(seal(empty, rows[-1].head, content, cause, app))
    changes = [log.append(row)[0] for row in rows]
    changes += [log.move_head(plan.stream, rows[-1].head), *caches.discard(plan.stream)]
    changes += storages(app)[kind_of(plan.stream)].after_loss(connection, commit)
    apply(connection, changes)


@contextmanager
def _triggers_off(connection: Connection) -> Iterator[None]:
    """Schema changes are part of the transaction, so nobody else ever sees the log unguarded."""
    if connection.dialect.name == "postgresql":
        # Needs only ownership.
        connection.execute(text("ALTER TABLE commits DISABLE TRIGGER USER"))
        yield
        connection.execute(text("ALTER TABLE commits ENABLE TRIGGER USER"))
        return
    listing = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'commits'"
    triggers = connection.execute(text(listing)).all()
    for name, _ in triggers:
        connection.exec_driver_sql(f'DROP TRIGGER "{name}"')
    yield
    for _, definition in triggers:
        connection.exec_driver_sql(definition)
