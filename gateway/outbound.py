"""What the server sends. The messages whose fields depend on the app are in `gateway.protocol`."""

from itertools import filterfalse
from operator import attrgetter
from typing import Any

import msgspec

from events.base import Commit, Event, Value
from events.times import to_iso

encode = msgspec.json.Encoder().encode
_is_private = attrgetter("private")


class Message(Value, frozen=True, tag_field="type"):
    pass


class CaughtUp(Message, frozen=True, tag="caught_up"):
    pass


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


class StreamInfo(Message, frozen=True, tag="stream_info", omit_defaults=True):
    """A stream that the player follows, as it is after `version`. With no `view`, they no longer
    follow it, or it is quarantined."""

    stream: str
    version: int
    view: Any
    at: str | None = None
    """The time of that commit, if the feed goes on from there."""


class Ping(Message, frozen=True, tag="ping"):
    pass


class Pong(Message, frozen=True, tag="pong"):
    pass


def public(commit: Commit) -> Events:
    events = [*filterfalse(_is_private, commit.events)]
    return Events(commit.stream, commit.version, to_iso(commit.at), commit.t, events)


class CommitFrames:
    """Caches the last commit's frame, since a commit is sent to all its readers in a row."""

    def __init__(self) -> None:
        self._commit: Commit | None = None
        self._frame = b""

    def of(self, commit: Commit) -> bytes:
        if commit is not self._commit:
            self._commit, self._frame = commit, encode(public(commit))
        return self._frame
