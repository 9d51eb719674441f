"""The earliest and the latest time of a set of commits.

A clock can be wrong for a moment, so these need not be the times of the first and the last.
"""

from functools import partial
from typing import NamedTuple

_FOREVER = 2**63 - 1


class Period(NamedTuple):
    """In ms, with both ends included."""

    earliest: int
    latest: int

    def holds(self, at: int) -> bool:
        return self.earliest <= at <= self.latest

    def overlaps(self, other: "Period") -> bool:
        return self.earliest <= other.latest and other.earliest <= self.latest

    def including(self, at: int) -> "Period":
        earliest, latest = self  # This runs twice for every commit, so it calls no `min` or `max`.
        return _as_period((at if at < earliest else earliest, at if at > latest else latest))


_as_period = partial(tuple.__new__, Period)

ALWAYS = Period(-_FOREVER, _FOREVER)
NEVER = Period(_FOREVER, -_FOREVER)
