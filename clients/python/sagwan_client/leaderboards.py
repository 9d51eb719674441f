"""Leaderboards, and the matches behind their entries, as the server shows them."""

from datetime import datetime
from typing import Literal

from sagwan_client.messages import Commit
from sagwan_client.views import Json, View

Period = Literal["all", "week", "last_week"]


class LeaderboardEntry(View, frozen=True):
    rank: int
    player_id: str
    name: str | None
    score: int
    at: datetime
    match_id: str | None


class LeaderboardPage(View, frozen=True):
    entries: tuple[LeaderboardEntry, ...]
    total: int
    week_ends_at: datetime
    own: LeaderboardEntry | None = None
    next: str | None = None
    """The `after` of the next page, if there is one."""


class MatchPage(View, frozen=True):
    commits: tuple[Commit, ...]
    names: dict[str, str]
    """By id, of the characters who enter in these commits."""
    after: int
    status: str
    """`more`, and on the last page `ended` or `damaged`."""
    damage: Json | None = None
