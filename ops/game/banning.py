"""A ban is the player's. One that support imposes on a hero's page is also told in its stream."""

from msgspec.structs import replace

from actors.runtime.messages import Accepted, Sender
from actors.runtime.receipts import recall, send_once
from events.account import PlayerBanned, account_stream
from events.hero import Banned, Unbanned, hero_stream
from ops.staff.calls import Call
from persistence.db.changes import Change
from persistence.streams.rows import Cause
from rules.hero.commands import Record
from rules.hero.state import Hero
from rules.refusal import Refusal


async def through_hero(
    call: Call, hero: Hero, order: object, cause: Cause, audit: Change, sender: Sender
) -> Accepted[Hero] | Refusal:
    """The account goes first, so a kill between the two commits leaves the ban in force."""
    if (first := await recall(call.database, cause)) is not None:
        return first
    directory, player_id = call.node.directory, hero.player_id
    of_account = replace(cause, command_id=f"{cause.command_id} for {player_id}")
    done = await send_once(directory, account_stream(player_id), order, of_account, [audit], sender)
    if isinstance(done, Refusal):
        return done
    assert done.commit is not None
    [event] = done.commit.events
    told: Banned | Unbanned = Unbanned(player_id)
    if type(event) is PlayerBanned:
        told = Banned(player_id, event.until, event.outlasted)
    return await send_once(
        directory, hero_stream(hero.character.id), Record(told), cause, (), sender
    )
