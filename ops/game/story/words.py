"""The names of the game's things, in the reader's language."""

from collections.abc import Mapping
from typing import Protocol, Self

from msgspec.structs import asdict

from events.character import Stats
from ops.staff import words as staff
from rules.content import Content
from rules.text import Phrase, Text

_TERMS = {
    "hp": Phrase("HP"),
    "attack": Phrase("Attack"),
    "attackSpeed": Phrase("Attack speed"),
    "attackIntervalMs": Phrase("Attack interval (ms)"),
    "speed": Phrase("Speed"),
    "range": Phrase("Range"),
    "arena": Phrase("Arena"),
    "boss": Phrase("Boss"),
    "survivor": Phrase("Survivor"),
    "victory": Phrase("victory"),
    "defeat": Phrase("defeat"),
    "abandoned": Phrase("abandoned"),
    "basic": Phrase("basic attack"),
}


class _Named(Protocol):
    @property
    def name(self) -> Text: ...


class Words(staff.Words):
    """What today's content does not know goes by its id."""

    content: Content

    @classmethod
    def of(cls, words: staff.Words) -> Self:
        return cls(words.content, words.locale, words.zone, words.languages, words.content_names)

    def term(self, key: str) -> str:
        return self.say(_TERMS[key]) if key in _TERMS else key

    def hero_class(self, key: str) -> str:
        return _name(self, key, self.content.classes, self.content.advancements)

    def enemy(self, key: str) -> str:
        return _name(
            self, key, self.content.enemies, self.content.spirits, self.content.boss.roster
        )

    def cause(self, key: str) -> str:
        """A skill, a card or a boss's pattern."""
        patterns = (boss.patterns for boss in self.content.boss.roster.values())
        return _name(self, key, self.content.skills, self.content.cards, *patterns)

    def stats(self, stats: Stats) -> str:
        return self.say("{hp} HP, {attack} attack every {attack_interval_ms} ms", **asdict(stats))


def _name(words: Words, key: str, *tables: Mapping[str, _Named]) -> str:
    named = (table[key].name.say(words.locale) for table in tables if key in table)
    return next(named, words.term(key))
