"""Finds heroes by whatever a player can tell support."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from sqlalchemy import Connection, func, select

from events.base import Value
from events.character import Character
from events.hero import hero_stream
from events.streams import id_of
from persistence.accounts import finding, players
from persistence.accounts.personal import search_key
from persistence.errors import Damaged, TooNew
from persistence.game import roster
from persistence.game.models import HERO
from persistence.integrity.health import check
from persistence.projector import ledger
from persistence.projector.catalog import table_of
from persistence.streams.replay import replay
from rules.names import squeezed

MAX_FOUND = 50

By = Literal["hero", "player", "room", "name", "match"]


class Found(Value, frozen=True):
    hero_id: str
    player_id: str | None
    name: str | None
    by: By
    character: Character | None
    """None if the hero's stream is damaged."""
    changed_at: int | None
    former_name: str | None = None
    """The name that fitted, if the present one does not."""
    deleted: bool = False
    damaged: bool = False


def search(connection: Connection, text: str) -> list[Found]:
    return page_of(connection, text)[0]


def page_of(connection: Connection, text: str, after: int = 0) -> tuple[list[Found], int | None]:
    """The page that follows so many heroes, and the `after` of the next, if there is one.

    The surest first: ids, then a room's code, then whole names, beginnings, and other parts.
    Heroes that only a former name fits come last on their page.
    """
    end = after + MAX_FOUND
    hits: dict[str, By] = {}
    for by, hero_ids in _candidates(connection, text.strip(), end + 1):
        hits |= {hero_id: by for hero_id in hero_ids if hero_id not in hits}
    found = described(connection, dict(list(hits.items())[after:end]), text)
    more = end if len(hits) > end else None
    return sorted(found, key=lambda each: each.former_name is not None), more


def described(connection: Connection, hits: dict[str, By], text: str = "") -> list[Found]:
    all_names, key, found = roster.all_names_of(connection, hits), squeezed(text), []
    faulty = {one.stream for one in check(connection, list(map(hero_stream, hits))).damage}
    for hero_id, by in hits.items():
        character = changed_at = None
        with suppress(Damaged, TooNew):
            now = replay(connection, HERO, hero_stream(hero_id))
            character, changed_at = now.state.character if now.state else None, now.head.at
        player_id = roster.owner_of(connection, hero_id)
        names = list(reversed(all_names.get(hero_id, {}).values()))
        name = names[0] if names else None
        fitted = next((one for one in names if by == "name" and key in squeezed(one)), name)
        former, deleted = None if fitted == name else fitted, roster.is_deleted(connection, hero_id)
        damaged = not character or hero_stream(hero_id) in faulty
        facts = (character, changed_at, former, deleted, damaged)
        found.append(Found(hero_id, player_id, name, by, *facts))
    return found


def _candidates(connection: Connection, text: str, limit: int) -> Iterator[tuple[By, list[str]]]:
    key = search_key(text)
    if not key:
        return
    yield "hero", [each for each in (text, key) if roster.owner_of(connection, each)]
    for player_id in (text, key, players.with_login(connection, "custom", text)):
        yield "player", roster.heroes_of(connection, player_id) if player_id else []
    if match := finding.match_called(connection, text):
        yield "match", [seat.hero for seat in match.seats if seat.character]
    yield "room", _seated_in(connection, key, limit)
    named = finding.streams_by_name(connection, hero_stream(""), text, limit)
    yield "name", [id_of(stream) for stream in named]


def _seated_in(connection: Connection, key: str, limit: int) -> list[str]:
    """A code is used again once its room has closed, so the latest rooms come first."""
    if not ledger.is_begun(connection):  # A backup has no projections.
        return []
    rooms, moments = table_of(connection, "rooms").c, table_of(connection, "hero_moments").c
    wanted = select(rooms.room_id).where((rooms.code == key.upper()) | (rooms.room_id == key))
    query = select(moments.hero_id).where(moments.room_id.in_(wanted)).group_by(moments.hero_id)
    query = query.order_by(func.max(moments.at_ms).desc(), moments.hero_id)
    return list(connection.scalars(query.limit(limit)))
