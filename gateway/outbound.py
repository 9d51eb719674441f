"""What the server sends."""

import msgspec

from events.base import Commit, Event, Value
from events.character import Stats
from events.times import to_iso
from gateway.views import HeroSync, HeroView, RoomView
from rules.boss.state import Boss
from rules.match import Match

encode = msgspec.json.Encoder().encode


class Message(Value, frozen=True, tag_field="type"):
    pass


class Welcome(Message, frozen=True, tag="welcome", omit_defaults=True):
    player_id: str
    heroes: list[HeroView]
    room: RoomView | None
    quarantined: list[str]
    """The player's heroes that are left out of `heroes` until they are repaired."""
    versions: dict[str, int]
    """The version after which each stream's feed goes on."""
    versions_at: dict[str, str] = msgspec.field(default_factory=dict)
    """The `at` of each of those commits."""


class CaughtUp(Message, frozen=True, tag="caught_up"):
    pass


class Ack(Message, frozen=True, tag="ack", omit_defaults=True):
    id: str
    hero: HeroView | None = None
    room: RoomView | None = None
    rooms: list[RoomView] | None = None


class Error(Message, frozen=True, tag="error"):
    id: str | None
    code: str
    message: str
    retryable: bool


class Events(Message, frozen=True, tag="events"):
    stream: str
    version: int
    at: str
    t: int | None
    events: list[Event]


class GameStateSync(Message, frozen=True, tag="game_state_sync", omit_defaults=True):
    room: RoomView
    match: Match | None
    boss: Boss | None
    heroes: dict[str, HeroSync]
    versions: dict[str, int]
    versions_at: dict[str, str] = msgspec.field(default_factory=dict)


class PlayerInfo(Message, frozen=True, tag="player_info"):
    player_id: str
    character: HeroView


class HeroInfo(Message, frozen=True, tag="hero_info", omit_defaults=True):
    """One of the player's own heroes was imported or repaired or, with no `hero`, quarantined."""

    hero_id: str
    hero: HeroView | None
    at: str | None = None
    """The time of the hero's last commit."""


class PlayerAdvanced(Message, frozen=True, tag="player_advanced"):
    player_id: str
    advanced_class: str
    tier: int
    new_stats: Stats


class Ping(Message, frozen=True, tag="ping"):
    pass


class Pong(Message, frozen=True, tag="pong"):
    pass


def public(commit: Commit) -> Events:
    events = [event for event in commit.events if not event.private]
    return Events(commit.stream, commit.version, to_iso(commit.at), commit.t, events)


class CommitFrames:
    """A commit goes to its readers one after another, so remembering the last encodes it once."""

    def __init__(self) -> None:
        self._commit: Commit | None = None
        self._frame = b""

    def of(self, commit: Commit) -> bytes:
        if commit is not self._commit:
            self._commit, self._frame = commit, encode(public(commit))
        return self._frame
