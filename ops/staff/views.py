"""Audit entries, as the API and `--json` give them."""

from typing import Any, TypedDict, cast

import msgspec

from events.times import to_iso
from persistence.accounts.audit_log import Entry


class AuditEntry(TypedDict):
    id: int
    at: str
    staff: str
    action: str
    playerId: str | None
    heroId: str | None
    details: dict[str, Any]
    reason: str | None
    ticket: str | None


def entry_view(entry: Entry) -> AuditEntry:
    return cast(AuditEntry, msgspec.to_builtins(entry) | {"at": to_iso(entry.at)})
