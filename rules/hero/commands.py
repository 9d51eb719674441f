"""What can be asked of a hero. Rooms ask by letter: see `events.letters`."""

from events.base import Value
from events.character import Stat


class CreateHero(Value, frozen=True):
    hero_id: str
    player_id: str
    base_class: str
    bot: bool = False


class OwnersCommand(Value, frozen=True):
    """A command that only the hero's own player may give."""

    player_id: str


class SpendSp(OwnersCommand, frozen=True):
    stat: Stat
    points: int


class ResetSp(OwnersCommand, frozen=True):
    pass


class Advance(OwnersCommand, frozen=True):
    advanced_class: str
    expected_version: int | None = None


class Enhance(OwnersCommand, frozen=True):
    """Always refused, with the reason that fits: enhancement is automatic."""


class GrantXp(Value, frozen=True):
    amount: int
    source: str = "staff"
