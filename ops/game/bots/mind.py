"""What every bot's mind is: it sees the public match, as a client does, and presses buttons."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from rules.boss.state import Boss
from rules.combat.commands import Action, Input
from rules.combat.numbers import die
from rules.content import Content
from rules.match import Match

Level = Literal["skilled", "novice", "idle"]


class Intent(NamedTuple):
    input: Input | None = None
    action: Action | None = None


NOTHING = Intent()


class Mind(ABC):
    def __init__(self, level: Level, hero_id: str, seed: int, content: Content) -> None:
        """`seed` is the bot's own, for its whims. It has nothing to do with the match's dice."""
        self._level = level
        self._hero_id = hero_id
        self._seed = seed
        self._content = content
        self._thought: tuple[str, int] | None = None

    @abstractmethod
    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        """Called once a tick, or less often by a bot that lags. Only a boss fight has `boss`."""

    def _begins_thought(self, match: Match, t: int, every_ms: int) -> bool:
        """True the first time that it is asked in each span of `every_ms` of a match."""
        last, self._thought = self._thought, (match.id, t // every_ms)
        return self._thought != last

    def _whim(self, t: int, about: str, sides: int) -> int:
        return die(self._seed, t, f"{self._hero_id}:{about}", 0, sides)
