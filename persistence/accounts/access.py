"""A player's links, recovery codes, revoked tokens and ban. They change with the account's commits.

A first login is in `players`, where every release looks for it. Whoever can race with a link also
writes it to `links`, so that one key keeps an identity to one player.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, Text, bindparam, literal, select, union

from persistence.accounts import bans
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

_me = bindparam("player_id", type_=Text)
_PLAYER = select(players).where(players.c.player_id == _me)
_LINKS = select(links).where(links.c.player_id == _me).order_by(*links.c["linked_at", "link_id"])
_CODES = select(recovery_codes).where(recovery_codes.c.player_id == _me)
_CODES = _CODES.order_by(*recovery_codes.c["made_at", "code_hash"])
_REVOCATIONS = select(revocations).where(revocations.c.player_id == _me)
_HOLDER = union(
    select(links.c.player_id, links.c.link_id).filter_by(
        kind=bindparam("kind"), login=bindparam("login")
    ),
    select(players.c.player_id, literal(FIRST_LINK)).filter_by(
        login_kind=bindparam("kind"), login=bindparam("login")
    ),
)


class Holder(NamedTuple):
    player_id: str
    link: str


def first_link(player_id: str, at: int, identity: Identity) -> Change:
    """Goes with `players.register`."""
    return _add_link(identity.kind, identity.login, player_id, FIRST_LINK, at)


def holder_of(connection: Connection, identity: Identity) -> Holder | None:
    found = connection.execute(_HOLDER, {"kind": identity.kind, "login": identity.login}).first()
    return Holder._make(found) if found else None


def owner_of_code(connection: Connection, code_hash: str) -> str | None:
    query = select(recovery_codes.c.player_id).filter_by(code_hash=code_hash)
    return connection.execute(query).scalar_one_or_none()


def of(connection: Connection, player_id: str, now: int) -> Access | None:
    """None if there is no such player."""
    me = {"player_id": player_id}
    if (player := connection.execute(_PLAYER, me).first()) is None:
        return None
    linked, codes, revoked = dict[str, Link](), dict[str, Code](), Revocations()
    if player.login is not None:
        linked[FIRST_LINK] = Link(Identity(player.login_kind, player.login), player.created_at)
    if is_present(connection, links):
        for row in connection.execute(_LINKS, me):
            linked[row.link_id] = Link(Identity(row.kind, row.login), row.linked_at)
        for row in connection.execute(_CODES, me):
            codes[row.code_hash] = Code(row.made_at, row.link_id, bool(row.used), row.expires_at)
        for row in connection.execute(_REVOCATIONS, me):
            tokens = msgspec.json.decode(row.tokens, type=tuple[tuple[str, int], ...])
            revoked = Revocations(row.generation, row.logged_out_below, tokens)
    ban = bans.in_force(connection, player_id, now)
    in_force = Ban(ban.at, ban.until, ban.hero_id) if ban else None
    return Access(linked, codes, revoked, in_force, erased=player.login_kind == "erased")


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
