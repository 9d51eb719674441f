"""What the server sends over the socket, and what the client adds to its feed."""

from datetime import datetime
from typing import Any, TypeVar, get_args

import msgspec

from sagwan_client.errors import BadReply
from sagwan_client.views import Hero, Room, Stats

T = TypeVar("T")

Event = dict[str, Any]
"""An event as it travels: `type`, and fields in camelCase."""


class Frame(msgspec.Struct, rename="camel", tag_field="type"):
    """A message from the server."""


class Welcome(Frame, tag="welcome"):
    """The link is up, for the first time or again. Missed commits follow, then `CaughtUp`."""

    player_id: str
    heroes: tuple[Hero, ...]
    room: Room | None
    versions: dict[str, int]
    """Where the feed of each stream goes on from."""
    quarantined: tuple[str, ...] = ()
    versions_at: dict[str, datetime] = {}
    """The `at` of each of those commits. An older server gives none."""


class CaughtUp(Frame, tag="caught_up"):
    """What follows is live."""


class Commit(Frame, tag="events"):
    """The events of one decision."""

    stream: str
    version: int
    at: datetime
    t: int | None
    events: list[Event]
    live: bool = True
    """False while catching up: fold the events, but play no fanfare."""


class GameStateSync(Frame, tag="game_state_sync"):
    """The whole state of the room, as of `versions`. It replaces whatever was folded before."""

    room: Room
    match: dict[str, Any] | None
    heroes: dict[str, dict[str, Any]]
    versions: dict[str, int]
    boss: dict[str, Any] | None = None
    versions_at: dict[str, datetime] = {}


class PlayerInfo(Frame, tag="player_info"):
    player_id: str
    character: Hero


class HeroInfo(Frame, tag="hero_info"):
    """One of the player's own heroes was imported or repaired or, with no `hero`, quarantined."""

    hero_id: str
    hero: Hero | None
    at: datetime | None = None


class PlayerAdvanced(Frame, tag="player_advanced"):
    player_id: str
    advanced_class: str
    tier: int
    new_stats: Stats


class Ack(Frame, tag="ack"):
    id: str
    hero: Hero | None = None
    room: Room | None = None
    rooms: list[Room] | None = None


class Error(Frame, tag="error"):
    code: str
    message: str
    id: str | None = None
    retryable: bool = False


class Ping(Frame, tag="ping"):
    """A sign of life."""


class Pong(Frame, tag="pong"):
    """A sign of life that was asked for."""


class Disconnected(msgspec.Struct):
    """The link is lost, and the client is looking for another. A `Welcome` tells of its return."""

    reason: str


class Complaint(msgspec.Struct):
    """An error that answers no command: a malformed input, or the quarantine of the room."""

    code: str
    message: str


class Missed(msgspec.Struct):
    """The feed was full, and its oldest `count` messages were dropped here."""

    count: int


News = Welcome | CaughtUp | Commit | GameStateSync | HeroInfo | PlayerInfo | PlayerAdvanced
Message = News | Disconnected | Complaint | Missed
"""Everything that the feed yields."""
Incoming = News | Ack | Error | Ping | Pong


class _Envelope(msgspec.Struct):
    type: str


_decoder: msgspec.json.Decoder[Incoming] = msgspec.json.Decoder(Incoming)
_KNOWN_TYPES = {frame.__struct_config__.tag for frame in get_args(Incoming)}


def decode(text: str) -> Incoming | None:
    """None stands for a kind of message that only a newer client knows."""
    try:
        return _decoder.decode(text)
    except msgspec.DecodeError as error:
        kind = parse(text, _Envelope).type
        if kind in _KNOWN_TYPES:
            raise BadReply("BAD_REPLY", f"Cannot read the server's {kind}: {error}") from error
        return None


def parse(text: str | bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise BadReply("BAD_REPLY", f"Cannot read the server's reply: {error}") from error


def encode(fields: dict[str, Any]) -> str:
    """Fields that are None are left out."""
    return msgspec.json.encode({k: v for k, v in fields.items() if v is not None}).decode()
