"""What can be asked of an account."""

from typing import Annotated, Any

from msgspec import Meta

from events.account import LoggedIn, SessionStarted
from events.base import Value
from rules.account.access import Grant, Identity
from rules.features.messages import Correction

MAX_BAN_HOURS = 10 * 366 * 24

Hours = Annotated[int, Meta(ge=1, le=MAX_BAN_HOURS)]


class NoteLogin(Value, frozen=True):
    event: LoggedIn


class StartSession(Value, frozen=True):
    event: SessionStarted


class EndSession(Value, frozen=True):
    session: str


class NoteErasure(Value, frozen=True):
    pass


class WithToken(Value, frozen=True):
    """A player's own command. The token may have been revoked while it was on its way."""

    grant: Grant
    command: Any


class AddLink(Value, frozen=True):
    identity: Identity


class RemoveLink(Value, frozen=True):
    link: str


class MakeCode(Value, frozen=True):
    code_hash: str
    link: str
    """That of the token which asks."""


class UseCode(Value, frozen=True):
    code_hash: str
    device: Identity


class Relink(Value, frozen=True):
    """Support's recovery code, for a player who has lost every way in."""

    code_hash: str
    remove_links: bool


class LogOut(Value, frozen=True):
    grant: Grant
    everywhere: bool


class BanPlayer(Correction, frozen=True, tag="ban"):
    hours: Hours | None = None
    """Without it, for good."""


class BanThroughHero(BanPlayer, frozen=True, kw_only=True):
    hero_id: str


class UnbanPlayer(Correction, frozen=True, tag="unban"):
    pass


class NotePlayer(Correction, frozen=True, tag="note"):
    pass
