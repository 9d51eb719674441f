"""What the server sends over the socket, and what the client adds to its feed."""

from datetime import datetime
from typing import Any, TypeVar, get_args

import msgspec

from sagwan_client.errors import BadReply
from sagwan_client.views import Hero, Json, Received, Room, Stats, read

T = TypeVar("T")

Event = dict[str, Any]
"""An event as it travels: `type`, and fields in camelCase."""


class Frame(msgspec.Struct, Received, rename="camel", tag_field="type", dict=True):
    """A message from the server."""


class Welcome(Frame, tag="welcome"):
    """The link is up, for the first time or again. Missed commits follow, then `CaughtUp`."""

    player_id: str
    heroes: tuple[Hero, ...] = ()
    room: Room | None = None
    versions: dict[str, int] = {}
    """Where the feed of each stream goes on from."""
    quarantined: tuple[str, ...] = ()
    versions_at: dict[str, datetime] = {}
    """The `at` of each of those commits. An older server gives none."""
    views: dict[str, Any] = {}
    """By stream, the view of each that is followed in a studio's features. None if quarantined."""
    content_version: str | None = None
    """The one that is live. An older server gives none."""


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
    """False while catching up: fold the events, but play no sound or effect."""


class GameStateSync(Frame, tag="game_state_sync"):
    """The whole state of the room, as of `versions`. It replaces whatever was folded before."""

    room: Room
    match: dict[str, Any] | None
    heroes: dict[str, dict[str, Any]] = {}
    versions: dict[str, int] = {}
    boss: dict[str, Any] | None = None
    versions_at: dict[str, datetime] = {}
    parts: dict[str, Any] = {}
    """By feature, its share of the match."""


class StreamInfo(Frame, tag="stream_info"):
    stream: str
    version: int
    view: Any
    at: datetime | None = None


class PlayerInfo(Frame, tag="player_info"):
    player_id: str
    character: Hero


class HeroInfo(Frame, tag="hero_info"):
    """One of the player's own heroes was imported, repaired, renamed or restored.

    With no `hero`, it was `deleted` or else quarantined.
    """

    hero_id: str
    hero: Hero | None
    at: datetime | None = None
    deleted: bool = False


class PlayerAdvanced(Frame, tag="player_advanced"):
    player_id: str
    advanced_class: str
    tier: int
    new_stats: Stats


class CatalogChanged(Frame, tag="catalog_changed"):
    """Other content is live. A match that is running keeps the catalog that it began with."""

    content_version: str


class Ack(Frame, tag="ack"):
    """The view of a studio's feature is in `raw`, under the feature's name."""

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


class StreamChanged(msgspec.Struct):
    """A followed stream has a new view. With None, it is no longer followed, or is quarantined."""

    stream: str
    view: Any


class Disconnected(msgspec.Struct):
    """The link is lost, and the client is looking for another. A `Welcome` tells of its return."""

    reason: str


class Complaint(msgspec.Struct):
    """An error that answers no command: a malformed input, a kick, or the room's quarantine."""

    code: str
    message: str


class Missed(msgspec.Struct):
    """The feed was full, and its oldest `count` messages were dropped here."""

    count: int


News = (
    Welcome
    | CaughtUp
    | Commit
    | GameStateSync
    | HeroInfo
    | PlayerInfo
    | PlayerAdvanced
    | CatalogChanged
)
Message = News | StreamChanged | Disconnected | Complaint | Missed
"""Everything that the feed yields."""
Incoming = News | StreamInfo | Ack | Error | Ping | Pong


_commits = msgspec.json.Decoder(Commit)
_COMMIT_START = '{"type":"events"'
_FRAMES: dict[object, type[Incoming]] = {
    frame.__struct_config__.tag: frame for frame in get_args(Incoming)
}


def decode(text: str) -> Incoming | None:
    """None stands for a kind of message that only a newer client knows."""
    kind: object = "events"
    try:
        if text.startswith(_COMMIT_START):  # Nearly every frame, so it is read in one pass.
            return _commits.decode(text)
        raw = parse(text, Json)
        if not isinstance(kind := raw.get("type"), str):
            raise BadReply("BAD_REPLY", "Cannot read the server's reply: it has no `type`")
        return read(raw, _FRAMES[kind]) if kind in _FRAMES else None
    except msgspec.DecodeError as error:
        raise BadReply("BAD_REPLY", f"Cannot read the server's {kind}: {error}") from error


def parse(text: str | bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise BadReply("BAD_REPLY", f"Cannot read the server's reply: {error}") from error


def encode(fields: dict[str, Any]) -> str:
    """Fields that are None are left out."""
    return msgspec.json.encode({k: v for k, v in fields.items() if v is not None}).decode()
