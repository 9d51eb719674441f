"""A player's best scores on the leaderboards, in the stream `scores-PLAYERID`."""

from typing import Annotated, ClassVar

from msgspec import Meta

from events.base import Event, Value

SCORES = "scores"

Level = Annotated[int, Meta(ge=0, le=1_000_000)]
"""A difficulty, or the size of a party."""
_Id = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*$")]


def scores_stream(player_id: str) -> str:
    return f"{SCORES}-{player_id}"


class Score(Value, frozen=True, omit_defaults=True):
    board: str
    difficulty: Level
    party_size: Level
    value: int
    lowest_first: bool
    at: Annotated[int, Meta(ge=0, lt=2**47)]
    match_id: _Id | None = None
    character_id: _Id | None = None

    @property
    def standing(self) -> int:
        """Lower is better, on any board."""
        return self.value if self.lowest_first else -self.value


class ScoresEvent(Event, frozen=True):
    private: ClassVar[bool] = True


class BestScoreSet(ScoresEvent, frozen=True, tag="BestScoreSet"):
    score: Score
    week: int | None = None
    """Counted from the one that holds 1 January 1970. None is all time."""


class BestScoreStruck(ScoresEvent, frozen=True, tag="BestScoreStruck"):
    score: Score
    week: int | None = None


class ScoresHidden(ScoresEvent, frozen=True, tag="ScoresHidden"):
    """By a ban."""

    until: int | None = None
    """Wall time in ms, or None for good."""


class ScoresShown(ScoresEvent, frozen=True, tag="ScoresShown"):
    pass


class ScoresNamed(ScoresEvent, frozen=True, tag="ScoresNamed"):
    name: str
    """A reference to personal text."""
