"""The built-in game: heroes, and the arena, survivor and boss modes.

    app = App(*sagwan.game.FEATURES, my_feature)

Other features react to its events and write to its heroes with the names below.
"""

from events.character import Character
from events.hero import Advanced, HeroCreated, LeveledUp, XpGained
from events.letters import GiveXp
from events.match import XpAwarded
from rules.hero.state import Hero
from sagwan import App
from sagwan.game.heroes import hero
from sagwan.game.modes import arena, boss, combat, survivor

FEATURES = (hero, combat, arena, boss, survivor)

app = App(*FEATURES)

__all__ = [
    "FEATURES",
    "Advanced",
    "Character",
    "GiveXp",
    "Hero",
    "HeroCreated",
    "LeveledUp",
    "XpAwarded",
    "XpGained",
    "app",
    "arena",
    "boss",
    "combat",
    "hero",
    "survivor",
]
