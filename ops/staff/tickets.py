"""Warns of a correction under a ticket that has had one, which may be the same one again."""

from functools import partial

from events.streams import id_of, kind_of
from ops.staff.calls import Call
from ops.staff.correcting import Effect
from persistence.accounts import audit_log
from persistence.db.database import Connection
from persistence.storages import owner_of_character
from persistence.streams import log
from persistence.streams.rows import Cause

MOST = 5
"""Of earlier corrections to the same player, and again of those to others."""

_NOTE = "note"


class WarnedEffect(Effect, frozen=True, omit_defaults=True):
    warnings: tuple[str, ...] = ()


async def warnings(
    call: Call, stream: str | None, kind: str, ticket: str | None, done_as: str | None = None
) -> tuple[str, ...]:
    """A sentence for each correction under this ticket that had the same player or the same kind.

    For one that has been made, `done_as` is its id, and only those before it count.
    """
    if not (ticket and ticket.strip()) or kind == _NOTE:
        return ()
    return await call.database.read(_warnings, call, stream, kind, ticket, done_as)


def _warnings(
    connection: Connection, call: Call, stream: str | None, kind: str, ticket: str, id: str | None
) -> tuple[str, ...]:
    before = _entry_of(connection, call, ticket, id) if id else None
    player_id = stream and _player_of(connection, call, stream)
    earlier = partial(audit_log.entries, connection, ticket=ticket, before=before)
    found = earlier(None, player_id=player_id) if player_id else []
    found = [entry for entry in found if entry.action != _NOTE][:MOST]
    found += earlier(MOST, action=kind)
    return tuple(_sentence(call, one, kind) for one in {one.id: one for one in found}.values())


def _entry_of(connection: Connection, call: Call, ticket: str, id: str) -> int | None:
    """The audit entry of a command is the caller's last up to its commit, also for a resend."""
    if (receipt := log.find_command(connection, Cause(call.staff.caller, id))) is None:
        return None
    at = log.head_at(connection, receipt.stream, receipt.version).at
    own = audit_log.entries(connection, 1, staff=call.staff.name, ticket=ticket, until=at)
    return own[0].id if own else None


def _player_of(connection: Connection, call: Call, stream: str) -> str | None:
    app = call.world.app
    if app.character_in(stream):
        return owner_of_character(connection, id_of(stream))
    return id_of(stream) if app.features[kind_of(stream)].owner == "player" else None


def _sentence(call: Call, entry: audit_log.Entry, kind: str) -> str:
    say, details = call.words.say, entry.details
    whom = entry.hero_id or details.get("stream") or entry.player_id or details.get("job")
    facts = {"whom": whom, "staff": entry.staff, "time": call.words.time(entry.at)}
    if kind in (entry.action, details.get("kind")):
        return say("Already done under this ticket: for {whom}, by {staff}, at {time}.", **facts)
    return say(
        "This ticket has had another correction: for {whom}, by {staff}, at {time}.", **facts
    )
