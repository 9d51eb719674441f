"""Sentences for the events of a hero's own stream."""

from collections.abc import Mapping

from msgspec.structs import asdict

from events import hero
from events.base import Event
from events.recovery import Recovered
from ops.game.story.words import Words
from ops.staff.account_sentences import ban_sentence
from ops.staff.isolation import legible
from ops.staff.sentences import ENGINE
from rules.text import Phrase

_SOURCES = {
    "match": Phrase("in a match"),
    "staff": Phrase("from staff"),
    "import": Phrase("by import"),
}
_WHY = {
    "staff": Phrase("by staff"),
    "overspent": Phrase("more was spent than earned"),
    "wrong_path": Phrase("it is not a path of this class"),
    "level_too_low": Phrase("the level is too low"),
    "not_advanced": Phrase("the hero has not advanced"),
    "no_such_tier": Phrase("there is no such tier"),
}


Renaming = tuple[str, str]
"""The old name and the new."""


def sentence(event: Event, words: Words, renamed: Renaming | None = None) -> str | None:
    return _growth(event, words) or _life(event, words, renamed) or _correction(event, words)


def renaming(names: Mapping[int, str], version: int) -> Renaming | None:
    """From a hero's names by version. None if that commit gave none, or they were erased."""
    earlier = [given for given in names if given < version]
    return (names[max(earlier)], names[version]) if earlier and version in names else None


def _life(event: Event, words: Words, renamed: Renaming | None) -> str | None:
    match event:
        case hero.HeroRenamed() if renamed:
            old, new = map(legible, renamed)
            return words.say("Renamed from “{old}” to “{new}”", old=old, new=new)
        case hero.HeroRenamed():
            return words.say("The hero was renamed")
        case hero.HeroDeleted():
            return words.say("The hero was deleted")
        case hero.HeroRestored():
            return words.say("The hero was restored")
        case _:
            return None


def _growth(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case hero.HeroCreated():
            name = words.hero_class(event.base_class)
            return say("Created as {name}", name=name)
        case hero.XpGained(amount=amount, xp=xp):
            source = say(_SOURCES[event.source]) if event.source in _SOURCES else event.source
            return say(
                "Gained {amount:,} XP {source}, {xp:,} in all", amount=amount, source=source, xp=xp
            )
        case hero.LeveledUp():
            return say("Reached level {level}", level=event.level)
        case hero.AdvancementOpened():
            choices = say(" or ").join(map(words.hero_class, event.choices))
            return say("May now advance to {choices}", choices=choices)
        case hero.SpSpent(points=points, sp=sp):
            stat = words.term(event.stat)
            return say("Spent {points} SP on {stat}, {sp} left", points=points, stat=stat, sp=sp)
        case hero.SpReset(why="asked", refunded=points):
            return say("Took back {points} SP", points=points)
        case hero.Advanced():
            name, stats = words.hero_class(event.advanced_class), words.stats(event.stats)
            return say("Advanced to {name}: {stats}", name=name, stats=stats)
        case hero.Enhanced():
            stats = words.stats(event.stats)
            return say("Enhanced to tier 2: {stats}", stats=stats)
        case hero.Rebalanced():
            stats = words.stats(event.stats)
            return say("Rebalanced by new content: {stats}", stats=stats)
        case _:
            return None


def _correction(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case hero.XpTakenBack(amount=amount, xp=xp):
            return say("{amount:,} XP taken back, {xp:,} left", amount=amount, xp=xp)
        case hero.HeroRewound():
            return say(
                "Rewound to version {version}: level {level}, {xp:,} XP ({change:+,})",
                version=event.to_version,
                level=event.level,
                xp=event.xp,
                change=event.xp_change,
            )
        case hero.LevelLowered():
            return say("Lowered to level {level}", level=event.level)
        case hero.SpReset(refunded=points):
            why = say(_WHY[event.why])
            return say("{points} SP refunded ({why})", points=points, why=why)
        case hero.AdvancementUndone():
            name, why = words.hero_class(event.was), say(_WHY[event.why])
            return say("Advancement to {name} undone ({why})", name=name, why=why)
        case hero.TierReset():
            why = say(_WHY[event.why])
            return say("Back at tier 1 ({why})", why=why)
        case hero.Banned():
            return ban_sentence(event.until, event.outlasted, words)
        case hero.Unbanned():
            return say("The ban is lifted")
        case hero.Noted():
            return say("Staff left a note")
        case hero.Erased():
            return say("The player's personal data was erased")
        case Recovered():
            return say(ENGINE[Recovered], **asdict(event))
        case _:
            return None
