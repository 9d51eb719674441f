"""Audit entries, as the API and `--json` give them."""

import msgspec

from events.times import to_iso
from persistence.accounts.audit_log import Entry


def entry_view(entry: Entry) -> dict[str, object]:
    return {**msgspec.to_builtins(entry), "at": to_iso(entry.at)}
