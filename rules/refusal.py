"""A refusal is a value, not an exception: the rules return it, and it changes nothing."""

from events.base import Event, Value
from rules.text import Text


class Refusal(Value, frozen=True):
    code: str
    """One of the protocol's error codes."""
    message: Text

    @property
    def retryable(self) -> bool:
        return self.code in ("RATE_LIMITED", "UNAVAILABLE")


Decision = list[Event] | Refusal


def refusal(code: str, en: str, ko: str) -> Refusal:
    return Refusal(code, Text(en, ko))
