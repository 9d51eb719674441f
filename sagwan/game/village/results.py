"""What a match that has ended pays, and what it puts on the leaderboards."""

from collections.abc import Iterator
from typing import Any

from sagwan import Context, MatchEnded, Room, Send, Text
from sagwan.game.village.content import difficulty_of
from sagwan.game.village.gold import PayGold
from sagwan.game.village.matches import Play, Tally
from sagwan.game.village.state import village

BOARDS = {
    "arena": village.leaderboard(
        "arena", Text("Fastest arena", "아레나 최단 기록"), lowest_first=True, unit="ms"
    ),
    "boss": village.leaderboard(
        "boss", Text("Fastest boss", "보스 최단 기록"), lowest_first=True, unit="ms"
    ),
    "survivor": village.leaderboard("survivor", Text("Most spirits slain", "서바이버 최다 처치")),
}


@village.reaction(MatchEnded)
def settle(room: Room, event: MatchEnded, context: Context) -> Iterator[Send]:
    """A match that began before there was a village has no `Play`, and pays nothing."""
    play: Play | None = (room.parts or {}).get(village.name)
    if play is None or play.is_practice or room.match is None:
        return
    harder = difficulty_of(context.content, room.mode, play.difficulty + 1)
    for member in play.party:
        outcome = "abandoned" if member.player_id in play.left else event.outcome
        tally = play.left.get(member.player_id, play.tally)
        gold = gold_for(tally, outcome, room.mode, play.difficulty, context.content)
        opens = harder.difficulty if harder and outcome == "victory" else None
        if gold or opens:
            pay = PayGold(room.match.id, room.mode, play.difficulty, gold, opens)
            yield village.send(member.player_id, pay)
        if not member.bot and (score := _score(room, play, outcome)):
            yield BOARDS[room.mode].post(
                member.player_id,
                score,
                at=context.now,
                difficulty=play.difficulty,
                party_size=len(play.party),
                match_id=room.match.id,
                character_id=member.hero,
            )


def gold_for(tally: Tally, outcome: str, mode: str, difficulty: int, content: Any) -> int:
    reward, played = content.rewards[mode], difficulty_of(content, mode, difficulty)
    assert played is not None, "a match keeps the content that it began with"
    bonus = {"victory": reward.victory, "defeat": reward.defeat}.get(outcome, 0)
    hundredths = tally.points * reward.per_100_points + 100 * (
        tally.stages * reward.per_stage + bonus
    )
    return int(hundredths * played.gold_pct // 10_000)


def _score(room: Room, play: Play, outcome: str) -> int | None:
    """Only a match that the player saw through, from its beginning to its end, counts."""
    if outcome == "abandoned" or play.first_phase > 1 or play.has_other_class:
        return None
    if room.mode == "survivor":
        return play.tally.points
    return room.t if outcome == "victory" else None
