"""A mind for each mode and level of play."""

from ops.game.bots.arena import ArenaMind
from ops.game.bots.boss import BossMind
from ops.game.bots.mind import NOTHING, Intent, Level, Mind
from ops.game.bots.picks import answer_offer
from ops.game.bots.survivor import SurvivorMind
from rules.boss.state import Boss
from rules.content import Content
from rules.match import Match
from rules.survivor.progress import SurvivorProgress

_MINDS: dict[str, type[Mind]] = {"arena": ArenaMind, "survivor": SurvivorMind, "boss": BossMind}


class IdleMind(Mind):
    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        if isinstance(match.progress, SurvivorProgress):
            return answer_offer("idle", match.progress, self._seed, self._content)
        return NOTHING


def make_mind(level: Level, mode: str, hero_id: str, seed: int, content: Content) -> Mind:
    kind = IdleMind if level == "idle" else _MINDS[mode]
    return kind(level, hero_id, seed, content)
