"""Who the players are, and how they log in."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, select

from events.account import LoginKind as LoginKind
from persistence.db.changes import inserts
from persistence.db.schema import is_present, links, players

register = inserts(players, "player_id", "created_at", "login_kind", "login")

_PLAYER = select(players).where(players.c.player_id == bindparam("player_id"))


class Player(NamedTuple):
    player_id: str
    created_at: int
    login_kind: LoginKind | Literal["erased"] | None
    """None for a player whom an import created without an account."""
    login: str | None


def player(connection: Connection, player_id: str) -> Player | None:
    found = connection.execute(_PLAYER, {"player_id": player_id}).first()
    return Player(*found) if found else None


def among(connection: Connection, ids: Collection[str]) -> set[str]:
    """The ids that are players'."""
    return set(connection.scalars(select(players.c.player_id).where(players.c.player_id.in_(ids))))


def with_login(connection: Connection, kind: LoginKind, login: str) -> str | None:
    """The player who began with this login. `access.holder_of` also knows the later links."""
    return with_logins(connection, kind, [login]).get(login)


def with_logins(connection: Connection, kind: LoginKind, logins: Collection[str]) -> dict[str, str]:
    """The players who have these logins. An unknown login is left out."""
    query = select(players.c.login, players.c.player_id).where(
        players.c.login_kind == kind, players.c.login.in_(logins)
    )
    return dict(connection.execute(query).all())


def can_log_in(connection: Connection, player_id: str) -> bool:
    login = connection.scalar(select(players.c.login).where(players.c.player_id == player_id))
    linked = select(links.c.link_id).filter_by(player_id=player_id).limit(1)
    return login is not None or (is_present(connection, links) and bool(connection.scalar(linked)))
