"""An account's events, in sentences for support."""

from events import account
from events.account import LoginKind
from events.base import Event
from ops.staff.words import Words
from rules.account import feature
from rules.text import Phrase

TOLD = feature.account.event_types

_KINDS: dict[LoginKind, Phrase] = {
    "device": Phrase("a device"),
    "custom": Phrase("the studio's account"),
    "oidc": Phrase("a provider's account"),
}


def sentence(event: Event, words: Words) -> str | None:
    say = words.say
    match event:
        case account.LoggedIn(link, kind):
            return say("Logged in with {what} ({link})", what=say(_KINDS[kind]), link=link)
        case account.LoggedOut(everywhere):
            return say("Logged out everywhere") if everywhere else say("Logged out")
        case account.LoginLinked(link, kind):
            return say("Linked {what} ({link})", what=say(_KINDS[kind]), link=link)
        case account.LoginUnlinked(link, moved=True):
            return say("A device ({link}) went to another player by a recovery code", link=link)
        case account.LoginUnlinked(link, kind):
            return say("Removed the link to {what} ({link})", what=say(_KINDS[kind]), link=link)
        case account.RecoveryCodeMade(by_support):
            return (
                say("Got a recovery code from support")
                if by_support
                else say("Made a recovery code")
            )
        case account.RecoveryCodeUsed(link):
            return say("Used a recovery code on a device ({link})", link=link)
        case account.SessionStarted(_, link, version, platform):
            client = " ".join(filter(None, (platform, version)))
            return say("Connected ({client})", client=", ".join(filter(None, (link, client))))
        case account.SessionEnded(_, ended_at):
            return say("Disconnected at {time}", time=words.time(ended_at))
        case account.PlayerBanned():
            return ban_sentence(event.until, event.outlasted, words)
        case account.PlayerUnbanned():
            return say("The player's ban was lifted")
        case account.PlayerNoted():
            return say("A note on the player")
        case account.AccountErased():
            return say("The account was erased")
    return None


def ban_sentence(until: int | None, outlasted: bool, words: Words) -> str:
    if until is None:
        asked = words.say("The player is banned for good")
    else:
        asked = words.say("The player is banned until {end}", end=words.time(until))
    longer = words.say("A longer ban is in force, and holds. To shorten it, lift it first")
    return f"{asked}. {longer}" if outlasted else asked
