"""Erasing a player, and the preview of what that takes out of text about others."""

from collections.abc import Collection

from events.base import Value
from gateway.accounts import erasure
from ops.staff.calls import Call
from persistence.accounts import mentions, privacy
from rules.mentions import Names
from rules.names import squeezed

MOST_TEXTS = 200
MOST_PLACES = 5


class MentionView(Value, frozen=True):
    text: str
    afterwards: str
    copies: int
    """In how many places it is stored. A correction's reason is in its stream and the audit log."""
    player_ids: list[str]
    """The first few whom it was written about."""
    streams: list[str]


class ErasurePreview(Value, frozen=True):
    names: list[str]
    mentions: list[MentionView]
    """The first of `total` different texts."""
    total: int


async def preview(call: Call, player_id: str, keep: Collection[str] = ()) -> ErasurePreview:
    names, by_text = await _names(call, player_id, keep), dict[str, list[mentions.Mention]]()
    for one in await call.database.read(mentions.find, player_id, names):
        by_text.setdefault(one.text, []).append(one)
    views = [
        MentionView(
            text,
            same[0].blanked,
            len(same),
            sorted({one.player_id for one in same if one.player_id})[:MOST_PLACES],
            sorted({one.stream for one in same if one.stream})[:MOST_PLACES],
        )
        for text, same in list(by_text.items())[:MOST_TEXTS]
    ]
    return ErasurePreview(names, views, len(by_text))


async def erase(call: Call, player_id: str, ticket: str | None, keep: Collection[str]) -> None:
    names = await _names(call, player_id, keep)
    found = await call.database.read(mentions.find, player_id, names)
    ticket = ticket and Names(names).blank(ticket)[0]
    entry = call.audit(privacy.ERASE, player_id=player_id, ticket=ticket)
    await erasure.erase(call.services, player_id, call.staff.caller, [entry], mentioned=found)


async def _names(call: Call, player_id: str, keep: Collection[str]) -> list[str]:
    names, kept = await call.database.read(mentions.names_of, player_id), set(map(squeezed, keep))
    return [name for name in names if squeezed(name) not in kept]
