"""A player's links, recovery codes, revoked tokens and ban. They change with the account's commits.

A first login is in `players`, where every release looks for it. Whoever can race with a link also
writes it to `links`, so that one key keeps an identity to one player.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, select

from events.account import LoginKind
from persistence.accounts import bans
from persistence.db import driver
from persistence.db.changes import Change, Statement, Verb, deletes, inserts, upserts
from persistence.db.schema import is_present, links, players, recovery_codes, revocations
from rules.account.access import FIRST_LINK, Access, Ban, Code, Identity, Link, Revocations

_add_link, _remove_link = inserts(links), deletes(links, "player_id", "link_id")
_remove_first_login = Statement(
    Verb.DELETE,
    players,
    ("player_id",),
    "UPDATE players SET login = NULL WHERE player_id IN ({rows})",
)
_put_code, _drop_code = upserts(recovery_codes), deletes(recovery_codes)
_put_revocations = upserts(revocations)
_decode_tokens = msgspec.json.Decoder(tuple[tuple[str, int], ...]).decode

_PLAYER = select(players).where(players.c.player_id == bindparam("player_id"))

# Every login and connection runs these. In the first, each link comes with each code.
_ACCESS = """
SELECT p.login_kind, p.login, p.created_at, r.generation, r.logged_out_below, r.tokens,
    b.at, b.until, b.hero_id, l.link_id, l.kind, l.login, l.linked_at,
    c.code_hash, c.made_at, c.link_id, c.used, c.expires_at
FROM players p
LEFT JOIN revocations r ON r.player_id = p.player_id
LEFT JOIN bans b ON b.player_id = p.player_id AND (b.until IS NULL OR b.until > ?)
LEFT JOIN links l ON l.player_id = p.player_id
LEFT JOIN recovery_codes c ON c.player_id = p.player_id
WHERE p.player_id = ?
ORDER BY l.linked_at, l.link_id, c.made_at, c.code_hash
"""
_HOLDER = f"""
SELECT player_id, link_id FROM links WHERE kind = ? AND login = ?
UNION SELECT player_id, '{FIRST_LINK}' FROM players WHERE login_kind = ? AND login = ?
"""


class Holder(NamedTuple):
    player_id: str
    link: str


def first_link(player_id: str, at: int, identity: Identity) -> Change:
    """Goes with `players.register`."""
    return _add_link(identity.kind, identity.login, player_id, FIRST_LINK, at)


def holder_of(connection: Connection, identity: Identity) -> Holder | None:
    found = driver.execute(connection, _HOLDER, (identity.kind, identity.login) * 2)
    return Holder._make(found[0]) if found else None


def owner_of_code(connection: Connection, code_hash: str) -> str | None:
    query = select(recovery_codes.c.player_id).filter_by(code_hash=code_hash)
    return connection.execute(query).scalar_one_or_none()


def of(connection: Connection, player_id: str, now: int) -> Access | None:
    """None if there is no such player."""
    if not is_present(connection, links):
        return _of_first_release(connection, player_id, now)
    if not (rows := driver.execute(connection, _ACCESS, (now, player_id))):
        return None
    kind, login, created_at, generation, logged_out_below, tokens, *ban = rows[0][:9]
    linked, codes, revoked = _first_link(kind, login, created_at), {}, Revocations()
    for link_id, link_kind, link_login, linked_at in (row[9:13] for row in rows):
        if link_id is not None:
            linked[link_id] = Link(Identity(link_kind, link_login), linked_at)
    for code_hash, made_at, link_id, used, expires_at in (row[13:] for row in rows):
        if code_hash is not None:
            codes[code_hash] = Code(made_at, link_id, bool(used), expires_at)
    if generation is not None:
        revoked = Revocations(generation, logged_out_below, _decode_tokens(tokens))
    in_force = None if ban[0] is None else Ban(*ban)
    return Access(linked, codes, revoked, in_force, erased=kind == "erased")


def _of_first_release(connection: Connection, player_id: str, now: int) -> Access | None:
    """For a tool that reads a store which has not been migrated."""
    if (player := connection.execute(_PLAYER, {"player_id": player_id}).first()) is None:
        return None
    linked = _first_link(player.login_kind, player.login, player.created_at)
    ban = bans.in_force(connection, player_id, now)
    in_force = Ban(ban.at, ban.until, ban.hero_id) if ban else None
    return Access(linked, {}, Revocations(), in_force, erased=player.login_kind == "erased")


def _first_link(kind: LoginKind, login: str | None, created_at: int) -> dict[str, Link]:
    return {} if login is None else {FIRST_LINK: Link(Identity(kind, login), created_at)}


def is_erased(connection: Connection, player_id: str) -> bool:
    player = connection.execute(_PLAYER, {"player_id": player_id}).first()
    return player is not None and player.login_kind == "erased"


def is_barred(connection: Connection, player_id: str, now: int) -> bool:
    """Whether the player is banned or erased."""
    return is_erased(connection, player_id) or bans.in_force(connection, player_id, now) is not None


def changes(player_id: str, before: Access, after: Access) -> Iterator[Change]:
    for id in sorted(before.links.keys() - after.links.keys()):
        yield _remove_link(player_id, id)
        if id == FIRST_LINK:
            yield _remove_first_login(player_id)
    for id, link in after.links.items():
        if id not in before.links:
            yield _add_link(link.identity.kind, link.identity.login, player_id, id, link.linked_at)
    yield from map(_drop_code, sorted(before.codes.keys() - after.codes.keys()))
    for key, code in after.codes.items():
        if code != before.codes.get(key):
            yield _put_code(key, player_id, code.made_at, code.link, +code.used, code.expires_at)
    if (revoked := after.revocations) != before.revocations:
        tokens = msgspec.json.encode(revoked.tokens).decode()
        yield _put_revocations(player_id, revoked.generation, revoked.logged_out_below, tokens)
    if (ban := after.ban) != before.ban:
        yield (
            bans.impose(player_id, ban.hero_id, ban.at, ban.until) if ban else bans.lift(player_id)
        )


def erase(connection: Connection, player_id: str) -> None:
    erased = players.update().filter_by(player_id=player_id)
    connection.execute(erased.values(login_kind="erased", login=None))
    for table in (links, recovery_codes, revocations):
        connection.execute(table.delete().filter_by(player_id=player_id))
