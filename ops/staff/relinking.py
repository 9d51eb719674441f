"""Lets a player back in who has lost every device and code."""

from actors.runtime.receipts import send_once, sender_of_one
from events.account import account_stream
from events.base import Value
from gateway.accounts import codes
from gateway.accounts.views import RecoveryCode
from gateway.http import Refused, unless_refused
from gateway.inbound import Id
from ops.staff import players
from ops.staff.calls import Call
from ops.staff.correcting import ERASED, Reason, Request, Ticket, cause_of
from rules.account.commands import Relink


class Relinking(Value, frozen=True):
    id: Id
    reason: Reason
    ticket: Ticket | None = None
    remove_links: bool = False
    """Shuts out whoever has the account now, as after a theft."""


async def relink(call: Call, player_id: str, asked: Relinking) -> RecoveryCode:
    """The code follows from the request's id, so a resend shows it again though none is stored."""
    directory, stream, caller = call.node.directory, account_stream(player_id), call.staff.caller
    sender = sender_of_one(directory, caller, asked.id)
    if (await players.standing(call, player_id)).erased:
        raise Refused(ERASED)
    code = codes.new_code(call.services.tokens.digest(f"{stream} {caller} {asked.id}"))
    figures, reason, ticket = {"removeLinks": asked.remove_links}, asked.reason, asked.ticket
    request = Request(kind="relink", id=asked.id, reason=reason, ticket=ticket)
    entry = call.audit("relink", figures, player_id=player_id, reason=reason, ticket=ticket)
    cause = cause_of(call, stream, request, figures)
    command = Relink(codes.hash_of(code), asked.remove_links)
    unless_refused(await send_once(directory, stream, command, cause, [entry], sender))
    return RecoveryCode(code)
