"""Mail from support, with gold, or XP for a hero of the player's choice."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from sagwan import (
    Caller,
    Command,
    Context,
    Correction,
    Decision,
    Event,
    Id,
    Personal,
    Phrase,
    Refusal,
    Words,
    refusal,
)
from sagwan.game import GiveXp, hero
from sagwan.game.village.content import Gold
from sagwan.game.village.state import Mail, Village, village

MAX_MAIL = 100

NO_SUCH_MAIL = refusal(
    "NOT_FOUND", "There is no such mail. It may have been claimed, or have expired."
)
NEEDS_A_HERO = refusal("HERO_NEEDED", "Choose the hero who gets the XP.")
MAILBOX_FULL = refusal(
    "MAILBOX_FULL", "The player has {most} unclaimed letters already.", most=MAX_MAIL
)
EXPIRED_ALREADY = refusal("BAD_MESSAGE", "The expiry must be in the future.")


class SendMail(Correction):
    text: Annotated[Personal, Meta(max_length=2000, pattern=r"^(?=\s*\S)[^\x00]*$")]
    gold: Gold = 0
    xp: Annotated[int, Meta(ge=0, le=10**9)] = 0
    expires_at: datetime | None = None
    """In UTC, unless it has an offset."""

    def __post_init__(self) -> None:
        if self.expires_at and not 1970 < self.expires_at.year < 3000:
            raise ValueError("`expiresAt` must be between the years 1971 and 2999")


class WithdrawMail(Correction):
    mail_id: Id


class ClaimMail(Command):
    mail_id: Id
    hero_id: Id | None = None


class MailSent(Event):
    mail: Mail


class MailClaimed(Event):
    mail_id: str
    gold: int = 0
    xp: int = 0
    hero_id: str | None = None


class MailExpired(Event):
    mail_id: str


class MailWithdrawn(Event):
    mail_id: str


@village.correction(
    SendMail,
    Phrase("Send mail"),
    text=Phrase("What the player reads"),
    gold=Phrase("Gold"),
    xp=Phrase("XP for a hero of their choice"),
    expires_at=Phrase("Expiry (empty: none)"),
)
def send(state: Village, order: SendMail, context: Context) -> Decision:
    end = order.expires_at and order.expires_at.replace(tzinfo=order.expires_at.tzinfo or UTC)
    mail = _new_mail(context, order.text, order.gold, order.xp, end)
    if _has_expired(mail, context.now):
        return EXPIRED_ALREADY
    return MAILBOX_FULL if len(state.mail) >= MAX_MAIL else [MailSent(mail)]


@village.correction(WithdrawMail, Phrase("Withdraw mail"), mail_id=Phrase("Its number"))
def withdraw(state: Village, order: WithdrawMail, context: Context) -> Decision:
    return [MailWithdrawn(order.mail_id)] if _find(state, order.mail_id) else NO_SUCH_MAIL


@village.handler(ClaimMail)
async def check_the_hero(caller: Caller, command: ClaimMail) -> object:
    """A hero takes XP from any feature, so this is where its owner is checked."""
    if command.hero_id and isinstance(
        own := await caller.own(hero.stream(command.hero_id)), Refusal
    ):
        return own
    return await caller.order(village.name, command)


@village.command(ClaimMail, waits=True)
def claim(state: Village, command: ClaimMail, context: Context) -> Decision:
    if (mail := _find(state, command.mail_id)) is None or _has_expired(mail, context.now):
        return NO_SUCH_MAIL
    if not mail.xp:
        return [MailClaimed(mail.id, mail.gold)]
    if command.hero_id is None:
        return NEEDS_A_HERO
    claimed = MailClaimed(mail.id, mail.gold, mail.xp, command.hero_id)
    return [claimed, hero.send(command.hero_id, GiveXp(mail.xp, "staff"))]


@village.bounce(GiveXp)
def keep_the_xp(state: Village, letter: GiveXp, context: Context) -> Decision:
    """The hero was deleted in the same instant, so the XP waits for another."""
    return [MailSent(_new_mail(context, None, 0, letter.amount, None))]


@village.timer(lambda state: min(filter(None, map(_expiry_ms, state.mail)), default=None))
def expire(state: Village, context: Context) -> Decision:
    return [MailExpired(mail.id) for mail in state.mail if _has_expired(mail, context.now)]


@village.event(MailSent)
def sent(state: Village, event: MailSent) -> Village:
    return replace(state, mail=(*state.mail, event.mail))


@village.event(MailClaimed)
def claimed(state: Village, event: MailClaimed) -> Village:
    return _without(state, event.mail_id).plus(event.gold)


@village.event(MailExpired, "Mail {mail_id} expired")
def expired(state: Village, event: MailExpired) -> Village:
    return _without(state, event.mail_id)


@village.event(MailWithdrawn, "Mail {mail_id} was withdrawn")
def withdrawn(state: Village, event: MailWithdrawn) -> Village:
    return _without(state, event.mail_id)


@village.sentence(MailSent)
def tell_of_mail(event: MailSent, words: Words) -> str:
    mail = event.mail
    return words.say(
        "Got mail {id} with {gold:,} gold and {xp:,} XP (expiry: {expiry}): {text}",
        id=mail.id,
        gold=mail.gold,
        xp=mail.xp,
        expiry=words.time(end) if (end := _expiry_ms(mail)) else "–",
        text=mail.text or "–",
    )


@village.sentence(MailClaimed)
def tell_of_claim(event: MailClaimed, words: Words) -> str:
    id, gold = event.mail_id, event.gold
    if event.hero_id is None:
        return words.say("Claimed mail {id}: {gold:,} gold", id=id, gold=gold)
    return words.say(
        "Claimed mail {id}: {gold:,} gold, and {xp:,} XP for hero {hero}",
        id=id,
        gold=gold,
        xp=event.xp,
        hero=event.hero_id,
    )


def _new_mail(context: Context, text: str | None, gold: int, xp: int, end: datetime | None) -> Mail:
    """Its id is the version of its commit, so it is the same in the preview."""
    now = datetime.fromtimestamp(context.now // 1000, UTC)
    return Mail(str(context.version + 1), text, gold, xp, now, end)


def _find(state: Village, mail_id: str) -> Mail | None:
    return next((mail for mail in state.mail if mail.id == mail_id), None)


def _without(state: Village, mail_id: str) -> Village:
    return replace(state, mail=tuple(mail for mail in state.mail if mail.id != mail_id))


def _has_expired(mail: Mail, now: int) -> bool:
    return (end := _expiry_ms(mail)) is not None and end <= now


def _expiry_ms(mail: Mail) -> int | None:
    return round(mail.expires_at.timestamp() * 1000) if mail.expires_at else None
