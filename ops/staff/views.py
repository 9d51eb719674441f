"""Search results and audit entries, as the API and `--json` give them."""

import msgspec

from events.times import to_iso
from gateway.game.views import hero_view
from persistence.accounts.audit_log import Entry
from persistence.game.search import Found


def found_view(found: Found) -> dict[str, object]:
    names = {found.hero_id: found.name} if found.name else {}
    return {
        "heroId": found.hero_id,
        "playerId": found.player_id,
        "name": found.name,
        "by": found.by,
        "changedAt": None if found.changed_at is None else to_iso(found.changed_at),
        "hero": hero_view(found.character, names) if found.character else None,
    }


def entry_view(entry: Entry) -> dict[str, object]:
    return {**msgspec.to_builtins(entry), "at": to_iso(entry.at)}
