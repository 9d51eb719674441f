"""The built-in game: heroes, and the arena, survivor and boss modes.

    app = App(*sagwan.game.FEATURES, my_feature)

Other features write to its heroes with `hero.send(hero_id, GiveXp(...))`, and react to `events`.
"""

from events.character import Character
from events.letters import GiveXp
from rules.hero.state import Hero
from sagwan import App
from sagwan.game import events
from sagwan.game.heroes import hero
from sagwan.game.modes import arena, boss, combat, survivor

FEATURES = (hero, combat, arena, boss, survivor)

app = App(*FEATURES)

__all__ = [
    "FEATURES",
    "Character",
    "GiveXp",
    "Hero",
    "app",
    "arena",
    "boss",
    "combat",
    "events",
    "hero",
    "survivor",
]
