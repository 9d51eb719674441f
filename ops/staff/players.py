"""A player as a whole: their standing, the export of their data, and its erasure."""

import asyncio
from tempfile import TemporaryFile
from typing import IO

import msgspec
import structlog
from aiohttp import web

from events.base import Value
from events.streams import id_of, kind_of
from events.times import to_iso
from gateway.http import Refused, unless_refused
from gateway.login import ACCOUNT_ERASED
from ops.staff.calls import Call
from persistence.accounts import bans, players, privacy
from persistence.apps import app_of
from persistence.db.changes import apply
from persistence.db.database import Connection, Database
from persistence.rooms import lobby
from persistence.storages import storages
from persistence.streams import remarks
from persistence.streams.rows import Cause
from rules.refusal import refusal

SCRUB_TRIES = 40
SCRUB_PAUSE_S = 0.2

logger = structlog.get_logger()

NO_SUCH_PLAYER = refusal("NOT_FOUND", "There is no such player.")
EXPORT_RUNNING = refusal(
    "RATE_LIMITED", "Another export is being made. Please try again in a moment."
)


class BanView(Value, frozen=True):
    hero_id: str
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


async def erase(call: Call, player_id: str, ticket: str | None) -> Standing:
    """Safe to repeat."""
    await standing(call, player_id)

    def erase_on_record(connection: Connection) -> list[str]:
        apply(connection, [call.audit(privacy.ERASE, player_id=player_id, ticket=ticket)])
        remarks.erase_about(connection, player_id)
        return privacy.erase(connection, player_id)

    async def to_the_end() -> None:
        texts, features = call.services.texts, call.world.app.features
        texts.forget(await call.database.write(erase_on_record))
        call.world.presence.dismiss(player_id, ACCOUNT_ERASED)
        for held in await call.database.read(privacy.streams_of, player_id):
            # One that is quarantined refuses, and is erased all the same.
            if held.owns and (letter := features[kind_of(held.stream)].erasure) is not None:
                cause = Cause(call.staff.caller, f"erase {held.stream}")
                await call.node.directory.send(held.stream, letter, cause)
        # Again, for text that the player was sending, or that was being read.
        texts.forget(await call.database.write(privacy.erase, player_id))
        await _scrub(call.database)

    await asyncio.shield(to_the_end())
    return await standing(call, player_id)


async def _scrub(database: Database) -> None:
    for _ in range(SCRUB_TRIES):
        if await database.write(privacy.scrub):
            return
        await asyncio.sleep(SCRUB_PAUSE_S)
    logger.warning("a long read keeps erased text in the -wal file; erase again when it has ended")


def _standing(connection: Connection, player_id: str, online: bool, now: int) -> Standing | None:
    player = players.player(connection, player_id)
    if player is None:
        return None
    ban = bans.in_force(connection, player_id, now)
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
        ban=BanView(ban.hero_id, to_iso(ban.at), until) if ban else None,
        hero_ids=[id_of(held.stream) for held in characters],
    )


def _spooled(connection: Connection, player_id: str) -> IO[bytes]:
    spool = TemporaryFile()  # noqa: SIM115 (the response closes it)
    spool.writelines(
        msgspec.json.encode(line) + b"\n" for line in privacy.export(connection, player_id)
    )
    spool.seek(0)
    return spool
