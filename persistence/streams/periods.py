"""The earliest and the latest time of a set of commits.

A clock can be wrong for a moment, so these need not be the times of the first and the last.
"""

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
        return Period(min(self.earliest, at), max(self.latest, at))


ALWAYS = Period(-_FOREVER, _FOREVER)
NEVER = Period(_FOREVER, -_FOREVER)
