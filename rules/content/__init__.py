"""Everything that a designer may change without code."""

from events.base import Value
from rules.content.arena import Arena, Enemy, Squad
from rules.content.boss import Bosses
from rules.content.cards import Card
from rules.content.combat import Combat, Passive, Skill
from rules.content.heroes import AdvancedClass, BaseClass, Progression
from rules.content.presentation import Presentation
from rules.content.survivor import Horde, Spirit, Survivor


class Content(Value, frozen=True):
    """One balance of the game. Each field but `version` is read from the file of its name.

    The store keeps every version as JSON, and a match finishes under the one that it began with.
    So a field that is added later needs a default.
    """

    version: str
    """Twelve hex digits of the hash of all the other fields."""
    classes: dict[str, BaseClass]
    advancements: dict[str, AdvancedClass]
    progression: Progression
    skills: dict[str, Skill]
    passives: dict[str, Passive]
    combat: Combat
    enemies: dict[str, Enemy]
    waves: tuple[Squad, ...]
    arena: Arena
    cards: dict[str, Card]
    spirits: dict[str, Spirit]
    hordes: tuple[Horde, ...]
    survivor: Survivor
    boss: Bosses
    presentation: Presentation
