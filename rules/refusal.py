"""A refusal is a value, not an exception: the rules return it, and it changes nothing."""

from typing import Any

from msgspec.structs import force_setattr

from events.base import Event, Value
from rules.languages import BUILT_IN, Languages
from rules.text import LanguageTag, Phrase, Text

_UNWORDED = Text("", "")


class Refusal(Value, frozen=True, omit_defaults=True):
    code: str
    """Capitals and underscores, such as `NOT_FOUND`. Clients act on it."""
    message: Text = _UNWORDED
    """Without one, players are shown the code in plain words."""
    phrase: Phrase | None = None
    values: tuple[tuple[str, str | int | float], ...] = ()
    """What `message` was filled in from, so that the player's node can say it in any language."""

    def __post_init__(self) -> None:
        if self.message is _UNWORDED:
            plain = self.code.replace("_", " ").capitalize() + "."
            force_setattr(self, "message", Text(plain, plain))

    @property
    def retryable(self) -> bool:
        return self.code in ("RATE_LIMITED", "UNAVAILABLE")

    def say(self, locale: LanguageTag, languages: Languages = BUILT_IN) -> str:
        if locale == "ko" and self.message.ko != self.message.en:
            return self.message.ko
        return languages.translate(locale, self.phrase or self.message.en, **dict(self.values))


Decision = list[Event] | Refusal


def refusal(code: str, en: str | Phrase, ko: str | None = None, **values: object) -> Refusal:
    """`values` fill the message's placeholders. Without `ko`, Korean comes from a `.po` file."""
    plain: dict[str, Any] = {k: v if type(v) in (int, float) else str(v) for k, v in values.items()}
    message = Text(BUILT_IN.translate("en", en, **plain), BUILT_IN.translate("ko", en, ko, **plain))
    if isinstance(en, str) and not values:
        return Refusal(code, message)
    return Refusal(code, message, Phrase(en) if isinstance(en, str) else en, tuple(plain.items()))
