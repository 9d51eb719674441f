"""Which lobby a quick joiner belongs in. Ratings are the app's, such as a hero's level."""

from collections.abc import Iterable
from dataclasses import dataclass

NEAR = 5
"""How far a newcomer's rating may be from that of anybody in a new lobby."""
FARTHEST = 35
MS_PER_STEP = 2000
"""A lobby reaches one further for each such time that it has waited."""


@dataclass(eq=False)
class Lobby:
    id: str
    free_seats: int
    lowest: int
    highest: int
    waited_ms: int = 0
    absent: int = 0

    @property
    def reach(self) -> int:
        return min(FARTHEST, NEAR + max(0, self.waited_ms) // MS_PER_STEP)

    def seat(self, rating: int) -> None:
        self.free_seats -= 1
        self.lowest, self.highest = min(self.lowest, rating), max(self.highest, rating)


def distance(rating: int, lowest: int, highest: int) -> int:
    """To the farthest of a lobby's players."""
    return max(rating - lowest, highest - rating)


def best(lobbies: Iterable[Lobby], rating: int) -> Lobby | None:
    """Of those in reach: all present, then near, then full, so that it starts soon, then old."""

    def rank(lobby: Lobby) -> tuple[bool, int, int, int]:
        steps = max(0, distance(rating, lobby.lowest, lobby.highest) - 1) // NEAR
        return lobby.absent > 0, steps, lobby.free_seats, -lobby.waited_ms

    in_reach = (one for one in lobbies if distance(rating, one.lowest, one.highest) <= one.reach)
    return min(in_reach, key=rank, default=None)
