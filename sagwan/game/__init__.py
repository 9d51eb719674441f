"""The built-in game: heroes, the arena, survivor and boss modes, and the village.

    app = App(*sagwan.game.FEATURES, my_feature)

Other features write to its heroes with `hero.send(hero_id, GiveXp(...))`, and react to `events`.
"""

from events.character import Character
from events.letters import GiveXp
from rules.hero.state import Hero
from sagwan import App
from sagwan.game import events
from sagwan.game.cards import draw_cards
from sagwan.game.heroes import hero
from sagwan.game.modes import arena, boss, combat, survivor

# isort: split
from sagwan.game.village import village  # Last, since it is built on the names above.

FEATURES = (hero, combat, arena, boss, survivor, village)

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
    "draw_cards",
    "events",
    "hero",
    "survivor",
    "village",
]
