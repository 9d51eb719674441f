"""The feature that an app gains once any of its features declares a leaderboard."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from events import scores as events
from events.account import PlayerBanned, PlayerUnbanned
from events.base import Event, Value
from rules.features.feature import Feature, Unfollowed
from rules.leaderboards import scores, weeks
from rules.leaderboards.board import Leaderboard, LeaderboardInfo, NameScores, PostScore
from rules.text import Phrase

EVENTS = (
    *(events.BestScoreSet, events.BestScoreStruck),
    *(events.ScoresHidden, events.ScoresShown, events.ScoresNamed),
)


class Leaderboards(Value, frozen=True):
    leaderboards: list[LeaderboardInfo]


def scores_for(boards: Mapping[str, Leaderboard]) -> Feature[scores.Scores]:
    feature = Unfollowed(events.SCORES, state=scores.Scores, owner="player")
    for kind in EVENTS:
        feature.event(kind)(scores.evolve)
    feature.sentence(*EVENTS)(partial(_sentence, boards))
    feature.letter(PostScore)(partial(scores.post, boards))
    feature.letter(NameScores)(scores.rename)
    feature.correction(
        scores.StrikeScore,
        Phrase("Strike score"),
        board=Phrase("Leaderboard"),
        difficulty=Phrase("Difficulty"),
        party_size=Phrase("Party size"),
        score=Phrase("Score (empty: all of theirs)"),
    )(scores.strike)
    feature.rewind(partial(scores.bring_back, boards))

    # Its actor looks up the ban before any decision, so these two only have to wake it.
    feature.letter(scores.ReviewBan)(lambda *_: [])
    feature.timer(lambda state: state.hidden_until)(lambda *_: [])
    for heard in (PlayerBanned, PlayerUnbanned):
        feature.reaction(heard)(lambda _, __, at: [feature.send(at.id, scores.ReviewBan())])

    feature.catalog(Leaderboards)(lambda _: Leaderboards([one.info for one in boards.values()]))
    feature.projections("persistence.leaderboards.leaderboard_entries")
    return feature


def _sentence(boards: Mapping[str, Leaderboard], event: Event, words: Any) -> object:
    match event:
        case events.BestScoreSet():
            return words.say("A new best: {score}", score=_described(boards, event, words))
        case events.BestScoreStruck():
            return words.say("Struck off: {score}", score=_described(boards, event, words))
        case events.ScoresHidden(None):
            return words.say("Left out of the leaderboards while banned")
        case events.ScoresHidden(until):
            return words.say("Left out of the leaderboards until {end}", end=words.time(until))
        case events.ScoresShown():
            return words.say("Back on the leaderboards")
    return words.say("The name on the leaderboards changed")


def _described(
    boards: Mapping[str, Leaderboard],
    event: events.BestScoreSet | events.BestScoreStruck,
    words: Any,
) -> object:
    score, board = event.score, boards.get(event.score.board)
    return words.say(
        "{value} on {board} for {period}, at difficulty {difficulty} in a party of {size}",
        value=f"{score.value:,}{' ms' if board and board.unit == 'ms' else ''}",
        board=f"{board.name.say(words.locale)} ({board.id})" if board else score.board,
        period=words.say("all time") if event.week is None else weeks.period_of(event.week),
        difficulty=score.difficulty,
        size=score.party_size,
    )
