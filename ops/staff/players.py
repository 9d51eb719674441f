"""A player as a whole: their standing, the export of their data, and its erasure."""

from collections.abc import Collection
from tempfile import TemporaryFile
from typing import IO

import msgspec
from aiohttp import web

from events.base import Value
from events.streams import id_of
from events.times import to_iso
from gateway.accounts.views import LinkView, account_view
from gateway.http import Refused, unless_refused
from ops.staff import erasing
from ops.staff.calls import Call
from persistence.accounts import access, players, privacy
from persistence.apps import app_of
from persistence.db.database import Connection
from persistence.rooms import lobby
from persistence.storages import storages
from rules.refusal import refusal

NO_SUCH_PLAYER = refusal("NOT_FOUND", "There is no such player.")
EXPORT_RUNNING = refusal(
    "RATE_LIMITED", "Another export is being made. Please try again in a moment."
)


class BanView(Value, frozen=True):
    hero_id: str | None
    at: str
    until: str | None


class Standing(Value, frozen=True):
    id: str
    created_at: str
    login_kind: str | None
    external_id: str | None
    erased: bool
    online: bool
    room_id: str | None
    ban: BanView | None
    hero_ids: list[str]
    links: tuple[LinkView, ...] = ()
    recovery_codes: int = 0


async def standing(call: Call, player_id: str) -> Standing:
    online, now = call.world.presence.is_online(player_id), call.world.now_ms()
    found = await call.database.read(_standing, player_id, online, now)
    return unless_refused(found or NO_SUCH_PLAYER)


async def export(call: Call, player_id: str) -> web.Response:
    """JSON lines. They are spooled, so that a slow download holds no transaction open."""
    await standing(call, player_id)
    if call.shared.exporting.locked():  # Each takes one of the few threads that read for the game.
        raise Refused(EXPORT_RUNNING)
    async with call.shared.exporting:
        await call.world.writer.write([call.audit("export", player_id=player_id)])
        spool = await call.database.read(_spooled, player_id)
    name = "".join(letter for letter in player_id if letter.isascii() and letter.isalnum())
    headers = {"Content-Disposition": f'attachment; filename="player-{name}.jsonl"'}
    return web.Response(body=spool, content_type="application/jsonl", headers=headers)


async def erase(
    call: Call, player_id: str, ticket: str | None, keep: Collection[str] = ()
) -> Standing:
    """Safe to repeat. The names in `keep` stay in what staff wrote about others."""
    await standing(call, player_id)
    await erasing.erase(call, player_id, ticket, keep)
    return await standing(call, player_id)


def _standing(connection: Connection, player_id: str, online: bool, now: int) -> Standing | None:
    player, ways_in = players.player(connection, player_id), access.of(connection, player_id, now)
    if player is None or ways_in is None:
        return None
    ban, account = ways_in.ban, account_view(player_id, ways_in, now)
    until = to_iso(ban.until) if ban and ban.until else None
    app = app_of(connection)
    characters = (
        storages(app)[app.character.name].streams_of(connection, player_id) if app.character else []
    )
    return Standing(
        id=player_id,
        created_at=to_iso(player.created_at),
        login_kind=player.login_kind,
        external_id=player.login if player.login_kind == "custom" else None,
        erased=player.login_kind == "erased",
        online=online,
        room_id=lobby.room_of(connection, player_id),
        ban=BanView(ban.hero_id or None, to_iso(ban.at), until) if ban else None,
        hero_ids=[id_of(held.stream) for held in characters],
        links=tuple(account.links),
        recovery_codes=account.recovery_codes,
    )


def _spooled(connection: Connection, player_id: str) -> IO[bytes]:
    spool = TemporaryFile()  # noqa: SIM115 (the response closes it)
    spool.writelines(
        msgspec.json.encode(line) + b"\n" for line in privacy.export(connection, player_id)
    )
    spool.seek(0)
    return spool
