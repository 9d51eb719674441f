"""The messages between a room and its match's companion, other than a tick's report.

A companion is an actor with its own stream that commits in the room's transactions, as a boss does.
"""

from collections.abc import Sequence
from typing import Any

from events.base import Commit, Value
from persistence.db.changes import Change
from rules.refusal import refusal

CRASHED = refusal("UNAVAILABLE", "The turn failed.")
"""A companion's answer after a bug. Unlike an outage, a bug can end the match."""


class Proposal(Value, frozen=True):
    """The answer to a report. None of it has happened until the changes are written."""

    state: Any
    commit: Commit | None = None
    changes: Sequence[Change] = ()


class Written(Value, frozen=True):
    """The proposal of this version is on disk."""

    version: int
