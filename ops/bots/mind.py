"""What every bot's mind is: it sees the public match, as a client does, and presses buttons."""

from typing import Literal, NamedTuple, Protocol

from rules.boss.state import Boss
from rules.combat.commands import Action, Input
from rules.match import Match

Level = Literal["skilled", "novice", "idle"]


class Intent(NamedTuple):
    input: Input | None = None
    action: Action | None = None


NOTHING = Intent()


class Mind(Protocol):
    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        """Called once a tick, or less often by a bot that lags. Only a boss fight has `boss`."""
