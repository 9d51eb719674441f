"""What a client may send. Fields that are not named here are ignored."""

import re
from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from events.base import Value
from events.character import Stat
from events.room import Mode
from rules.refusal import Refusal, refusal
from rules.text import Locale

# No control characters: PostgreSQL cannot store a NUL, and a terminal obeys an escape.
PRINTABLE = r"^[^\x00-\x1f\x7f-\x9f]*$(?!\n)"

Id = Annotated[str, Meta(min_length=1, max_length=64, pattern=PRINTABLE)]
Name = Annotated[str, Meta(min_length=1, max_length=64, pattern=r"^(?=.*\S)" + PRINTABLE[1:])]
Version = Annotated[int, Meta(ge=0, le=2**53)]
Axis = Annotated[float, Meta(ge=-1, le=1)]
Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Message(Value, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Hello(Message, frozen=True, tag="hello"):
    token: str
    locale: Locale | None = None
    resume: dict[str, Version] | None = None
    instance: Id | None = None
    """Random, and the same on every connection of one running client."""
    resume_at: dict[str, Annotated[datetime, Meta(tz=True)]] | None = None
    """The `at` of the commits in `resume`."""


class Ping(Message, frozen=True, tag="ping"):
    pass


class Command(Message, frozen=True):
    id: Id


class CreateHero(Command, frozen=True, tag="create_hero"):
    name: Name
    base_class: Id = field(name="class")
    bot: bool = False


class GetHero(Command, frozen=True, tag="get_hero"):
    hero_id: Id


class SpendSp(Command, frozen=True, tag="spend_sp"):
    hero_id: Id
    stat: Stat
    points: Annotated[int, Meta(ge=1, le=2**53)]


class ResetSp(Command, frozen=True, tag="reset_sp"):
    hero_id: Id


class AdvancementRequest(Command, frozen=True, tag="advancement_request"):
    hero_id: Id
    advanced_class: Id
    expected_version: Version | None = None


class Advancement(Command, frozen=True, tag="advancement"):
    hero_id: Id
    advanced_class: Id
    tier: Literal[1, 2]
    expected_version: Version | None = None


class CreateRoom(Command, frozen=True, tag="create_room"):
    hero_id: Id
    mode: Mode


class JoinRoom(Command, frozen=True, tag="join_room"):
    room_id: Id
    hero_id: Id


class QuickJoin(Command, frozen=True, tag="quick_join"):
    hero_id: Id
    mode: Mode


class GetRoom(Command, frozen=True, tag="get_room"):
    room_id: Id


class LeaveRoom(Command, frozen=True, tag="leave_room"):
    room_id: Id


class ListRooms(Command, frozen=True, tag="list_rooms"):
    mode: Mode | None = None


class StartMatch(Command, frozen=True, tag="start_match"):
    room_id: Id
    phase: Annotated[int, Meta(ge=1, le=100)] | None = None
    practice: bool = False


class UseSkill(Command, frozen=True, tag="use_skill"):
    slot: Literal["w", "e"]
    x: Coordinate
    y: Coordinate


class PickCard(Command, frozen=True, tag="pick_card"):
    card: Id


class ChooseAwakening(Command, frozen=True, tag="choose_awakening"):
    card: Id


class Control(Message, frozen=True, kw_only=True):
    """An input: it has no id and gets no reply."""

    seq: Version | None = None


class Move(Control, frozen=True, tag="move"):
    x: Axis
    y: Axis


class Jump(Control, frozen=True, tag="jump"):
    pass


class Dodge(Control, frozen=True, tag="dodge"):
    x: Axis
    y: Axis


class Parry(Control, frozen=True, tag="parry"):
    pass


Inbound = (
    Hello
    | Ping
    | CreateHero
    | GetHero
    | SpendSp
    | ResetSp
    | AdvancementRequest
    | Advancement
    | CreateRoom
    | JoinRoom
    | QuickJoin
    | GetRoom
    | LeaveRoom
    | ListRooms
    | StartMatch
    | UseSkill
    | PickCard
    | ChooseAwakening
    | Move
    | Jump
    | Dodge
    | Parry
)


class Malformed(Value, frozen=True):
    id: str | None
    reason: Refusal


class _OnlyId(Value, frozen=True):
    id: str


_decode = msgspec.json.Decoder(Inbound).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
_MAX_DETAIL = 200


def parse(frame: str | bytes) -> Message | Malformed:
    if isinstance(frame, bytes):
        return Malformed(None, bad_message("send text frames, not binary ones"))
    try:
        message: Message = _decode(frame)
    except _UNREADABLE as error:
        return Malformed(_id_in(frame), bad_message(explain(error)))
    return message


def explain(error: Exception) -> str:
    """msgspec's words, which name the field, without its patterns or a client's long values."""
    detail = re.sub(
        r"matching regex '.*'", "that is not blank and has no control characters", str(error)
    )
    what, at, where = detail.rpartition(" - at ") if " - at " in detail else (detail, "", "")
    return what[:_MAX_DETAIL] + at + where.replace("$.", "")[:_MAX_DETAIL]


def bad_message(detail: str) -> Refusal:
    return refusal("BAD_MESSAGE", f"Bad message: {detail}", f"잘못된 메시지입니다: {detail}")


def _id_in(frame: str) -> str | None:
    try:
        found = msgspec.json.decode(frame, type=_OnlyId).id
    except _UNREADABLE:
        return None
    return found if len(found) <= 64 else None
