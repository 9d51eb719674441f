"""Heroes and rooms, as the server shows them."""

from typing import Literal

import msgspec

Mode = Literal["arena", "boss", "survivor"]
Stat = Literal["hp", "attack", "attackSpeed", "speed", "range"]


class View(msgspec.Struct, frozen=True, rename="camel"):
    """Fields that a newer server adds are ignored."""


class Stats(View, frozen=True):
    hp: int
    attack: int
    attack_interval_ms: int
    speed: int
    range: int


class SpUpgrades(View, frozen=True):
    """The points spent on each stat."""

    hp: int = 0
    attack: int = 0
    attack_speed: int = 0
    speed: int = 0
    range: int = 0


class Skills(View, frozen=True):
    w: str
    e: str


class Hero(View, frozen=True, kw_only=True):
    id: str
    name: str | None = None
    """None once erased. Events hold no names, so a newcomer has none until their `PlayerInfo`."""
    base_class: str = msgspec.field(name="class")
    level: int
    advanced_class: str | None
    tier: int
    sp_upgrades: SpUpgrades
    sp: int
    """Unspent."""
    xp: int
    """The total."""
    stats: Stats
    base_stats: Stats
    """The stats of the class and tier, before SP."""
    skills: Skills
    image: str
    version: int

    @property
    def stream(self) -> str:
        return f"hero-{self.id}"


class Seat(View, frozen=True):
    player_id: str
    connected: bool
    character: Hero


class Room(View, frozen=True):
    id: str
    code: str
    mode: str
    status: Literal["lobby", "playing", "ended"]
    host_id: str | None
    players: tuple[Seat, ...]
    match_id: str | None
    t: int
    """The match clock in ms."""
    version: int

    @property
    def stream(self) -> str:
        return f"room-{self.id}"


class Login(View, frozen=True):
    player_id: str
    token: str

    def __repr__(self) -> str:
        return f"Login(player_id={self.player_id!r}, token=...)"
