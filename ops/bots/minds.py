"""A mind for each mode and level of play."""

from collections.abc import Callable

from ops.bots.arena import ArenaMind
from ops.bots.boss import BossMind
from ops.bots.mind import NOTHING, Intent, Level, Mind
from ops.bots.picks import answer_offer
from ops.bots.survivor import SurvivorMind
from rules.boss.state import Boss
from rules.content import Content
from rules.match import Match
from rules.survivor.progress import SurvivorProgress

__all__ = ["Intent", "Level", "Mind", "make_mind"]

_MINDS: dict[str, Callable[[Level, str, int, Content], Mind]] = {
    "arena": ArenaMind,
    "survivor": SurvivorMind,
    "boss": BossMind,
}


class IdleMind:
    def __init__(self, seed: int, content: Content) -> None:
        self._seed = seed
        self._content = content

    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        if isinstance(match.progress, SurvivorProgress):
            return answer_offer("idle", match.progress, self._seed, self._content)
        return NOTHING


def make_mind(level: Level, mode: str, hero_id: str, seed: int, content: Content) -> Mind:
    """`seed` is the bot's own, for its whims. It has nothing to do with the match's dice."""
    if level == "idle":
        return IdleMind(seed, content)
    if mode not in _MINDS:
        raise ValueError(f"bots cannot play the mode {mode!r}")
    return _MINDS[mode](level, hero_id, seed, content)
