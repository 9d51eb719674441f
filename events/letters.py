"""The commands that one actor leaves for another in the outbox.

A letter may wait there across an upgrade, so its name and fields are as fixed as an event's.
"""

from events.base import Value
from events.character import Character


class _Letter(Value, frozen=True, tag_field="type"):
    pass


class NoteSeat(_Letter, frozen=True, tag="NoteSeat"):
    room_id: str
    room_version: int


class ForgetSeat(_Letter, frozen=True, tag="ForgetSeat"):
    room_id: str
    room_version: int


class PayXp(_Letter, frozen=True, tag="PayXp"):
    amount: int
    match_id: str


class RefreshCharacter(_Letter, frozen=True, tag="RefreshCharacter"):
    character: Character


class Bounced(_Letter, frozen=True, tag="Bounced"):
    """Tells a sender that its letter will never take effect, so that it can undo its part."""

    letter: "Letter"
    receiver: str
    code: str
    """The refusal's, or `DROPPED` if an admin gave the letter up."""


Letter = NoteSeat | ForgetSeat | PayXp | RefreshCharacter | Bounced
