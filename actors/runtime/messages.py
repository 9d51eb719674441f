"""What is said to an actor, and what it answers."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from actors.runtime.loop_actor import Signal
from events.base import Commit, Value
from persistence.db.changes import Change
from persistence.errors import StoreError
from persistence.streams.rows import Cause
from rules.refusal import refusal

S = TypeVar("S")


class Request(Value, frozen=True):
    """A command of the rules. The answer is `Accepted` or a `Refusal`."""

    command: Any
    cause: Cause | None = None
    along: Sequence[Change] = ()
    """Written in the commit's transaction, if there is a commit."""


class Read(Value, frozen=True):
    """The answer is the state, None if the stream has not begun, or a `Refusal`."""


class Look(Read, frozen=True):
    """The answer is `Seen`, or a `Refusal`."""


class Seen(Value, frozen=True):
    state: Any
    """None if the stream has not begun."""
    version: int


class Order(Value, frozen=True):
    """A player's command, or a correction by staff, for a feature's own rules."""

    command: Any
    player_id: str = ""
    expected_version: int | None = None


class Nudge(Signal):
    WAKE = "wake"
    """Something may be due: a timer has fired, or a player has connected or disconnected."""
    MAIL = "mail"
    """There are letters in the outbox."""
    RELOAD = "reload"
    """Someone other than the actor has repaired or quarantined the stream."""


class Accepted(Value, Generic[S], frozen=True):
    state: S
    commit: Commit | None
    """None if there was nothing to do."""


class Unchanged(Accepted[S], frozen=True):
    """From a feature's actor that had nothing to do. Its state does not hold its version."""

    version: int


class Sender:
    """The source of commands: one connection, or one request by staff.

    In a cluster, it tracks whether a command may still be in flight. On a lone server it does
    nothing.
    """

    async def start(self) -> None:
        """For a connection, as soon as its player is known. It may raise any `StoreError`."""

    def stamp(self, cause: Cause) -> Cause:
        """The cause to send a command with."""
        return cause

    def note_unknown_outcome(self) -> None:
        """A command was sent, and may or may not take effect."""

    async def withdraw_earlier(self) -> None:
        """Stops the commands still in flight from this sender, and from earlier ones of its name.

        Afterwards each is either in the log or never will be. It may raise `Withdrawn`, or any
        other `StoreError`.
        """


class Withdrawn(StoreError):
    def __init__(self) -> None:
        super().__init__("a later connection or request has withdrawn this one's commands")


UNAVAILABLE = refusal("UNAVAILABLE", "The server could not finish that. Please try again.")
QUARANTINED = refusal(
    "QUARANTINED", "These records are damaged, and are set aside until support has repaired them."
)
COMMAND_ID_REUSED = refusal("COMMAND_ID_REUSED", "This id was used for another command.")
PREVIEW_IS_STALE = refusal(
    "STATE_CHANGED", "This has changed since the preview. Please look at it again."
)
