"""Words for players, in both languages."""

from typing import Literal

from events.base import Value

Locale = Literal["en", "ko"]


class Text(Value, frozen=True):
    en: str
    ko: str

    def say(self, locale: Locale) -> str:
        return self.ko if locale == "ko" else self.en
