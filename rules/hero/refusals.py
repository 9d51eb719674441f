"""Why a hero says no."""

from rules.refusal import Refusal, refusal

NO_SUCH_HERO = refusal("NOT_FOUND", "There is no such hero.")
HERO_EXISTS = refusal("WRONG_STATE", "This hero exists already.")
NOT_YOUR_HERO = refusal("FORBIDDEN", "This is not your hero.")
NO_SUCH_CLASS = refusal("INVALID_CLASS", "A hero cannot start as that class.")
WRONG_PATH = refusal("INVALID_CLASS", "You cannot advance to that class.")
ALREADY_ADVANCED = refusal("ALREADY_ADVANCED", "You have already advanced.")
ALREADY_ENHANCED = refusal("ALREADY_ENHANCED", "You are already enhanced.")
NOT_ADVANCED_YET = refusal("NOT_ADVANCED_YET", "You must advance first.")
STATE_CHANGED = refusal("STATE_CHANGED", "Your hero has changed. Please check again.")


def too_low_to_advance(level: int) -> Refusal:
    return refusal("LEVEL_TOO_LOW", "You must be level {level} or higher to advance.", level=level)


def too_low_to_enhance(level: int) -> Refusal:
    return refusal("LEVEL_TOO_LOW", "Enhancement comes by itself at level {level}.", level=level)


def not_enough_sp(needed: int, held: int) -> Refusal:
    return refusal(
        "NOT_ENOUGH_SP", "That takes {needed} SP, and you have {held}.", needed=needed, held=held
    )
