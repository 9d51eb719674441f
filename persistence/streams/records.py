"""Events one by one, as tools print them."""

from collections.abc import Iterator

import msgspec

from events.base import Commit, Event, Value
from events.times import to_iso


class Record(Value, frozen=True):
    """One event, as tools print it."""

    stream: str
    version: int
    at: str
    t: int | None
    event: Event


def records_of(commit: Commit) -> Iterator[Record]:
    at = to_iso(commit.at)
    return (Record(commit.stream, commit.version, at, commit.t, event) for event in commit.events)


def names(event: Event, player_id: str) -> bool:
    """Whether the player's id is among the event's values, at any depth."""
    return msgspec.json.encode(player_id) in msgspec.json.encode(event)
