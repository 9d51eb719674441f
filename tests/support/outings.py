"""Matches in memory that the village starts, tunes and pays for, by its own rules."""

from functools import cache

from msgspec.structs import replace

from events.base import Commit
from events.boss import BossAnswered
from events.character import SpUpgrades
from events.match import XpAwarded
from rules.hero.formulas import with_sp
from rules.refusal import Refusal
from rules.room.commands import Leave, OpenRoom, SuppliedStart
from sagwan.game import app
from sagwan.game.village.gold import PayGold
from sagwan.game.village.state import Village
from tests.support.lair import BossFight
from tests.support.matches import CONTENT, Game, character


def ladder(mode):
    return [row for row in CONTENT.difficulties if row.mode == mode]


@cache
def grown(path, level):
    """A hero on the way to an advanced class, whose SP makes the most of HP × damage a second."""
    rules = CONTENT.progression
    kind = path if level >= rules.advancement_level else CONTENT.advancements[path].base_class
    hero = character(kind, level, tier=1 + (level >= rules.enhancement_level))

    def might(spent):
        stats = with_sp(hero.base_stats, spent, rules)
        return stats.hp * stats.attack / stats.attack_interval_ms

    splits = (
        SpUpgrades(hp=hp, attack=attack, attack_speed=hero.sp - hp - attack)
        for hp in range(hero.sp + 1)
        for attack in range(hero.sp - hp + 1)
    )
    spent = max(splits, key=might)
    return replace(hero, sp=0, sp_upgrades=spent, stats=with_sp(hero.base_stats, spent, rules))


class Outing(Game):
    """One player's match. `gold` is what its end has paid."""

    def __init__(self, hero, mode, difficulty=1, traits=None, seed=1, content=CONTENT):
        self.seed, self.t, self.log, self.gold, self._untuned = seed, 0, [], 0, content
        opened = app.rooms.decide(None, OpenRoom("r", "CODE", mode, "player", hero), 0, content)
        self.room = app.rooms.fold(None, Commit("room-r", 1, 0, None, tuple(opened)))
        village = Village(traits=traits or {}, difficulties={mode: difficulty})
        options, states = {"difficulty": difficulty}, {"village": {"player": village}}
        self._decide(SuppliedStart("player", seed, options=options, states=states))
        self.content = app.rooms.tuned(self.room, content)

    @property
    def match(self):
        return self.room.match

    @property
    def xp(self):
        return sum(award.amount for award in self.events(XpAwarded))

    def commit(self, decision):
        if decision and not isinstance(decision, Refusal):
            self.log.append((self.t, decision))
            commit = Commit("room-r", self.room.version + 1, 0, self.t, tuple(decision))
            self.room = app.rooms.fold(self.room, commit)
            if self.match.outcome:
                letters = (send.letter for send in app.react(self.room, commit, self._untuned))
                self.gold += sum(letter.gold for letter in letters if isinstance(letter, PayGold))
        return decision

    def leave(self):
        self._decide(Leave("player"))

    def _decide(self, command):
        self.commit(app.rooms.decide(self.room, command, self.t, self._untuned))


class BossOuting(BossFight, Outing):
    def commit(self, decision):
        if isinstance(decision, list) and BossAnswered in map(type, decision):
            decision = (
                app.rooms.after_companion(self.room, self.boss, self.t, self.content) + decision
            )
        return super().commit(decision)


def outing(mode, hero, bot, seconds=900, **options):
    """A bot plays to the end, or leaves after so long."""
    game = BossOuting(hero, **options) if mode == "boss" else Outing(hero, mode, **options)
    if not game.play(bot, seconds):
        game.leave()
    return game
