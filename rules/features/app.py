"""A game: its features, checked against each other and put together."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any, get_origin

import msgspec
from msgspec import Struct

from events import mail, match, recovery, room
from events.base import C, Commit, Event, Value, name_of
from events.codec import Codec, UnreadableEvents
from events.mail import Bounced, L, Letter
from events.streams import PARTITIONS, id_of, kind_of, partition_by_name, room_id_of, room_stream
from events.upcasters import UPCASTERS
from rules.account.feature import account
from rules.features.context import Context, Send
from rules.features.feature import Feature, Unfollowed
from rules.features.folding import BadApp
from rules.features.messages import Command, Correction
from rules.features.model import Model
from rules.languages import FOLDER, Languages
from rules.leaderboards.feature import scores_for
from rules.room.commands import A
from rules.room.rooms import Rooms

ENGINE = "the engine"
_ENGINE_KINDS = ("room", "player", "content")
_ENGINE_EVENTS: tuple[type[Event], ...] = (
    *(room.RoomCreated, room.PlayerJoined, room.PlayerLeft, room.PlayerDisconnected),
    *(room.PlayerReconnected, room.CharacterChanged, room.HostChanged, room.RoomClosed),
    *(match.MatchStarted, match.Seeded, match.MatchPaused, match.MatchResumed),
    match.MatchEnded,
    *(recovery.Recovered, recovery.Restored, mail.LetterBounced),
)


class Claims(dict[str, str]):
    """Who has each name of one sort. A name can be had once."""

    def __init__(self, sort: str, engines: Iterable[str] = ()) -> None:
        super().__init__(dict.fromkeys(engines, ENGINE))
        self._sort = sort

    def add(self, name: str, feature: str) -> None:
        if name in self:
            first, second = (
                who if who == ENGINE else f"the feature {who}" for who in (self[name], feature)
            )
            raise BadApp(f"{first} and {second} both claim the {self._sort} {name}")
        self[name] = feature


class App:
    """Raises `BadApp` if two features claim one name, or one needs another that is missing.

    The engine's own feature, `account`, comes first in every app. One with a leaderboard also
    gets `scores`.
    """

    def __init__(self, *features: Feature) -> None:
        features = (account, *(one for one in features if not isinstance(one, Unfollowed)))
        _check(features)
        self.leaderboards = {board.id: board for one in features for board in one.leaderboards}
        if self.leaderboards:
            _check(features := (*features, scores_for(self.leaderboards)))
        self.features = {feature.name: feature for feature in features}
        try:
            self.languages = Languages(
                FOLDER, *(f for one in features for f in one.translation_folders)
            )
        except (OSError, ValueError) as error:
            raise BadApp(f"translations cannot be read: {error}") from None
        self.character = next((feature for feature in features if feature.character), None)
        """The feature whose streams take seats, if any."""
        modes = [mode for feature in features for mode in feature.modes]
        self._types: dict[object, Any] = {
            C: self.optional_in_seats(self.character and self.character.character.kind),  # type: ignore[union-attr]
            L: union(self.letter_types),
        }
        self.rooms = Rooms(
            modes,
            [part for feature in features for part in feature.parts],
            {kind: rule for feature in features for kind, rule in feature.room_rules.items()},
            self._types[C],
            self.character.character.rating if self.character else None,  # type: ignore[union-attr]
        )
        self._types[A] = union(self.rooms.action_types)
        self.models: dict[str, Model[Any]] = {"room": self.rooms.model}
        self.models |= {feature.name: feature.model for feature in features if feature.model}
        self.readable_kinds = {kind for kind, model in self.models.items() if not model.packed}
        """Those whose events are stored as text."""
        events = [*_ENGINE_EVENTS, *(kind for one in features for kind in _events_of(one))]
        upcasters = reduce(operator.or_, (one.upcasters for one in features), dict(UPCASTERS))
        self.codec = Codec(map(self.concrete, events), upcasters)
        self.decode_letter: Callable[[str | bytes], Letter] = msgspec.json.Decoder(
            union([*self.letter_types, self.concrete(Bounced)])
        ).decode
        self.reactions = _by_event(feature.reactions for feature in features)
        self.observers = _by_event(feature.observers for feature in features)
        self.event_types = frozenset(self.codec.forms)
        self.watched_events = {*self.reactions, *self.observers}
        self.waiting_commands = {
            kind: one.name for one in features for kind, rule in one.rules.items() if rule.waits
        }
        """Those that are answered by their first letter, each with its feature."""
        self._companions = {mode.companion.kind for mode in modes if mode.companion}
        self.partition_of = lru_cache(maxsize=2**14)(self._partition_of)
        parts = [part for feature in features for part in feature.parts]
        self._declarations = [(one, len(one.declared)) for one in (*features, *parts)]

    def __repr__(self) -> str:
        return f"App({', '.join([*self.features][1:])})"

    def require_current(self) -> None:
        """Raises `BadApp` if a feature has grown since, as the app would ignore what was added."""
        for one, count in self._declarations:
            if late := one.declared[count:]:
                raise BadApp(f"{one.name} declares {late[0]} after the App was made")

    @cached_property
    def letter_types(self) -> list[type[Letter]]:
        return [kind for feature in self.features.values() for kind in _letters_of(feature)]

    @cached_property
    def sources(self) -> dict[object, str]:
        """The feature that brings each kind of stream, mode, event and letter."""
        return {
            key: feature.name
            for feature in self.features.values()
            if feature is not account
            for key in (
                feature.name,
                *(("mode", mode.name) for mode in feature.modes),
                *(get_origin(kind) or kind for kind in _events_of(feature)),
                *_letters_of(feature),
            )
        }

    @cached_property
    def content_type(self) -> Any:
        """A struct of `version` and every feature's tables."""
        kinds = [one.tables.kind for one in self.features.values() if one.tables]
        return joined("Content", kinds, version=str)

    @cached_property
    def catalog_type(self) -> Any:
        kinds = [one.catalog_entry[0] for one in self.features.values() if one.catalog_entry]
        return joined("Catalog", kinds, content_version=str)

    def catalog(self, content: Any) -> Any:
        fields = {"content_version": content.version}
        for feature in self.features.values():
            if feature.catalog_entry:
                fields |= msgspec.structs.asdict(feature.catalog_entry[1](content))
        return self.catalog_type(**fields)

    def model_of(self, stream: str) -> Model[Any]:
        return self.models[kind_of(stream)]

    def character_in(self, stream: str) -> str | None:
        """The stream's id, if it is a character's."""
        return id_of(stream) if self.character and self.character.name == kind_of(stream) else None

    def is_companion(self, stream: str) -> bool:
        return kind_of(stream) in self._companions

    def concrete(self, kind: Any) -> Any:
        """A generic type of the engine, with this app's characters, letters and actions in it."""
        parameters = getattr(kind, "__parameters__", ())
        return kind[tuple(self._types.get(one, Any) for one in parameters)] if parameters else kind

    def optional_in_seats(self, kind: Any) -> Any:
        """`kind` is what a seat holds of a character. Some modes, or all, may seat none."""
        modes = (mode for feature in self.features.values() for mode in feature.modes)
        return kind and (kind if all(mode.needs_characters for mode in modes) else kind | None)

    def as_stored(self, events: Sequence[Event]) -> tuple[Event, ...]:
        """As a replay will see them. Raises TypeError for any that it could not read."""
        for event in events:
            if type(event) not in self.event_types:
                raise TypeError(f"{event!r} is not an event that a feature of this app declares")
        try:
            return self.codec.decode(self.codec.encode(events))
        except UnreadableEvents as error:
            names = ", ".join(map(name_of, events))
            raise TypeError(f"a field does not fit its type, in {names}: {error}") from None

    def require_deliverable(self, send: Send) -> None:
        """Raises TypeError, so that the sender's commit fails instead of the delivery."""
        kind = kind_of(send.stream)
        if kind == "room":
            taken = [letter for one in self.features.values() for letter in one.room_rules]
        else:
            taker = self.features.get(kind)
            taken = [*taker.takes(Letter), *taker.letter_types] if taker else []
        if type(send.letter) not in taken:
            raise TypeError(f"nothing in this app takes {send.letter!r} at {send.stream}")
        try:
            self.decode_letter(msgspec.json.encode(send.letter))
        except msgspec.ValidationError as error:
            raise TypeError(f"a field of {name_of(send.letter)} does not fit: {error}") from None

    def react(
        self, state: object, commit: Commit, content: object, seed: object = ""
    ) -> Iterator[Send]:
        """The letters that features send in answer to a commit. `state` is as it leaves it."""
        stream, version, now = commit.stream, commit.version, commit.at
        dice = f"{seed} {stream} {version}"
        context = Context(id=id_of(stream), version=version, now=now, content=content, seed=dice)
        for event in commit.events:
            for react in self.reactions.get(type(event), ()):
                yield from react(state, event, context)

    def _partition_of(self, stream: str, partitions: int = PARTITIONS) -> int:
        """A companion shares its room's partition, because the two commit in one transaction."""
        if self.is_companion(stream):
            stream = room_stream(room_id_of(id_of(stream)))
        return partition_by_name(stream, partitions)


def union(kinds: Iterable[Any]) -> Any:
    """None, if there are none."""
    return reduce(operator.or_, kinds := list(kinds), kinds[0] if kinds else None)


def joined(name: str, kinds: list[type[Struct]], **always: type) -> Any:
    """One struct with the fields of all. It extends the one that has those in `always`, if any."""
    base = next((kind for kind in kinds if always.keys() <= set(kind.__struct_fields__)), Value)
    fields = always | {f.name: f.type for kind in kinds for f in msgspec.structs.fields(kind)}
    added = [field for field in fields.items() if field[0] not in base.__struct_fields__]
    return msgspec.defstruct(name, added, bases=(base,), kw_only=True) if added else base


def _events_of(feature: Feature) -> list[type[Event]]:
    """Each once, since its streams and its parts of matches may share one."""
    declared = (kind for one in (feature, *feature.parts) for kind in one.event_types)
    return list(dict.fromkeys(declared))


def _letters_of(feature: Feature) -> list[Any]:
    return [*feature.takes(Letter), *feature.letter_types, *feature.room_rules]


def _by_event(tables: Iterable[dict[type[Event], Any]]) -> dict[type[Event], list[Any]]:
    found = defaultdict(list)
    for table in tables:
        for kind, function in table.items():
            found[kind].append(function)
    return dict(found)


def _check(features: tuple[Feature, ...]) -> None:
    kinds = Claims("kind", _ENGINE_KINDS)
    events = Claims("event", map(name_of, _ENGINE_EVENTS))
    letters, corrections = Claims("letter", [name_of(Bounced)]), Claims("correction", ["rewind"])
    commands, modes, tables = Claims("command"), Claims("mode"), Claims("table")
    content, catalog, seats = Claims("content table"), Claims("catalog entry"), Claims("seats'")
    boards = Claims("leaderboard")
    for feature in features:
        if not isinstance(feature, Feature):
            raise BadApp(f"an App is made of features, and {feature!r} is none; unpack a list")
        sent = [*dict.fromkeys([*feature.takes(Command), *feature.handlers])]
        sent += {kind for part in feature.parts for kind in part.actions}
        rows: list[Any] = [row for _, declared in feature.projection_types for row in declared]
        for claims, names in (
            (kinds, [feature.name]),
            (events, [name_of(get_origin(kind) or kind) for kind in _events_of(feature)]),
            (letters, map(name_of, _letters_of(feature))),
            (corrections, map(name_of, feature.takes(Correction))),
            (commands, map(name_of, sent)),
            (modes, [mode.name for mode in feature.modes]),
            (tables, [row.table for row in rows]),
            (content, _fields_of(feature.tables, but="version")),
            (catalog, _fields_of(feature.catalog_entry, but="content_version")),
            (boards, [board.id for board in feature.leaderboards]),
            (seats, ["characters"] if feature.character else []),
        ):
            for name in names:
                claims.add(name, feature.name)
    for feature in features:
        missing = [f"the feature {name}" for name in feature.needs if name not in kinds]
        missing += [f"the mode {part.mode}" for part in feature.parts if part.mode not in modes]
        heard = [*feature.reactions, *feature.observers]
        heard += [kind for part in feature.parts for kind in part.folds]
        missing += [f"the event {name}" for name in map(name_of, heard) if name not in events]
        if missing:
            raise BadApp(f"the feature {feature.name} needs {' and '.join(missing)}")


def _fields_of(declared: tuple[Any, ...] | None, but: str) -> list[str]:
    return [name for name in declared[0].__struct_fields__ if name != but] if declared else []
