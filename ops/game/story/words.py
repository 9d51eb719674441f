"""The names of the game's things, in the reader's language."""

from collections.abc import Mapping
from typing import Protocol, Self

from events.character import Stats
from ops.staff import words as staff
from rules.content import Content
from rules.text import Text

_TERMS = {
    "hp": Text("HP", "체력"),
    "attack": Text("Attack", "공격력"),
    "attackSpeed": Text("Attack speed", "공격속도"),
    "attackIntervalMs": Text("Attack interval (ms)", "공격 간격 (ms)"),
    "speed": Text("Speed", "이동속도"),
    "range": Text("Range", "사거리"),
    "arena": Text("Arena", "아레나"),
    "boss": Text("Boss", "보스"),
    "survivor": Text("Survivor", "서바이버"),
    "victory": Text("victory", "승리"),
    "defeat": Text("defeat", "패배"),
    "abandoned": Text("abandoned", "중단"),
    "basic": Text("basic attack", "기본 공격"),
}


class _Named(Protocol):
    @property
    def name(self) -> Text: ...


class Words(staff.Words):
    """What today's content does not know goes by its id."""

    content: Content

    @classmethod
    def of(cls, words: staff.Words) -> Self:
        return cls(words.content, words.locale, words.zone)

    def term(self, key: str) -> str:
        return _TERMS[key].say(self.locale) if key in _TERMS else key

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
        return self.say(
            f"{stats.hp} HP, {stats.attack} attack every {stats.attack_interval_ms} ms",
            f"체력 {stats.hp}, 공격력 {stats.attack}, 공격 간격 {stats.attack_interval_ms}ms",
        )


def _name(words: Words, key: str, *tables: Mapping[str, _Named]) -> str:
    named = (table[key].name.say(words.locale) for table in tables if key in table)
    return next(named, words.term(key))
