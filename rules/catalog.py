"""What a client needs to know of the content, in order to show the game."""

from msgspec.structs import asdict

from events.base import Value
from events.character import Skills, Stats
from rules.content import Content
from rules.content.arena import Arena, Enemy
from rules.content.boss import BossSheet
from rules.content.cards import TERMS, Card, tags_of
from rules.content.combat import Combat, Passive, Skill
from rules.content.heroes import AdvancedClass, BaseClass, Progression
from rules.content.presentation import Effect, Fade, Notice, Sprite, Step
from rules.content.survivor import Spirit, Survivor
from rules.hero.formulas import form_of, paths_of
from rules.text import Text


class Tier(Value, frozen=True):
    tier: int
    level: int
    """The level from which a hero can have it."""
    stats: Stats
    """Before SP."""
    image: str


class ClassEntry(Value, frozen=True):
    """Enough to preview a class before choosing it."""

    id: str
    name: Text
    concept: Text
    color: str
    accent: str
    base_class: str | None
    advancements: tuple[str, ...]
    skills: Skills
    passives: tuple[Passive, ...]
    """An advanced class lists those that it keeps from its base class too."""
    tiers: tuple[Tier, ...]


class SkillEntry(Skill, frozen=True):
    timeline: str | None = None
    effects: tuple[Effect, ...] = ()


class CardEntry(Card, frozen=True):
    tags: tuple[str, ...] = ()
    awakens_into: tuple[str, ...] = ()
    """The awakenings that take this active or this passive."""


class Catalog(Value, frozen=True):
    content_version: str
    classes: dict[str, ClassEntry]
    skills: dict[str, SkillEntry]
    progression: Progression
    combat: Combat
    enemies: dict[str, Enemy]
    arena: Arena
    cards: dict[str, CardEntry]
    card_terms: dict[str, Text]
    spirits: dict[str, Spirit]
    survivor: Survivor
    boss: BossSheet
    """The one that new matches are played against."""
    notices: dict[str, Notice]
    timelines: dict[str, tuple[Step, ...]]
    fades: dict[str, Fade]
    sounds: dict[str, str]
    sprites: dict[str, Sprite]


def catalog(content: Content) -> Catalog:
    classes: dict[str, BaseClass | AdvancedClass] = {**content.classes, **content.advancements}
    return Catalog(
        content_version=content.version,
        classes={key: _class_entry(row, content) for key, row in classes.items()},
        skills={key: _skill_entry(skill, content) for key, skill in content.skills.items()},
        progression=content.progression,
        combat=content.combat,
        enemies=content.enemies,
        arena=content.arena,
        cards={key: _card_entry(card, content) for key, card in content.cards.items()},
        card_terms=TERMS,
        spirits=content.spirits,
        survivor=content.survivor,
        boss=content.boss.roster[content.boss.opponent],
        notices=content.presentation.notices,
        timelines=content.presentation.timelines,
        fades=content.presentation.fades,
        sounds=content.presentation.sounds,
        sprites=content.presentation.sprites,
    )


def _class_entry(row: BaseClass | AdvancedClass, content: Content) -> ClassEntry:
    if isinstance(row, AdvancedClass):
        base, path = row.base_class, row.id
        levels = [content.progression.advancement_level, content.progression.enhancement_level]
    else:
        base, path = row.id, None
        levels = [1]
    tiers = []
    for tier, level in enumerate(levels, 1):
        form = form_of(content, base, path, tier)
        tiers.append(Tier(tier, level, form.base_stats, form.image))
    return ClassEntry(
        id=row.id,
        name=row.name,
        base_class=base if path else None,
        advancements=paths_of(content, row.id),
        skills=Skills(row.skill_w, row.skill_e),
        passives=tuple(
            each for each in content.passives.values() if each.hero_class in (base, path)
        ),
        tiers=tuple(tiers),
        **asdict(content.presentation.classes[row.id]),
    )


def _card_entry(card: Card, content: Content) -> CardEntry:
    awakenings = [one for one in content.cards.values() if one.kind == "awakening"]
    return CardEntry(
        **asdict(card),
        tags=tags_of(card, content.cards),
        awakens_into=tuple(one.id for one in awakenings if card.id in one.links),
    )


def _skill_entry(skill: Skill, content: Content) -> SkillEntry:
    look = content.presentation.skills.get(skill.id)
    return SkillEntry(**asdict(skill), **(asdict(look) if look else {}))
