"""A refusal is a value, not an exception: the rules return it, and it changes nothing."""

from msgspec.structs import force_setattr

from events.base import Event, Value
from rules.text import Text

_UNWORDED = Text("", "")


class Refusal(Value, frozen=True):
    code: str
    """Capitals and underscores, such as `NOT_FOUND`. Clients act on it."""
    message: Text = _UNWORDED
    """Without one, players are shown the code in plain words."""

    def __post_init__(self) -> None:
        if self.message is _UNWORDED:
            plain = self.code.replace("_", " ").capitalize() + "."
            force_setattr(self, "message", Text(plain, plain))

    @property
    def retryable(self) -> bool:
        return self.code in ("RATE_LIMITED", "UNAVAILABLE")


Decision = list[Event] | Refusal


def refusal(code: str, en: str, ko: str) -> Refusal:
    return Refusal(code, Text(en, ko))
