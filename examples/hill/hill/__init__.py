"""King of the hill, with none of the built-in game: `sagwan serve --app hill:app`.

Players walk on a small board. Whoever stands alone on the hill scores a point each second.
"""

import math
from typing import Literal

from msgspec.structs import replace

from sagwan import (
    App,
    Command,
    Context,
    Control,
    Decision,
    Event,
    Feature,
    MatchContext,
    MatchEnded,
    PlayerLeft,
    Room,
    Send,
    Text,
    Value,
    refusal,
)

Cell = tuple[int, int]
Step = Literal[-1, 0, 1]

EDGE = 3
"""The board reaches this far from the hill, which is at 0, 0."""
HILL = (0, 0)
CORNERS = [(-EDGE, -EDGE), (EDGE, EDGE), (-EDGE, EDGE), (EDGE, -EDGE)]
STEP_MS, POINT_MS, SHOVE_MS, MATCH_MS = 250, 1000, 3000, 180_000
POINTS_TO_WIN = 10

TOO_SOON = refusal("ON_COOLDOWN", "You cannot shove yet.", "아직 밀칠 수 없습니다.")
NOBODY_NEAR = refusal("WRONG_STATE", "Nobody is next to you.", "옆에 아무도 없습니다.")


class Climber(Value):
    corner: Cell
    cell: Cell
    heading: Cell = (0, 0)
    points: int = 0
    can_shove_at: int = 0


class Hill(Value):
    climbers: dict[str, Climber] = {}
    king: str | None = None


class Walk(Control):
    x: Step
    y: Step


class Shove(Command):
    """Sends everybody who is next to the player back to their corner."""


hill = Feature("hill")
match = hill.mode("hill", Hill, max_players=len(CORNERS), input=Walk)
fastest = hill.leaderboard(
    "hill", Text("Fastest kings", "가장 빠른 왕"), lowest_first=True, unit="ms"
)


class Placed(Event):
    player_id: str
    cell: Cell


class Turned(Event):
    player_id: str
    heading: Cell


class Shoved(Event):
    player_id: str
    again_at: int


class Scored(Event):
    player_id: str
    points: int


class Crowned(Event):
    player_id: str


@match.event(Placed)
def placed(state: Hill, event: Placed) -> Hill:
    if event.player_id in state.climbers:
        return _with(state, event.player_id, cell=event.cell)
    return Hill(state.climbers | {event.player_id: Climber(event.cell, event.cell)})


@match.event(Turned)
def turned(state: Hill, event: Turned) -> Hill:
    return _with(state, event.player_id, heading=event.heading)


@match.event(Shoved, "{player_id} shoved", "{player_id} 님이 밀쳤습니다")
def shoved(state: Hill, event: Shoved) -> Hill:
    return _with(state, event.player_id, can_shove_at=event.again_at)


@match.event(Scored, "{player_id} is at {points}", "{player_id} 님이 {points}점이 되었습니다")
def scored(state: Hill, event: Scored) -> Hill:
    return _with(state, event.player_id, points=event.points)


@match.event(Crowned, "{player_id} won", "{player_id} 님이 이겼습니다")
def crowned(state: Hill, event: Crowned) -> Hill:
    return replace(state, king=event.player_id)


@match.on(PlayerLeft)
def left(state: Hill, event: PlayerLeft) -> Hill:
    others = {player: one for player, one in state.climbers.items() if player != event.player_id}
    return replace(state, climbers=others)


def _with(state: Hill, player: str, **changes: object) -> Hill:
    climber = replace(state.climbers[player], **changes)
    return replace(state, climbers=state.climbers | {player: climber})


@match.start
def start(state: Hill, context: MatchContext) -> Decision:
    return list(map(Placed, context.players, CORNERS))


@match.tick
def tick(state: Hill, context: MatchContext) -> Decision:
    events: list[Event] = []
    for player, climber in state.climbers.items():
        walk = context.inputs.get(player)
        heading = (walk.x, walk.y) if walk else climber.heading
        if heading != climber.heading:
            events.append(Turned(player, heading))
        x, y = (
            max(-EDGE, min(EDGE, sum(axis))) for axis in zip(climber.cell, heading, strict=True)
        )
        if context.t % STEP_MS == 0 and (x, y) != climber.cell:
            events.append(Placed(player, (x, y)))
    on_top = [player for player, climber in state.climbers.items() if climber.cell == HILL]
    if context.t % POINT_MS == 0 and len(on_top) == 1:
        points = state.climbers[on_top[0]].points + 1
        events.append(Scored(on_top[0], points))
        if points == POINTS_TO_WIN:
            return [*events, Crowned(on_top[0]), MatchEnded("victory")]
    return events if context.t < MATCH_MS else [*events, MatchEnded("defeat")]


@match.action(Shove)
def shove(state: Hill, command: Shove, context: MatchContext) -> Decision:
    me = state.climbers[context.player_id]
    if context.t < me.can_shove_at:
        return TOO_SOON
    thrown = [
        Placed(player, other.corner)
        for player, other in state.climbers.items()
        if player != context.player_id and math.dist(other.cell, me.cell) < 2
    ]
    return [Shoved(context.player_id, context.t + SHOVE_MS), *thrown] if thrown else NOBODY_NEAR


@hill.reaction(Crowned)
def rank(room: Room, event: Crowned, context: Context) -> list[Send]:
    assert room.match is not None
    size, match_id = len(room.seats), room.match.id
    return [
        fastest.post(event.player_id, room.t, at=context.now, party_size=size, match_id=match_id)
    ]


app = App(hill)
