"""A match as pure functions: all that a room needs to run one, whatever the mode."""

from rules.match.decisions import (
    abandon,
    act,
    break_off,
    max_players,
    remove_hero,
    start,
    tick,
    update_hero,
)
from rules.match.state import Match, fold, hp_of, public

__all__ = [
    "Match",
    "abandon",
    "act",
    "break_off",
    "fold",
    "hp_of",
    "max_players",
    "public",
    "remove_hero",
    "start",
    "tick",
    "update_hero",
]
