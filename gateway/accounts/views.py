"""What the account routes take and give."""

from typing import Annotated

from msgspec import Meta

from events.account import LoginKind
from events.base import Value
from events.times import to_iso
from gateway.accounts.providers import provider_of
from rules.account.access import Access

DeviceId = Annotated[str, Meta(min_length=16, max_length=128)]
IdToken = Annotated[str, Meta(min_length=1, max_length=16_384)]


class GuestLogin(Value, frozen=True):
    device_id: DeviceId


class OidcLogin(Value, frozen=True):
    id_token: IdToken


class Recovery(Value, frozen=True):
    code: Annotated[str, Meta(min_length=1, max_length=128)]
    device_id: DeviceId


class RecoveryCode(Value, frozen=True):
    code: str


class NewLink(Value, frozen=True, omit_defaults=True):
    """One of the two."""

    device_id: DeviceId | None = None
    id_token: IdToken | None = None


class Logout(Value, frozen=True, omit_defaults=True):
    everywhere: bool = False


class LinkView(Value, frozen=True):
    id: str
    kind: LoginKind
    provider: str | None
    """The issuer, for the kind `oidc`."""
    linked_at: str
    current: bool
    """Whether the caller's token came by this link."""


class AccountView(Value, frozen=True):
    player_id: str
    links: list[LinkView]
    recovery_codes: int
    """How many have not been used."""


BODIES = (GuestLogin, OidcLogin, Recovery, RecoveryCode, NewLink, Logout, AccountView)


def account_view(player_id: str, access: Access, now: int, current: str = "") -> AccountView:
    links = [
        LinkView(
            id, it.identity.kind, provider_of(it.identity), to_iso(it.linked_at), id == current
        )
        for id, it in access.links.items()
    ]
    unused = (code for code in access.codes.values() if not code.used)
    return AccountView(player_id, links, sum(now < (code.expires_at or now + 1) for code in unused))
