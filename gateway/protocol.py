"""An app's side of the WebSocket: what it takes, who handles it, and what it sends."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, Literal

import msgspec

from events.base import name_of
from events.match import MatchEnded, MatchStarted
from events.room import PlayerLeft
from gateway import inbound, outbound, room_commands
from gateway.caller import Caller, Outcome
from gateway.contents import CatalogChanged
from gateway.leaderboards import pages
from gateway.stream_feed import StreamFeed
from gateway.views import RoomView
from rules.features.app import App, Claims, union
from rules.features.feature import Handler, Unfollowed
from rules.features.messages import Command, camel_case


class Protocol:
    """Raises `BadApp` if a feature claims a command or a field that the engine or another has."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.feeds: dict[str, type[StreamFeed]] = {
            name: feature.feed or StreamFeed
            for name, feature in app.features.items()
            if feature.model
            and not isinstance(feature, Unfollowed)
            and not app.is_companion(feature.stream(""))
        }
        self.noticed_events = {PlayerLeft, MatchStarted, MatchEnded}.union(
            app.rooms.hidden_events, *(feed.room_events for feed in self.feeds.values())
        )
        """Those of a room that a connection acts on, beside passing them on."""
        self._boards = pages.HANDLERS if app.leaderboards else {}
        self.handlers = self._handlers()
        self.inbound: list[Any] = [inbound.Hello, inbound.Ping, *map(self._concrete, self.handlers)]
        self.inbound += app.rooms.inputs
        self.parse = partial(inbound.read, msgspec.json.Decoder(union(self.inbound)).decode)
        seats = app.character.character if app.character else None
        room = RoomView[app.optional_in_seats(seats and seats.view_type)]  # type: ignore[misc,valid-type]
        self.Ack = _message("Ack", "ack", {"id": str}, self._replies(room))
        self.Welcome = _message(
            "Welcome",
            "welcome",
            {"player_id": str}
            | self._added("welcome_fields")
            | {"room": room | None, "versions": dict[str, int]},
            {"versions_at": dict[str, str], "views": dict[str, Any], "content_version": str},
        )
        self.GameStateSync = self._sync(room)
        self.outbound: list[type] = [
            *(self.Welcome, outbound.CaughtUp, self.Ack, outbound.Error, outbound.Events),
            *(self.GameStateSync, outbound.StreamInfo, outbound.Ping, outbound.Pong),
            *(kind for feed in self.feeds.values() for kind in feed.messages),
            CatalogChanged,
        ]

    def _handlers(self) -> dict[type[Command], Handler]:
        engines: list[Any] = [inbound.Hello, inbound.Ping, *room_commands.HANDLERS, *self._boards]
        claims = Claims("command", map(name_of, engines))
        handlers = dict(room_commands.HANDLERS) if self._app.rooms.modes else {}
        if handlers:
            handlers[self._start_match()] = handlers.pop(inbound.StartMatch)
        controls: set[type] = set()
        for name, feature in self._app.features.items():
            own = {
                kind: Handler(partial(_order, name), {}, True) for kind in feature.takes(Command)
            }
            actions = (kind for part in feature.parts for kind in part.actions)
            own |= dict.fromkeys(actions, Handler(Caller.act, {}, False)) | feature.handlers
            inputs = {
                kind for mode in feature.modes if mode.inputs for kind in mode.inputs.controls
            }
            for kind in [*own, *inputs - controls]:
                claims.add(name_of(kind), name)
            handlers, controls = handlers | own, controls | inputs
        return handlers | self._boards

    def _start_match(self) -> Any:
        """`start_match`, with the options of every feature. Its parts may share them."""
        claims, added = Claims("field of `start_match`", room_commands.START_FIELDS), []
        for name, feature in self._app.features.items():
            for options in dict.fromkeys(part.options for part in feature.parts):
                for one in msgspec.structs.fields(options):
                    claims.add(one.encode_name, name)
                    default = msgspec.field(  # type: ignore[call-overload]
                        default=one.default,
                        default_factory=one.default_factory,
                        name=one.encode_name,
                    )
                    added.append((one.name, one.type, default))
        base = inbound.StartMatch
        if not added:
            return base
        return msgspec.defstruct(
            base.__name__, added, bases=(base,), module=base.__module__, tag=name_of(base)
        )

    def _concrete(self, command: Any) -> Any:
        modes = tuple(sorted(self._app.rooms.modes))
        return command[Literal[modes]] if getattr(command, "__parameters__", ()) else command

    def _replies(self, room: Any) -> dict[str, Any]:
        boards = {k: v for handler in self._boards.values() for k, v in handler.replies.items()}
        fields: dict[str, Any] = {}
        claims = Claims("field of `ack`", ["id", "type", "room", "rooms", *map(camel_case, boards)])
        for name, feature in self._app.features.items():
            own = {name: feature.view_type} if name in self.feeds else {}
            for handler in feature.handlers.values():
                own |= handler.replies
            for field in own:
                claims.add(camel_case(field), name)
            fields |= own
        # The first release's `Ack` takes a character, a room and rooms, in that order.
        seated = self._app.character.name if self._app.character else None
        first = {name: kind for name, kind in fields.items() if name == seated}
        return first | {"room": room, "rooms": list[room]} | fields | boards

    def _sync(self, room: Any) -> Any:
        rooms = self._app.rooms
        states = {mode.state for mode in rooms.modes.values()}
        required = {"room": room, "match": _one_of(states) | None}
        for mode in rooms.modes.values():
            if mode.companion:
                required[mode.companion.kind] = (
                    self._app.models[mode.companion.kind].state_type | None
                )
        parts = [part for each in rooms.parts.values() for part in each]
        views = {a.name: _one_of({b.view_type for b in parts if b.name == a.name}) for a in parts}
        optional: dict[str, Any] = {"versions_at": dict[str, str]}
        if views:
            fields = [(name, kind | None, None) for name, kind in views.items()]
            optional["parts"] = msgspec.defstruct("MatchParts", fields, omit_defaults=True)
        required |= self._added("sync_fields") | {"versions": dict[str, int]}
        return _message("GameStateSync", "game_state_sync", required, optional)

    def _added(self, fields: str) -> dict[str, Any]:
        return {k: v for feed in self.feeds.values() for k, v in getattr(feed, fields).items()}


protocol_of = cache(Protocol)


async def _order(feature: str, caller: Caller, command: Command) -> Outcome:
    return await caller.order(feature, command)


def _message(name: str, tag: str, required: Mapping[str, Any], optional: Mapping[str, Any]) -> Any:
    """An optional field is left out if it is None or, for a mapping, empty."""
    fields: list[Any] = [*required.items()]
    for field, kind in optional.items():
        is_mapping = getattr(kind, "__origin__", None) is dict
        fields.append((field, kind, {}) if is_mapping else (field, kind | None, None))
    return msgspec.defstruct(name, fields, bases=(outbound.Message,), tag=tag, omit_defaults=True)


def _one_of(kinds: set[Any]) -> Any:
    """Structs without tags make no union, so several are described as any object."""
    return next(iter(kinds)) if len(kinds) == 1 else dict[str, Any]
