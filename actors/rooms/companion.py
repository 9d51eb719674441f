"""What a room and the companion of its match say to each other, beside the report of a tick."""

from collections.abc import Sequence
from typing import Any

from events.base import Commit, Value
from persistence.db.changes import Change
from rules.refusal import refusal

CRASHED = refusal("UNAVAILABLE", "The turn failed.", "차례를 처리하지 못했습니다.")
"""The answer after a bug, which can end the match, as an outage never does."""


class Proposal(Value, frozen=True):
    """The answer to a report. None of it has happened until the changes are written."""

    state: Any
    commit: Commit | None = None
    changes: Sequence[Change] = ()


class Written(Value, frozen=True):
    """The proposal of this version is on disk."""

    version: int
