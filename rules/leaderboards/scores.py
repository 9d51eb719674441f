"""A player's best scores: their state, its fold, and the decisions on it."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import field
from msgspec.structs import replace

from events.base import Event, Value
from events.mail import Letter
from events.scores import (
    BestScoreSet,
    BestScoreStruck,
    Level,
    Score,
    ScoresHidden,
    ScoresNamed,
    ScoresShown,
)
from rules.features.context import Context, Decision
from rules.features.messages import Correction, Id
from rules.leaderboards.board import Leaderboard, NameScores, PostScore
from rules.refusal import refusal

NO_SUCH_BOARD = refusal("NOT_FOUND", "There is no such leaderboard.")
NO_SUCH_SCORE = refusal("NOT_FOUND", "The player has no such score.")


class Best(Value, frozen=True):
    score: Score
    week: int | None

    @property
    def slot(self) -> str:
        """A week takes the place of the one before last, so a player's entries do not pile up."""
        score, period = self.score, "all" if self.week is None else ("even", "odd")[self.week % 2]
        return f"{score.board}/{score.difficulty}/{score.party_size}/{period}"


class Scores(Value, frozen=True):
    bests: dict[str, Best] = field(default_factory=dict)
    """By slot."""
    hidden: bool = False
    hidden_until: int | None = None
    name: str | None = None


class ReviewBan(Letter, frozen=True, tag="ReviewBan"):
    """The player was banned or unbanned. It does not say which, so its order does not matter."""


class StrikeScore(Correction, frozen=True):
    board: Id
    difficulty: Level = 1
    party_size: Level = 1
    score: int | None = None
    """Without it, all of the player's scores there."""


def evolve(state: Scores, event: Event) -> Scores:
    match event:
        case BestScoreSet(score, week):
            best = Best(score, week)
            return replace(state, bests=state.bests | {best.slot: best})
        case BestScoreStruck(score, week):
            struck = Best(score, week).slot
            return replace(state, bests={k: v for k, v in state.bests.items() if k != struck})
        case ScoresHidden(until):
            return replace(state, hidden=True, hidden_until=until)
        case ScoresShown():
            return replace(state, hidden=False, hidden_until=None)
        case ScoresNamed(name):
            return replace(state, name=name)
    return state


def post(
    boards: Mapping[str, Leaderboard], state: Scores, letter: PostScore, context: Context
) -> Decision:
    if (board := boards.get(letter.score.board)) is None:
        return NO_SUCH_BOARD
    bests = Best(letter.score, None), Best(letter.score, board.week_at(letter.score.at))
    named = [ScoresNamed(letter.name)] if letter.name not in (None, state.name) else []
    return [*named, *_improvements(boards, state, bests, context.now)]


def rename(state: Scores, letter: NameScores, _: Context) -> Decision:
    return [] if letter.name == state.name else [ScoresNamed(letter.name)]


def strike(state: Scores, asked: StrikeScore, _: Context) -> Decision:
    """The best of the weeks that remain takes the place of a struck best of all time."""
    where = asked.board, asked.difficulty, asked.party_size
    held = [
        best
        for best in state.bests.values()
        if (best.score.board, best.score.difficulty, best.score.party_size) == where
    ]
    struck = [best for best in held if asked.score in (None, best.score.value)]
    events: list[Event] = [BestScoreStruck(best.score, best.week) for best in struck]
    rest = [best.score for best in held if best not in struck]
    if rest and any(best.week is None for best in struck):
        events.append(BestScoreSet(min(rest, key=_order)))
    return events or NO_SUCH_SCORE


def bring_back(
    boards: Mapping[str, Leaderboard], state: Scores, earlier: Scores, context: Context
) -> Decision:
    """Undoes a strike, and keeps whatever the player has achieved since."""
    return [*_improvements(boards, state, earlier.bests.values(), context.now)]


def follow_ban(state: Scores, is_banned: bool, until: int | None) -> list[Event]:
    """The events that bring the stream into line with the ban that is in force."""
    if (state.hidden, state.hidden_until) == (is_banned, until):
        return []
    return [ScoresHidden(until) if is_banned else ScoresShown()]


def _improvements(
    boards: Mapping[str, Leaderboard], state: Scores, bests: Iterable[Best], now: int
) -> Iterator[BestScoreSet]:
    for best in bests:
        board, held = boards.get(best.score.board), state.bests.get(best.slot)
        if board is None or (best.week is not None and best.week < board.week_at(now) - 1):
            continue
        if held is None or held.week != best.week or _order(best.score) < _order(held.score):
            yield BestScoreSet(best.score, best.week)


def _order(score: Score) -> tuple[int, int]:
    return score.standing, score.at
