"""The state and the fold of a hero's stream, and of a boss's."""

from rules.boss import state as boss
from rules.features.model import Model as Model
from rules.hero import state as hero

HERO = Model(hero.Hero, hero.fold, snapshot_every=32, fold_all=hero.fold_all)
BOSS = Model(boss.Boss, boss.fold, snapshot_every=100, packed=True)
