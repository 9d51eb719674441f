"""All that the store knows of a player: handing it over, and erasing what is personal."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, select

from events.streams import hero_stream
from events.times import to_iso
from persistence.accounts import audit_log
from persistence.accounts.players import heroes_of, player
from persistence.db.engines import CONNECT_TIMEOUT_S
from persistence.db.schema import personal, players, roster, staff_audit
from persistence.errors import Damaged
from persistence.game import history
from persistence.streams.models import HERO
from persistence.streams.replay import replay

ERASE = "erase"
"""The audit log's action. Its own ticket stays, as the proof that the request was met."""
SCRUB_WAIT_MS = 50


def export(connection: Connection, player_id: str) -> Iterator[Mapping[str, object]]:
    """Each line's one key says what it is. The names of staff are not the player's data."""
    if (known := player(connection, player_id)) is not None:
        login = {"loginKind": known.login_kind, "login": known.login}
        yield {"player": {"id": player_id, "createdAt": to_iso(known.created_at), **login}}
    for entry in reversed(audit_log.entries(connection, None, player_id=player_id)):
        deed = {"at": to_iso(entry.at), "action": entry.action, "heroId": entry.hero_id}
        yield {
            "staffAction": deed | entry.details | {"reason": entry.reason, "ticket": entry.ticket}
        }
    for hero_id in heroes_of(connection, player_id):
        stream, texts = hero_stream(hero_id), personal.c
        query = select(texts.stream, texts.version, texts.field, texts.text)
        query = query.where(texts.stream == stream).order_by(texts.version, texts.field)
        yield from ({"text": dict(row)} for row in connection.execute(query).mappings())
        try:
            if (hero := replay(connection, HERO, stream).state) is not None:
                yield {"hero": hero.character}
            yield from ({"record": record} for record in history.history(connection, hero_id))
        except Damaged as damage:
            yield {"damage": {"heroId": hero_id, "problem": str(damage)}}


def erase(connection: Connection, player_id: str) -> list[str]:
    """Returns the player's heroes. The log holds nothing personal, so it is not touched."""
    streams = select(hero_stream("") + roster.c.hero_id).where(roster.c.player_id == player_id)
    connection.execute(personal.delete().where(personal.c.stream.in_(streams)))
    connection.execute(
        players.update()
        .where(players.c.player_id == player_id)
        .values(login_kind="erased", login=None)
    )
    connection.execute(
        staff_audit.update()
        .where(staff_audit.c.player_id == player_id, staff_audit.c.action != ERASE)
        .values(reason=None, ticket=None)
    )
    return heroes_of(connection, player_id)


def scrub(connection: Connection) -> bool:
    """Empties SQLite's write-ahead log, where old pages still hold erased text.

    Play waits meanwhile, so this gives way to a reader, and then returns False.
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
