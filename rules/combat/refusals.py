"""Why a match says no."""

from rules.refusal import Refusal, refusal
from rules.text import plural

DEAD = refusal("DEAD", "You cannot do that while fallen.")
STUNNED = refusal("STUNNED", "You are stunned.")
BUSY = refusal("WRONG_STATE", "You cannot dash until your current skill is over.")
MATCH_OVER = refusal("WRONG_STATE", "The match is over.")
NOT_IN_MATCH = refusal("WRONG_STATE", "You are not in this match.")
NOT_OFFERED = refusal("NOT_OFFERED", "That card is not on offer.")


def on_cooldown(left_ms: int) -> Refusal:
    tenths = -(-left_ms // 100)
    seconds = f"{tenths // 10}.{tenths % 10}"
    return refusal("ON_COOLDOWN", "That skill is ready in {seconds} s.", seconds=seconds)


def wrong_party_size(most: int) -> Refusal:
    return refusal(
        "WRONG_STATE",
        plural("This mode takes {count} player.", "This mode takes from 1 to {count} players."),
        count=most,
    )
