"""One saved hero on its way in, and the report on it."""

import re
import unicodedata
from typing import Literal

from msgspec.structs import astuple

from events.base import Event, Value
from events.hero import AdvancementUndone, Enhanced, SpReset, TierReset
from gateway.game.views import HeroView
from rules.combat.names import is_reserved
from rules.hero.saved import SavedHero
from rules.names import is_visible

MAX_ID = MAX_NAME = 64
MAX_EXTERNAL_ID = 256
MAX_BATCH = 200
MAX_NUMBER = 10**9

Status = Literal["imported", "repaired", "skipped", "refused"]

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d", re.IGNORECASE)
_TIER_FAULTS = {
    "not_advanced": "needs an advanced class",
    "level_too_low": "needs a higher level",
    "no_such_tier": "does not exist",
}


class Entry(SavedHero, frozen=True, kw_only=True):
    name: str
    external_id: str | None = None
    """The owner's account in the studio's own system."""


class Report(Value, frozen=True):
    status: Status
    hero: HeroView | None
    notes: list[str]


def refused(*notes: str) -> Report:
    return Report("refused", None, list(notes))


def faults_of(entry: Entry) -> list[str]:
    """What is wrong with it under any content."""
    faults = [
        _text_fault("id", entry.id, MAX_ID),
        _text_fault("name", entry.name, MAX_NAME),
        _text_fault("externalId", entry.external_id, MAX_EXTERNAL_ID),
        _text_fault("advancedClass", entry.advanced_class, MAX_ID),
    ]
    if entry.name.strip() and not is_visible(entry.name):
        faults.append("name has nothing visible in it")
    if is_reserved(entry.id):
        faults.append(f"id {entry.id!r} would name a monster in a match; give the hero another")
    # An id is a part of staff URLs.
    if "/" in entry.id or entry.id in (".", "..") or not entry.id.isprintable():
        faults.append(f"id {entry.id!r} cannot hold a slash or an invisible character")
    for field, text in (("id", entry.id), ("externalId", entry.external_id or "")):
        if _ROUNDED.fullmatch(text):
            faults.append(f"{field} {text} was rounded by a spreadsheet; save the column as text")
    if not all(0 <= points <= MAX_NUMBER for points in astuple(entry.sp_upgrades)):
        faults.append(f"the SP spent on a stat (spUpgrades) must be from 0 to {MAX_NUMBER:,}")
    if abs(entry.tier) > MAX_NUMBER:
        faults.append(f"tier {entry.tier} is far too large")
    return [fault for fault in faults if fault]


def note_on(repair: Event, entry: Entry) -> str:
    match repair:
        case AdvancementUndone(why="wrong_path"):
            return f"advancedClass {repair.was!r} is no path of the {entry.base_class}: cleared"
        case AdvancementUndone():
            return f"level {entry.level} is too low for advancedClass {repair.was}: cleared"
        case TierReset():
            return f"tier {repair.was} {_TIER_FAULTS[repair.why]}: set to 1"
        case Enhanced():
            return f"tier 2 is due at level {entry.level}: enhanced"
        case SpReset():
            return f"{repair.refunded:,} SP spent, but only {repair.sp:,} earned: all refunded"
        case _:
            raise TypeError(f"{type(repair).__name__} is not a repair")


def _text_fault(field: str, text: str | None, limit: int) -> str | None:
    if text is None:
        return None
    if not text.strip():
        return f"{field} is missing"
    if len(text) > limit:
        return f"{field} is longer than {limit} characters"
    if odd := next((c for c in text if unicodedata.category(c) in ("Cc", "Cs")), None):
        return f"{field} holds a line break or another control code, {odd!a}"
    return None
