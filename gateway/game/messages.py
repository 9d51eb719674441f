"""What the server sends only to a client of the built-in game."""

from events.character import Stats
from gateway.game.views import HeroView
from gateway.outbound import Message


class PlayerInfo(Message, frozen=True, tag="player_info"):
    player_id: str
    character: HeroView


class HeroInfo(Message, frozen=True, tag="hero_info", omit_defaults=True):
    """One of the player's own heroes was imported, repaired, renamed or restored or, with no
    `hero`, quarantined or deleted."""

    hero_id: str
    hero: HeroView | None
    at: str | None = None
    """The time of the hero's last commit."""
    deleted: bool = False


class PlayerAdvanced(Message, frozen=True, tag="player_advanced"):
    protocol_name = "PlayerAdvancedMessage"

    player_id: str
    advanced_class: str
    tier: int
    new_stats: Stats
