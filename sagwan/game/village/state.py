"""A player's village, and what they see of it."""

from datetime import datetime

from msgspec import field
from msgspec.structs import replace

from sagwan import Command, Context, Feature, Personal, Value


class Mail(Value):
    id: str
    text: Personal | None
    gold: int
    xp: int
    sent_at: datetime
    expires_at: datetime | None


class Pay(Value, omit_defaults=True):
    match_id: str
    gold: int
    opened: int | None = None
    """The difficulty that the match opened."""


class Village(Value):
    gold: int = 0
    traits: dict[str, int] = field(default_factory=dict)
    """The rank of each."""
    spent: int = 0
    """What was paid for those ranks."""
    mail: tuple[Mail, ...] = ()
    difficulties: dict[str, int] = field(default_factory=dict)
    """By mode, the highest that is open."""
    last_pay: Pay | None = None
    set_aside: tuple[Mail, ...] = ()
    """Unclaimed mail that a rewind took away, and that another may bring back."""

    def highest(self, mode: str) -> int:
        return self.difficulties.get(mode, 1)

    def plus(self, gold: int, **changes: object) -> "Village":
        return replace(self, gold=self.gold + gold, **changes)


village = Feature(
    "village", state=Village, owner="player", needs=["hero", "arena", "boss", "survivor"]
)


class GetVillage(Command):
    pass


class VillageView(Value, omit_defaults=True):
    gold: int
    traits: dict[str, int]
    mail: tuple[Mail, ...]
    refund: int = 0
    difficulties: dict[str, int] = field(default_factory=dict)
    last_pay: Pay | None = None


village.query(GetVillage)


@village.view(VillageView)
def view(state: Village, context: Context) -> VillageView:
    return VillageView(
        state.gold, state.traits, state.mail, state.spent, state.difficulties, state.last_pay
    )
