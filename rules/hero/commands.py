"""What can be asked of a hero. Rooms ask by letter: see `events.letters`."""

from events.base import Value
from events.character import Character, Stat
from events.hero import Banned, Erased, Noted, Unbanned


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


class Rename(OwnersCommand, frozen=True):
    """The name travels in the command's cause, so no rule sees it."""


class Delete(OwnersCommand, frozen=True):
    pass


class Restore(Value, frozen=True):
    pass


class GrantXp(Value, frozen=True):
    amount: int
    source: str = "staff"


class TakeBackXp(Value, frozen=True):
    amount: int


class RefundSp(Value, frozen=True):
    pass


class UndoAdvancement(Value, frozen=True):
    pass


class Rewind(Value, frozen=True):
    then: Character


class Record(Value, frozen=True):
    """Enters an act of staff that changes nothing about the character."""

    event: Banned | Unbanned | Noted | Erased


class IfUnchanged(Value, frozen=True):
    """A correction that holds only for the character on which it was previewed."""

    seen: Character
    command: object
