"""Who may play as a player. Tables hold this, since identities must be erasable and unique."""

from events.account import LoginKind
from events.base import Value
from events.times import to_datetime
from rules.refusal import Refusal, refusal

FIRST_LINK = "first"
"""The id of the link with which a player began."""

UNAUTHORIZED = refusal(
    "UNAUTHORIZED", "The token is not valid, or has expired. Please log in again."
)
ACCOUNT_ERASED = refusal("UNAUTHORIZED", "This account has been erased.")
ERASED_BY_PLAYER = refusal("LOGGED_OUT", "This account has been erased.")
"""For their other devices, which would otherwise log in again and store their identity anew."""
LOGGED_OUT = refusal("LOGGED_OUT", "You have been logged out.")


class Identity(Value, frozen=True):
    kind: LoginKind
    login: str
    """The SHA-256 of a device's secret, a studio's account id, or `ISSUER SUBJECT`."""


class Link(Value, frozen=True):
    identity: Identity
    linked_at: int


class Code(Value, frozen=True):
    made_at: int
    link: str | None
    """The link that used it or, until then, that made it. The code goes when that link does."""
    used: bool = False
    expires_at: int | None = None


class Revocations(Value, frozen=True):
    generation: int = 0
    """A token counts only in the generation in which it was issued."""
    logged_out_below: int = 0
    """Tokens of earlier generations were logged out. Any others were revoked by a ban."""
    tokens: tuple[tuple[str, int], ...] = ()
    """Those that were logged out alone, each with the time at which it expires anyway."""


class Ban(Value, frozen=True):
    at: int
    until: int | None
    hero_id: str = ""
    """The hero through whom support imposed it, if any."""


class Access(Value, frozen=True):
    links: dict[str, Link]
    """By id, the oldest first."""
    codes: dict[str, Code]
    """By hash, the oldest first."""
    revocations: Revocations
    ban: Ban | None
    """Only one that is in force."""
    erased: bool


class Grant(Value, frozen=True):
    """What a player's token says."""

    player_id: str
    token_id: str
    link: str
    generation: int
    expires_at: int


def refusal_of(grant: Grant, access: Access | None) -> Refusal | None:
    """After `UNAUTHORIZED` a client logs in again, and after the other refusals it stops."""
    if access is None:
        return UNAUTHORIZED
    if access.erased:
        return ACCOUNT_ERASED
    if access.ban is not None:
        return banned(access.ban.until)
    revoked = access.revocations
    if (
        grant.link not in access.links
        or grant.generation < revoked.logged_out_below
        or grant.token_id in dict(revoked.tokens)
    ):
        return LOGGED_OUT
    return None if grant.generation == revoked.generation else UNAUTHORIZED


def banned(until: int | None) -> Refusal:
    if until is None:
        return refusal("BANNED", "This account is banned.")
    end = f"{to_datetime(until):%Y-%m-%d %H:%M} UTC"
    return refusal("BANNED", "This account is banned until {end}.", end=end)
