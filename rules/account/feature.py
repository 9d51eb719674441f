"""The feature that every app has. Its stream is the account's history, and its sessions."""

from msgspec.structs import replace

from events import account as events
from events.account import ACCOUNT, PlayerBanned, PlayerNoted, PlayerUnbanned
from events.base import Value
from rules.account.commands import BanPlayer, NoteErasure, NotePlayer, UnbanPlayer
from rules.features.context import Context
from rules.features.feature import Unfollowed
from rules.refusal import Decision, refusal

HOUR_MS = 3_600_000

NOT_BANNED = refusal("WRONG_STATE", "This player is not banned.")


class Account(Value, frozen=True):
    session: str | None = None
    """The one that is open."""
    banned: bool = False
    banned_until: int | None = None


account = Unfollowed(ACCOUNT, state=Account, owner="player")
account.events(
    *(events.LoggedIn, events.LoggedOut, events.LoginLinked, events.LoginUnlinked),
    *(events.RecoveryCodeMade, events.RecoveryCodeUsed, PlayerNoted, events.AccountErased),
)
account.letters(events.NoteMovedDevice, events.TakeSeatAway)
account.on_erasure(NoteErasure())
account.event(events.SessionStarted)(lambda state, event: replace(state, session=event.session))
account.event(events.SessionEnded)(lambda state, _: replace(state, session=None))
account.event(PlayerUnbanned)(lambda state, _: Account(state.session))
account.correction(NotePlayer)(lambda *_: [PlayerNoted()])


@account.event(PlayerBanned)
def _banned(state: Account, event: PlayerBanned) -> Account:
    return state if event.outlasted else Account(state.session, True, event.until)


def ban(state: Account, asked: BanPlayer, context: Context) -> list[PlayerBanned]:
    """The longer ban holds. To shorten one, support lifts it first."""
    until = context.now + asked.hours * HOUR_MS if asked.hours else None
    return [PlayerBanned(until, state.banned and outlasts(state.banned_until, until))]


def outlasts(end: int | None, other_end: int | None) -> bool:
    """Whether a ban lasts at least as long as another. None is for good."""
    return end is None or (other_end is not None and end >= other_end)


def unban(state: Account, _asked: UnbanPlayer, _context: Context) -> Decision:
    return [PlayerUnbanned()] if state.banned else NOT_BANNED


account.correction(BanPlayer)(ban)
account.correction(UnbanPlayer)(unban)
