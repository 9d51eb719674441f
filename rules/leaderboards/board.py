"""A leaderboard as a feature declares it, and the letters with which it is given scores."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, get_args

from events.base import Value
from events.mail import Letter
from events.scores import Score, scores_stream
from events.times import MILLISECOND
from rules.features.context import Send
from rules.features.folding import BadApp
from rules.features.personal import Reference
from rules.leaderboards import weeks
from rules.text import Text

MAX_SCORE = 2**53 - 1
"""The largest whole number that JavaScript reads exactly."""

Unit = Literal["ms", "points"]


class PostScore(Letter, frozen=True, tag="PostScore"):
    score: Score
    name: str | None = None


class NameScores(Letter, frozen=True, tag="NameScores"):
    name: str


class LeaderboardInfo(Value, frozen=True):
    id: str
    name: Text
    unit: Unit
    lowest_first: bool


@dataclass(frozen=True)
class Leaderboard:
    """`Feature.leaderboard` makes one."""

    id: str
    name: Text
    lowest_first: bool
    unit: Unit
    week_offset: timedelta

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", self.id):
            raise BadApp(f"{self.id!r} cannot name a leaderboard: use up to 32 of a-z, 0-9 and _")
        if not isinstance(self.name, Text):
            raise BadApp(f"the name of the leaderboard {self.id} must be a Text")
        if self.unit not in get_args(Unit):
            raise BadApp(f"the unit of the leaderboard {self.id} is one of {get_args(Unit)}")
        if abs(self.week_offset) >= timedelta(weeks=1):
            raise BadApp(f"the week_offset of the leaderboard {self.id} must be under a week")

    def post(
        self,
        player_id: str,
        score: int,
        *,
        at: int,
        difficulty: int = 1,
        party_size: int = 1,
        match_id: str | None = None,
        character_id: str | None = None,
        name: str | None = None,
    ) -> Send:
        """A letter, for any decision or reaction to return. The player's best is kept.

        While it is listed, any player may watch the match `match_id`. The entry bears the present
        name of its character or, without one, the `Personal` text that was last given as `name`.
        Raises ValueError unless the score is a whole number within `MAX_SCORE` of 0.
        """
        if type(score) is not int or abs(score) > MAX_SCORE:
            raise ValueError(
                f"a score on {self.id} is a whole number within ±{MAX_SCORE:,}, and not {score!r}"
            )
        scored = Score(
            self.id, difficulty, party_size, score, self.lowest_first, at, match_id, character_id
        )
        return Send(scores_stream(player_id), PostScore(scored, _personal(name) if name else None))

    def rename(self, player_id: str, name: str) -> Send:
        """A letter that gives a `Personal` name to the player's entries, on every board."""
        return Send(scores_stream(player_id), NameScores(_personal(name)))

    def week_at(self, at: int) -> int:
        return weeks.week_of(at - self.week_offset // MILLISECOND)

    def end_of(self, week: int) -> int:
        return weeks.start_of(week + 1) + self.week_offset // MILLISECOND

    @property
    def info(self) -> LeaderboardInfo:
        return LeaderboardInfo(self.id, self.name, self.unit, self.lowest_first)


def _personal(name: str) -> str:
    if Reference.parse(name) is None:
        raise ValueError(
            "a name on a leaderboard must be `Personal` text, so that it can be erased"
        )
    return name
