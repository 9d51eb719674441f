"""All that the store knows of a player: handing it over, and erasing what is personal."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from events.scores import scores_stream
from events.streams import id_of
from events.times import to_iso
from persistence.accounts import access, audit_log
from persistence.accounts.players import player
from persistence.apps import app_of
from persistence.archive import commands
from persistence.db.schema import personal, staff_audit
from persistence.db.timeouts import CONNECT_TIMEOUT_S
from persistence.errors import Damaged
from persistence.storages import storages
from persistence.streams.roles import Held

ERASE = "erase"
"""The audit log's name for an erasure. Such an entry keeps its ticket, as proof of the erasure."""
SCRUB_WAIT_MS = 50


def export(connection: Connection, player_id: str) -> Iterator[Mapping[str, object]]:
    """A player's data, as lines whose one key says what each holds. Staff names are left out."""
    if (known := player(connection, player_id)) is not None:
        login = {"loginKind": known.login_kind, "login": known.login}
        yield {"player": {"id": player_id, "createdAt": to_iso(known.created_at), **login}}
    if (ways_in := access.of(connection, player_id, 0)) is not None:
        for id, link in ways_in.links.items():
            identity = {"kind": link.identity.kind, "login": link.identity.login}
            yield {"link": {"id": id, **identity, "linkedAt": to_iso(link.linked_at)}}
    for entry in reversed(audit_log.entries(connection, None, player_id=player_id)):
        deed = {"at": to_iso(entry.at), "action": entry.action, "heroId": entry.hero_id}
        yield {
            "staffAction": deed | entry.details | {"reason": entry.reason, "ticket": entry.ticket}
        }
    for storage in storages(app_of(connection)).values():
        for held in storage.streams_of(connection, player_id):
            query = select(*personal.c["stream", "version", "field", "text"]).where(
                _is_theirs(connection, held)
            )
            query = query.order_by(personal.c.version, personal.c.field)
            yield from ({"text": dict(row)} for row in connection.execute(query).mappings())
            try:
                yield from storage.export(connection, held)
            except Damaged as damage:
                yield {"damage": {"stream": held.stream, "problem": str(damage)}}


def streams_of(connection: Connection, player_id: str) -> list[Held]:
    """The streams of every kind that the player has been involved in."""
    kinds = storages(app_of(connection)).values()
    return [held for storage in kinds for held in storage.streams_of(connection, player_id)]


def has_progress(connection: Connection, player_id: str) -> bool:
    """Whether the player has a character or, in an app without those, a stream of any feature."""
    app = app_of(connection)
    if app.character is None:
        held = streams_of(connection, player_id)
    else:
        held = storages(app)[app.character.name].streams_of(connection, player_id)
    scores = scores_stream(player_id)  # Nobody follows it.
    return any(one.owns and (one.follows or one.stream == scores) for one in held)


def erase(connection: Connection, player_id: str) -> list[str]:
    """Erases a player's personal data, and returns the ids of the streams that may have held any.

    The log holds nothing personal, so it is not changed.
    """
    ids = [
        id_of(held.stream)
        for held in streams_of(connection, player_id)
        if connection.execute(personal.delete().where(_is_theirs(connection, held))).rowcount
        or held.owns
    ]
    access.erase(connection, player_id)
    connection.execute(
        staff_audit.update()
        .where(staff_audit.c.player_id == player_id, staff_audit.c.action != ERASE)
        .values(reason=None, ticket=None)
    )
    return ids


def _is_theirs(connection: Connection, held: Held) -> ColumnElement[bool]:
    """Text that they wrote or, in a stream that they own, that no other player wrote."""
    author = commands.author_of_text(connection)
    whose = author == f"player:{held.player_id}"
    if held.owns:
        whose |= ~author.startswith("player:")
    return (personal.c.stream == held.stream) & whose


def scrub(connection: Connection) -> bool:
    """Empties SQLite's write-ahead log, where old pages still hold erased text.

    Game writes wait meanwhile, so if a reader blocks this, it gives up and returns False.
    """
    if connection.dialect.name != "sqlite":
        return True
    sqlite: Any = connection.connection.driver_connection
    sqlite.commit()  # A checkpoint cannot run in a transaction.
    try:
        sqlite.execute(f"PRAGMA busy_timeout = {SCRUB_WAIT_MS}")
        is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {CONNECT_TIMEOUT_S * 1000}")
    return not is_busy
