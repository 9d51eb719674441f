"""The command `get_leaderboard`."""

from typing import Annotated, Literal

from msgspec import Meta

from events.base import Value
from events.scores import Level
from events.times import to_iso
from gateway.caller import Caller, Outcome
from persistence.leaderboards import standings
from persistence.leaderboards.leaderboard_entries import ladder_of
from rules.features.feature import Handler
from rules.features.messages import Command, Id
from rules.leaderboards.scores import NO_SUCH_BOARD

MAX_ENTRIES = 100

Cursor = Annotated[str, Meta(pattern=r"^-?[0-9]{1,16}/[0-9T:.Z-]{24}/[^\x00]{1,64}$")]


class GetLeaderboard(Command, frozen=True):
    board: Id
    difficulty: Level = 1
    party_size: Level = 1
    period: Literal["all", "week", "last_week"] = "all"
    around: bool = False
    """The entries around the caller's. One who has none gets the top."""
    limit: Annotated[int, Meta(ge=1, le=MAX_ENTRIES)] = 20
    after: Cursor | None = None
    """The `next` of the page before. It overrules `around`."""


class LeaderboardEntry(Value, frozen=True):
    rank: int
    player_id: str
    name: str | None
    score: int
    at: str
    match_id: str | None


async def get_leaderboard(caller: Caller, asked: GetLeaderboard) -> Outcome:
    world = caller.services.world
    if (board := world.app.leaderboards.get(asked.board)) is None:
        return NO_SUCH_BOARD
    this_week = board.week_at(world.now_ms())
    week = {"all": None, "week": this_week, "last_week": this_week - 1}[asked.period]
    ladder = ladder_of(board.id, asked.difficulty, asked.party_size, week)
    after = _place_in(asked.after) if asked.after else None if asked.around else standings.TOP
    page = await world.database.read(standings.page, ladder, caller.player_id, asked.limit, after)

    def shown(one: standings.Entry) -> LeaderboardEntry:
        rank, name = page.ranks[one.standing], page.names.get(one.player_id)
        return LeaderboardEntry(rank, one.player_id, name, one.score, one.at, one.match_id)

    return {
        "entries": list(map(shown, page.entries)),
        "own": page.own and shown(page.own),
        "total": page.total,
        "next": "/".join(map(str, page.entries[-1].place)) if page.has_more else None,
        "week_ends_at": to_iso(board.end_of(this_week if week is None else week)),
    }


def _place_in(cursor: str) -> standings.Place:
    standing, at, player_id = cursor.split("/", 2)
    return int(standing), at, player_id


_REPLIES = {
    "entries": list[LeaderboardEntry],
    "own": LeaderboardEntry,
    "total": int,
    "next": str,
    "week_ends_at": str,
}
HANDLERS: dict[type[Command], Handler] = {GetLeaderboard: Handler(get_leaderboard, _REPLIES, True)}
