"""What each command does to a player's access: its events, and the access afterwards."""

from collections.abc import Sequence

from msgspec.structs import replace

from events import account as events
from events.base import Event
from rules.account import commands, feature
from rules.account.access import (
    ACCOUNT_ERASED,
    Access,
    Ban,
    Code,
    Identity,
    Link,
    Revocations,
    banned,
    refusal_of,
)
from rules.account.feature import Account
from rules.features.context import Context
from rules.refusal import Refusal, refusal

MAX_LINKS = 20
MAX_CODES = 10
MAX_REVOKED_TOKENS = 100
SUPPORT_CODE_MS = 7 * 24 * 3_600_000

IDENTITY_TAKEN = refusal(
    "IDENTITY_TAKEN", "That device or account belongs to another player. Nothing was changed."
)
TOO_MANY_LINKS = refusal("TOO_MANY_LINKS", "Remove a linked device or account first.")
NO_SUCH_LINK = refusal("NOT_FOUND", "There is no such link.")
LAST_LINK = refusal("LAST_LINK", "This is your only way to log in, so it cannot be removed.")
STUDIOS_LINK = refusal("FORBIDDEN", "The link to the game's own account cannot be removed.")
WRONG_CODE = refusal("UNAUTHORIZED", "The recovery code is wrong, or has been used.")

Outcome = tuple[Sequence[Event], Access] | Refusal


def decide(access: Access, command: object, context: Context) -> Outcome:
    """The caller has made sure that no other player holds an identity that is to be linked."""
    match command:
        case commands.WithToken():
            return refusal_of(command.grant, access) or decide(access, command.command, context)
        case commands.NoteErasure():
            return [events.AccountErased()], access
        case events.NoteMovedDevice():
            return [events.LoginUnlinked(command.link, "device", moved=True)], access
        case commands.NotePlayer():
            return [events.PlayerNoted()], access
        case commands.BanPlayer():
            return _ban(access, command, context)
        case commands.UnbanPlayer():
            lifted = feature.unban(with_ban(Account(), access), command, context)
            # A ban of the first release has left its player's tokens as they were.
            after = replace(_revoked(access), ban=None)
            return lifted if isinstance(lifted, Refusal) else (lifted, after)
        case _ if access.erased:
            return ACCOUNT_ERASED
        case commands.AddLink():
            return _link(access, command.identity, context)
        case commands.RemoveLink():
            return _unlink(access, command.link)
        case commands.MakeCode():
            code = Code(context.now, command.link)
            return [events.RecoveryCodeMade()], _with_code(access, command.code_hash, code)
        case commands.UseCode():
            return _use_code(access, command, context)
        case commands.Relink():
            return _relink(access, command, context.now)
        case commands.LogOut():
            return _log_out(access, command, context.now)
        case _:
            raise TypeError(f"an account does not understand {type(command).__name__}")


def with_ban(state: Account, access: Access) -> Account:
    """The stream lacks a ban from before it began, and does not see one run out."""
    ban = access.ban
    return Account(state.session, ban is not None, ban.until if ban else None)


def link_of(access: Access, identity: Identity) -> str | None:
    return next((id for id, link in access.links.items() if link.identity == identity), None)


def without_link(access: Access, id: str) -> Access:
    """Its codes go too, or a lost device could come back with one."""
    return replace(
        access,
        links={other: link for other, link in access.links.items() if other != id},
        codes={key: code for key, code in access.codes.items() if code.link != id},
    )


def _link(access: Access, identity: Identity, context: Context) -> Outcome:
    if link_of(access, identity) is not None:
        return [], access
    if len(access.links) >= MAX_LINKS:
        return TOO_MANY_LINKS
    id = context.new_id()
    links = access.links | {id: Link(identity, context.now)}
    return [events.LoginLinked(id, identity.kind)], replace(access, links=links)


def _unlink(access: Access, id: str) -> Outcome:
    if (link := access.links.get(id)) is None:
        return NO_SUCH_LINK
    if len(access.links) == 1:
        return LAST_LINK
    if link.identity.kind == "custom":  # No player could link it again.
        return STUDIOS_LINK
    return [events.LoginUnlinked(id, link.identity.kind)], without_link(access, id)


def _with_code(access: Access, code_hash: str, code: Code) -> Access:
    """Makes room by dropping a used code or, failing that, the oldest."""
    kept = sorted(access.codes.items(), key=lambda entry: not entry[1].used)[1 - MAX_CODES :]
    return replace(access, codes=dict(kept) | {code_hash: code})


def _use_code(access: Access, command: commands.UseCode, context: Context) -> Outcome:
    code, known = access.codes.get(command.code_hash), link_of(access, command.device)
    if code is None or (code.used and code.link != known):
        return WRONG_CODE
    if not code.used and code.expires_at is not None and code.expires_at <= context.now:
        return WRONG_CODE
    if access.ban is not None:
        return banned(access.ban.until)
    if code.used:
        return [], access
    told: list[Event] = []
    if known is None and len(access.links) >= MAX_LINKS:
        # A refusal would lock the player out, since only one who is logged in can remove a link.
        oldest = next((id for id, it in access.links.items() if it.identity.kind == "device"), None)
        if oldest is not None:
            told, access = [events.LoginUnlinked(oldest, "device")], without_link(access, oldest)
    if isinstance(linked := _link(access, command.device, context), Refusal):
        return linked
    linking, access = linked
    id = str(link_of(access, command.device))
    codes = access.codes | {command.code_hash: replace(code, link=id, used=True)}
    return [*told, *linking, events.RecoveryCodeUsed(id)], replace(access, codes=codes)


def _relink(access: Access, command: commands.Relink, now: int) -> Outcome:
    told: list[Event] = []
    if command.remove_links:
        for id, link in access.links.items():
            if link.identity.kind != "custom":
                told.append(events.LoginUnlinked(id, link.identity.kind))
                access = without_link(access, id)
        told.append(events.LoggedOut(everywhere=True))
        access = replace(_revoked(access, logged_out=True), codes={})
    code = Code(now, None, expires_at=now + SUPPORT_CODE_MS)
    told.append(events.RecoveryCodeMade(by_support=True))
    return told, _with_code(access, command.code_hash, code)


def _log_out(access: Access, command: commands.LogOut, now: int) -> Outcome:
    earlier = [entry for entry in access.revocations.tokens if entry[1] > now]
    if command.everywhere or len(earlier) >= MAX_REVOKED_TOKENS:
        return [events.LoggedOut(everywhere=True)], _revoked(access, logged_out=True)
    tokens = (*earlier, (command.grant.token_id, command.grant.expires_at))
    after = replace(access, revocations=replace(access.revocations, tokens=tokens))
    return [events.LoggedOut(everywhere=False)], after


def _ban(access: Access, command: commands.BanPlayer, context: Context) -> Outcome:
    [event] = feature.ban(with_ban(Account(), access), command, context)
    hero_id = command.hero_id if isinstance(command, commands.BanThroughHero) else ""
    ban = access.ban if event.outlasted else Ban(context.now, event.until, hero_id)
    return [event], replace(_revoked(access), ban=ban)


def _revoked(access: Access, *, logged_out: bool = False) -> Access:
    """With every token revoked."""
    generation = access.revocations.generation + 1
    if logged_out:
        return replace(access, revocations=Revocations(generation, logged_out_below=generation))
    return replace(access, revocations=replace(access.revocations, generation=generation))
