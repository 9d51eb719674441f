"""Renaming a hero, deleting it, and bringing it back."""

from events.hero import HeroDeleted, HeroRenamed, HeroRestored
from rules.hero.commands import Delete, Rename, Restore
from rules.hero.state import Hero
from rules.refusal import Decision, refusal
from rules.text import plural

MAX_RENAMES = 100
"""Every former name is kept for support, so there must be an end to them."""

TOO_MANY_RENAMES = refusal(
    "FORBIDDEN",
    plural(
        "A hero can be renamed at most {count} time.",
        "A hero can be renamed at most {count} times.",
    ),
    count=MAX_RENAMES,
)
IS_SEATED = refusal("WRONG_STATE", "This hero is in a room. Leave the room first.")
NOT_DELETED = refusal("WRONG_STATE", "This hero is not deleted.")


def decide(hero: Hero, command: Rename | Delete | Restore) -> Decision:
    match command:
        case Rename():
            return TOO_MANY_RENAMES if hero.renames >= MAX_RENAMES else [HeroRenamed()]
        case Delete():
            return IS_SEATED if hero.rooms else [HeroDeleted()]
        case Restore():
            return [HeroRestored()] if hero.deleted else NOT_DELETED
