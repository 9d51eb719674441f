"""What an admin can do with a parked letter."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict

from actors.runtime.messages import Nudge
from events.base import Value
from gateway.endpoints import Done
from gateway.http import Refused
from ops.staff.api.recovery import Word
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.db.changes import apply
from persistence.db.database import Connection
from persistence.mail import outbox, parked
from rules.refusal import refusal

NO_SUCH_LETTER = refusal("NOT_FOUND", "No such letter waits for an admin.")

routes = Routes()

Count = Annotated[int, Meta(ge=0, lt=2**31)]


class LetterOrder(Value, frozen=True):
    action: Literal["retry", "drop"]
    receiver: Word
    sender: Word
    version: Count
    number: Count


async def carry_out(call: Call, order: LetterOrder) -> None:
    at = call.world.now_ms()
    hero_id = call.world.app.character_in(order.receiver)

    def write(connection: Connection) -> None:
        taken = parked.take(connection, order.receiver, order.sender, order.version, order.number)
        if taken is None:
            raise Refused(NO_SUCH_LETTER)
        if order.action == "retry":
            apply(connection, [outbox.add(taken, at)])
        else:
            parked.drop(connection, taken, at)
        details = asdict(order) | {"letter": taken.text}  # A dropped letter survives only here.
        apply(connection, [call.audit(f"{details.pop('action')}_letter", details, hero_id=hero_id)])

    await call.database.write(write)
    woken = order.receiver if order.action == "retry" else order.sender
    call.node.directory.tell(woken, Nudge.MAIL)


@routes.post("/v1/staff/letters", role="admin", body=LetterOrder, reply=Done)
async def retry_or_drop(call: Call, order: LetterOrder) -> Done:
    """Retry or drop a parked letter."""
    await carry_out(call, order)
    return Done()
