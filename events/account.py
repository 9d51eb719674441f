"""What happens to a player's account, in the stream `account-PLAYERID`.

A link is named by an id of its own. The identity behind it is personal, and is in no event.
"""

from typing import ClassVar, Literal

from events.base import Event
from events.mail import Letter

ACCOUNT = "account"

LoginKind = Literal["device", "custom", "oidc"]


def account_stream(player_id: str) -> str:
    return f"{ACCOUNT}-{player_id}"


class AccountEvent(Event, frozen=True):
    private: ClassVar[bool] = True


class LoggedIn(AccountEvent, frozen=True, tag="LoggedIn"):
    link: str
    kind: LoginKind


class LoggedOut(AccountEvent, frozen=True, tag="LoggedOut"):
    everywhere: bool


class LoginLinked(AccountEvent, frozen=True, tag="LoginLinked"):
    link: str
    kind: LoginKind


class LoginUnlinked(AccountEvent, frozen=True, tag="LoginUnlinked"):
    link: str
    kind: LoginKind
    moved: bool = False
    """The device has gone to the player whose recovery code it gave."""


class RecoveryCodeMade(AccountEvent, frozen=True, tag="RecoveryCodeMade"):
    by_support: bool = False


class RecoveryCodeUsed(AccountEvent, frozen=True, tag="RecoveryCodeUsed"):
    link: str


class SessionStarted(AccountEvent, frozen=True, tag="SessionStarted"):
    session: str
    link: str
    client_version: str | None = None
    platform: str | None = None


class SessionEnded(AccountEvent, frozen=True, tag="SessionEnded"):
    session: str
    ended_at: int
    """Earlier than the commit, if the server that held the connection has died."""


class PlayerBanned(AccountEvent, frozen=True, tag="PlayerBanned"):
    until: int | None = None
    """Wall time in ms, or None for good."""
    outlasted: bool = False
    """A ban that was in force lasts at least as long, and holds."""


class PlayerUnbanned(AccountEvent, frozen=True, tag="PlayerUnbanned"):
    pass


class PlayerNoted(AccountEvent, frozen=True, tag="PlayerNoted"):
    """Staff left a note. Its text is personal, and is kept beside the commit."""


class AccountErased(AccountEvent, frozen=True, tag="AccountErased"):
    pass


class NoteMovedDevice(Letter, frozen=True, tag="NoteMovedDevice"):
    """To the account that has lost a device to a recovery."""

    link: str


class TakeSeatAway(Letter, frozen=True, tag="TakeSeatAway"):
    """To the room of a player who may play no more."""

    player_id: str
