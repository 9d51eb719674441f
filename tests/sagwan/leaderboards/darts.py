"""A studio's game with two boards, and no characters."""

from datetime import timedelta

from sagwan import App, Command, Event, Feature, MatchEnded, Name, Text, Value


class Thrower(Value):
    pass


class Report(Command):
    score: int
    board: str = "darts"
    difficulty: int = 1
    party_size: int = 1
    name: Name | None = None
    ago_ms: int = 0
    of: str = ""


class Rename(Command):
    name: Name


class Throw(Command):
    score: int
    is_last: bool = True


class Thrown(Event):
    player_id: str
    score: int


darts = Feature("darts", state=Thrower, owner="player")
BOARDS = {
    "darts": darts.leaderboard("darts", Text("Darts", "다트")),
    "sprint": darts.leaderboard(
        "sprint",
        Text("Sprint", "달리기"),
        lowest_first=True,
        unit="ms",
        week_offset=timedelta(hours=-9),
    ),
}
match = darts.mode("darts", Thrower, max_players=2)
match.events(Thrown)


@darts.command(Report)
def report(state, command, context):
    return [
        BOARDS[command.board].post(
            command.of or context.id,
            command.score,
            at=context.now - command.ago_ms,
            difficulty=command.difficulty,
            party_size=command.party_size,
            name=command.name,
        )
    ]


@darts.command(Rename)
def rename(state, command, context):
    return [BOARDS["darts"].rename(context.id, command.name)]


@match.action(Throw)
def throw(state, command, context):
    return [Thrown(context.player_id, command.score), *[MatchEnded("victory")] * command.is_last]


@darts.reaction(Thrown)
def post(room, event, context):
    board = BOARDS["darts"]
    return [board.post(event.player_id, event.score, at=context.now, match_id=room.match.id)]


app = App(darts)
