"""How far the client has read each stream, and how much of that fits in a `hello`."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec

MAX_RESUME_BYTES = 60 * 1024
"""A frame holds 64 KiB, and the token needs some."""


class Place(NamedTuple):
    """Identifies a commit. A restored store can reuse a version, so the time is kept too."""

    version: int
    at: datetime | None = None

    def matches(self, other: "Place") -> bool:
        is_untimed = self.at is None or other.at is None
        return self.version == other.version and (is_untimed or self.at == other.at)


def places_of(versions: Mapping[str, int], times: Mapping[str, datetime]) -> dict[str, Place]:
    return {stream: Place(version, times.get(stream)) for stream, version in versions.items()}


def that_fit(places: Mapping[str, Place], goes_first: Callable[[str], bool]) -> dict[str, Place]:
    """The streams that changed longest ago are left out, and the server sends their whole state."""

    def urgency(stream: str) -> tuple[bool, float]:
        at = places[stream].at
        return goes_first(stream), at.timestamp() if at else 0

    kept, size = {}, 0
    for stream in sorted(places, key=urgency, reverse=True):
        size += sum(len(msgspec.json.encode({stream: v})) for v in places[stream] if v is not None)
        if size > MAX_RESUME_BYTES:
            break
        kept[stream] = places[stream]
    return kept
