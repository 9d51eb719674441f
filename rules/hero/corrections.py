"""The only ways to lower a hero. Staff alone may ask for them."""

from functools import reduce

from events.base import Event
from events.character import Character, SpUpgrades
from events.hero import AdvancementOpened, LevelLowered, XpTakenBack
from rules.content import Content
from rules.hero.formulas import level_at, paths_of
from rules.hero.repairs import refunded, repairs, undone
from rules.hero.state import changed
from rules.refusal import Decision, Refusal, refusal

PREVIEW_IS_STALE = refusal(
    "STATE_CHANGED", "The hero has changed since the preview. Please look at it again."
)
NO_SP_SPENT = refusal("WRONG_STATE", "This hero has spent no SP.")
NOT_ADVANCED = refusal("NOT_ADVANCED_YET", "This hero has not advanced.")
CLASS_WITHDRAWN = refusal(
    "INVALID_CLASS",
    "The hero's class is not in today's content, so its stats cannot be worked out.",
)


def take_back_xp(character: Character, amount: int, content: Content) -> Decision:
    if amount <= 0:
        raise ValueError("the XP to take back must be positive")
    if amount > character.xp:
        return _only_has(character.xp)
    if character.base_class not in content.classes:
        return CLASS_WITHDRAWN
    xp = character.xp - amount
    events: list[Event] = [XpTakenBack(amount, xp)]
    level = level_at(xp, content.progression)
    if level < character.level:
        lost_sp = (character.level - level) * content.progression.sp_per_level
        events.append(LevelLowered(level, character.sp - lost_sp))
    return [*events, *repairs(reduce(changed, events, character), content)]


def refund_sp(character: Character) -> Decision:
    return NO_SP_SPENT if character.sp_upgrades == SpUpgrades() else [refunded(character, "staff")]


def undo_advancement(character: Character, content: Content) -> Decision:
    if character.advanced_class is None:
        return NOT_ADVANCED
    if character.base_class not in content.classes:
        return CLASS_WITHDRAWN
    undoing = undone(character, "staff", content)
    events = [undoing, *repairs(changed(character, undoing), content)]
    if character.level >= content.progression.advancement_level:
        events.append(AdvancementOpened(paths_of(content, character.base_class)))
    return events


def _only_has(xp: int) -> Refusal:
    return refusal("WRONG_STATE", "This hero has only {xp:,} XP.", xp=xp)
