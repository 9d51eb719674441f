"""Carries out a plan, in the caller's transaction. Nothing else ever passes the log's triggers."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from sqlalchemy import Connection, delete, text
from sqlalchemy.exc import IntegrityError

from events.base import Commit
from events.letters import RefreshCharacter
from events.recovery import Recovered
from events.room import PlayerLeft, RoomClosed
from events.streams import id_of, kind_of, room_stream
from persistence.db.changes import Change, apply, deletes, inserts, upserts
from persistence.db.schema import commits, heads, personal, roster, set_aside
from persistence.errors import Conflict
from persistence.mail import outbox
from persistence.repair.chain import Stored
from persistence.repair.plan import Plan
from persistence.rooms import lobby
from persistence.streams import caches, log
from persistence.streams.models import HERO, MODELS
from persistence.streams.rows import Cause, Head, Row, seal
from rules import match as matches
from rules.room.state import Room

_put_back = inserts(commits, "txid", "id", *Row._fields)
_take_out = deletes(commits, "txid", "id")
_enrol = upserts(roster)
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
        if kind_of(plan.stream) not in MODELS:  # A damaged name: there is no stream to go on.
            connection.execute(delete(heads).filter_by(stream=plan.stream))
        elif plan.loss is not None:
            if not unmoved:
                raise Conflict("the stream has changed meanwhile")
            _recover(connection, plan, plan.loss, at, content)
        elif unmoved:
            apply(connection, [log.move_head(plan.stream, head)])
    except IntegrityError as error:
        raise Conflict("its commits clash with others that were written since") from error


def closing(room: Room, head: Head, at: int, content: str) -> list[Change]:
    """Quarantine freed the room's seats and told its heroes, so a mended room can only end."""
    match = room.running_match
    events = (
        *(PlayerLeft(seat.player_id, seat.character.id, "repair") for seat in room.seats),
        *(matches.abandon(match, room.t) if match else ()),
        RoomClosed(),
    )
    t = room.t if match else None
    commit = Commit(room_stream(room.id), head.version + 1, at, t, events)
    row = seal(commit, head, match.content_version if match else content, None)
    return [*log.append(row), *lobby.close(room.id)]


def enrol_again(connection: Connection, stream: str) -> None:
    """The roster's row, from the hero's first commit."""
    first = next(log.walk(connection, stream, Head(), 1)).commit
    apply(connection, [_enrol(id_of(stream), HERO.fold(None, first).player_id, first.at)])


def _aside(stream: str, at: int, stored: Stored) -> Change:
    """As JSON, because a damaged row may fit no column's type."""
    fields = stored.position._asdict() | stored.row._asdict()
    return _keep_aside(stream, at, msgspec.json.encode(fields).decode())


def _recover(connection: Connection, plan: Plan, loss: Recovered, at: int, content: str) -> None:
    head, t = (plan.last.head, plan.last.t) if plan.last else (Head(), None)
    commit = Commit(plan.stream, loss.lost_to + 1, at, t, (loss,))
    rows = [seal(commit, head, content, None)]
    for kept in plan.kept_commands:  # Empty commits, which hold their ids in the unique index.
        cause = Cause(str(kept.caller), str(kept.command_id), kept.digest)
        empty = Commit(plan.stream, rows[-1].version + 1, at, None, ())
        rows.append(seal(empty, rows[-1].head, content, cause))
    changes = [log.append(row)[0] for row in rows]
    changes += [log.move_head(plan.stream, rows[-1].head), *caches.discard(plan.stream)]
    if loss.character is not None:
        news = RefreshCharacter(msgspec.structs.replace(loss.character, version=commit.version))
        changes += (outbox.post(commit, 0, room_stream(room), news) for room in loss.rooms)
    elif kind_of(plan.stream) == "hero":  # Erasure goes by the roster, so the name goes with it.
        connection.execute(delete(roster).filter_by(hero_id=id_of(plan.stream)))
        connection.execute(delete(personal).filter_by(stream=plan.stream))
    apply(connection, changes)


@contextmanager
def _triggers_off(connection: Connection) -> Iterator[None]:
    """Schema changes are part of the transaction, so nobody else ever sees the log unguarded."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("ALTER TABLE commits DISABLE TRIGGER USER"))  # An owner may.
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
