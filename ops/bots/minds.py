"""A mind for each mode and level of play."""

from collections.abc import Callable

from ops.bots.arena import ArenaMind
from ops.bots.mind import NOTHING, Intent, Level, Mind
from rules.content import Content
from rules.match import Match

__all__ = ["Intent", "Level", "Mind", "make_mind"]

_MINDS: dict[str, Callable[[Level, str, int, Content], Mind]] = {
    "arena": ArenaMind,
}


class IdleMind:
    def think(self, match: Match, t: int) -> Intent:
        return NOTHING


def make_mind(level: Level, mode: str, hero_id: str, seed: int, content: Content) -> Mind:
    """`seed` is the bot's own, for its whims. It has nothing to do with the match's dice."""
    if level == "idle":
        return IdleMind()
    if mode not in _MINDS:
        raise ValueError(f"bots cannot play the mode {mode!r}")
    return _MINDS[mode](level, hero_id, seed, content)
