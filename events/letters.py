"""The built-in game's letters."""

from typing import Annotated

from msgspec import Meta

from events import mail
from events.character import Character


class NoteSeat(mail.Letter, frozen=True, tag="NoteSeat"):
    room_id: str
    room_version: int


class ForgetSeat(mail.Letter, frozen=True, tag="ForgetSeat"):
    room_id: str
    room_version: int


class PayXp(mail.Letter, frozen=True, tag="PayXp"):
    amount: int
    match_id: str


class RefreshCharacter(mail.Letter, frozen=True, tag="RefreshCharacter", omit_defaults=True):
    character: Character
    on_seating: bool = False
    """It then holds whatever its version, since the seat may have one that the store has lost."""
    named_at: int = 0
    """The hero's version at its last rename, or 0 if there was none."""


class GiveXp(mail.Letter, frozen=True, tag="GiveXp"):
    """For a studio's feature to reward a hero. `source` names it in the hero's history."""

    amount: Annotated[int, Meta(ge=1, le=10**9)]
    source: str


Letter = NoteSeat | ForgetSeat | PayXp | RefreshCharacter | GiveXp
