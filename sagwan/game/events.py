"""The built-in game's events that another feature is likely to react to, fold or amend."""

from events.arena import ArenaOpened, WaveCleared, WaveStarted
from events.boss import LairOpened, PhaseCleared
from events.combat import Damaged, Died, Healed, SkillUsed, Spawned
from events.hero import (
    Advanced,
    Enhanced,
    HeroCreated,
    HeroDeleted,
    HeroRenamed,
    HeroRestored,
    LeveledUp,
    XpGained,
)
from events.match import XpAwarded
from events.room import PlayerAdvanced
from events.survivor import Awakened, CardPicked, CardsOffered, RunLeveledUp, RunOpened

__all__ = [
    "Advanced",
    "ArenaOpened",
    "Awakened",
    "CardPicked",
    "CardsOffered",
    "Damaged",
    "Died",
    "Enhanced",
    "Healed",
    "HeroCreated",
    "HeroDeleted",
    "HeroRenamed",
    "HeroRestored",
    "LairOpened",
    "LeveledUp",
    "PhaseCleared",
    "PlayerAdvanced",
    "RunLeveledUp",
    "RunOpened",
    "SkillUsed",
    "Spawned",
    "WaveCleared",
    "WaveStarted",
    "XpAwarded",
    "XpGained",
]
