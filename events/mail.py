"""Letters: the commands that one actor leaves for another in the outbox."""

from typing import Any, ClassVar, Generic

from typing_extensions import TypeVar

from events.base import Event, Value

L = TypeVar("L", default=Any)
"""Any of an app's letters."""


class Letter(Value, frozen=True, tag_field="type"):
    """A command from one actor to another.

    It may wait in the outbox across an upgrade, so its name and fields are as fixed as an event's.
    """


class Bounced(Letter, Generic[L], frozen=True, tag="Bounced", omit_defaults=True):
    """Tells a sender that its letter will never take effect, so that it can undo its part."""

    letter: L
    receiver: str
    code: str
    """The refusal's code, or `DROPPED` if an admin gave the letter up."""
    message: dict[str, str] | None = None
    """The refusal's message, by language."""


class LetterBounced(Event, frozen=True, tag="LetterBounced"):
    """Opens the commit in which a sender undoes its part, and keeps the refusal for a resend."""

    private: ClassVar[bool] = True

    letter: str
    receiver: str
    code: str
    message: dict[str, str] | None = None
