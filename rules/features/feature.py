"""One part of a game: a kind of actor, and all else that it brings to the engine."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import timedelta
from importlib.resources.abc import Traversable
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import Struct

from events.base import Commit, Event, Value, name_of
from events.upcasters import Upcaster
from rules.features.context import Context, Decision, Send
from rules.features.folding import BadApp, E, F, S, register
from rules.features.messages import Command, Control
from rules.features.model import Model
from rules.features.personal import holds_text
from rules.features.streams import Role, Streams
from rules.leaderboards.board import Leaderboard, Unit
from rules.room.mode import Inputs, Mode
from rules.room.parts import MatchPart
from rules.text import Text

P = TypeVar("P")
K = TypeVar("K", bound=type)
React = Callable[[Any, E, Context], Iterable[Send]]

Problem = tuple[str, object, str | None, str]
"""What is wrong in content: the table, the row's id or index, the field, and a message."""


class Handler(NamedTuple):
    handle: Callable[[Any, Any], Awaitable[Any]]
    replies: dict[str, Any]
    shows_state: bool


class Tables(NamedTuple):
    kind: type[Struct]
    defaults: Traversable
    check: Callable[[Any], Iterable[Problem]] | None
    required: bool


class Characters(NamedTuple):
    kind: type[Struct]
    of: Callable[[Any], Any]
    view_type: type[Struct]
    view: Callable[[Any], Any]
    describe: Callable[[Any], dict[str, object]]
    rating: Callable[[Any], int] | None = None
    entering: Callable[[Event], str | None] | None = None


class Feature(Streams[S]):
    """Declare all of its parts before an `App` is made of it."""

    def __init__(
        self,
        name: str,
        *,
        state: type[S] | None = None,
        owner: Literal["player"] | Callable[[S], str | None] | None = None,
        needs: Sequence[str] = (),
        snapshot_every: int = 100,
        model: Model[S] | None = None,
        actor: type | None = None,
        storage: type | None = None,
        feed: type | None = None,
    ) -> None:
        """With a `state`, whose fields all have defaults, it has streams named `NAME-ID`.

        `owner="player"` gives each player one, under their id. A function reads the owner's id
        from the state. `needs` names the features that it cannot do without.

        The last four replace the engine's own `Model`, `FeatureActor`, `Storage` and `StreamFeed`.
        """
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name):
            raise BadApp(f"{name!r} cannot name a feature: use up to 32 of a-z, 0-9 and _")
        if isinstance(needs, str):
            raise BadApp(f"`needs`, in {name}, is a list of names, such as [{needs!r}]")
        super().__init__(name, model.state_type if model else state, owner)
        self.model = model
        if model is None and state is not None:
            _require_defaults(name, state)
            self.model = Model(state, self.fold, snapshot_every)
        self.needs, self.actor, self.storage, self.feed = needs, actor, storage, feed
        self.upcasters: dict[tuple[str, int], Upcaster] = {}
        self.letter_types: list[type] = []
        self.handlers: dict[type[Command], Handler] = {}
        self.reactions: dict[type[Event], React[Any]] = {}
        self.observers: dict[type[Event], Callable[[Any, Any, Commit], None]] = {}
        self.room_rules: dict[type, Callable[[Any, Any, int, Any], Decision]] = {}
        self.modes: list[Mode[Any]] = []
        self.parts: list[MatchPart[Any]] = []
        self.tables: Tables | None = None
        self.catalog_entry: tuple[type[Struct], Callable[[Any], Struct]] | None = None
        self.character: Characters | None = None
        self.leaderboards: list[Leaderboard] = []
        self.erasure: object = None
        self.projection_types: list[tuple[type, tuple[type, ...]]] = []
        self.content_warnings: list[Callable[[Any, Any], Awaitable[Iterable[str]]]] = []
        self.start_tasks: list[Callable[[Any], Awaitable[None]]] = []
        self.folders: dict[str, Traversable] = {}
        self.template_folders: list[Traversable] = []
        self.translation_folders: list[Traversable] = []
        self.sources: dict[str, list[Any]] = {"projections": [], "routes": [], "commands": []}
        """Objects, or the names of modules and packages that are imported when they are needed."""

    def __repr__(self) -> str:
        return f"<Feature {self.name}>"

    # Events and commands.

    def upcaster(self, kind: type[Event], version: int) -> Callable[[Upcaster], Upcaster]:
        """Decorates a function from the JSON of that version of an event to that of the next."""
        self.declared.append(f"an upcaster of {kind.__name__}")

        def declare(upcast: Upcaster) -> Upcaster:
            self.upcasters[name_of(kind), version] = upcast
            return upcast

        return declare

    def reaction(self, kind: type[E]) -> Callable[[React[E]], React[E]]:
        """Decorates `(state, event, context) -> letters`, for an event of any feature or room.

        The state and context are those of the event's stream, after its commit. The letters are
        posted in that commit's transaction, so each reaction happens exactly once.
        """
        return register(self.name, self.reactions, self._declared(kind, Event))

    def observer(self, kind: type[Event]) -> Callable[[F], F]:
        """Decorates `(state, event, commit)`, for logs and metrics. A kill may skip a call."""
        return register(self.name, self.observers, self._declared(kind, Event))

    def handler(
        self, kind: type[Command], *, shows_state: bool = True, **replies: Any
    ) -> Callable[[F], F]:
        """Decorates `async (caller, command)`, for a command that is more than one decision.

        It returns a `Refusal`, what `caller.send` gave it, or a dict of the ack's fields, whose
        types `replies` declares. Without `shows_state`, the ack of a commit holds no view.
        """
        self._declared(kind, Command)
        return register(self.name, self.handlers, kind, lambda f: Handler(f, replies, shows_state))

    def letters(self, *kinds: type) -> None:
        """Declares the letters that an `actor` of its own takes."""
        self.letter_types += kinds
        self.declared += (kind.__name__ for kind in kinds)

    def on_erasure(self, letter: object) -> None:
        """Sent to each stream that a player owns, once their personal text has been erased."""
        self.erasure = letter

    # Rooms and matches.

    def mode(
        self,
        name: str,
        state: type[P],
        *,
        max_players: int,
        input: type[Control] | None = None,
        options: type[Value] = Value,
    ) -> MatchPart[P]:
        """Adds a mode of match. Declare its events and rules on the part that this returns."""
        self.add_mode(Mode(name, max_players, inputs=Inputs(input) if input else None))
        return self.extend(name, state, options=options)

    def extend(
        self, mode: str, state: type[P], *, options: type[Value] = Value, optional: bool = False
    ) -> MatchPart[P]:
        """Gives this feature a state, events and rules in each match of any feature's mode.

        The fields of `options` join those of `start_match`, and its `start` gets their values.
        An `optional` part is only in the matches to whose start it adds an event of its own. A
        player whose stream is quarantined counts as new to it, and its `start` is left out while an
        older node could not read its events.
        """
        _require_defaults(self.name, state)
        _require_defaults(self.name, options, "options")
        if holds_text(options):
            raise BadApp(f"the options of {self.name} cannot hold personal text")
        self.declared.append(f"a part of the mode {mode}")
        self.parts.append(part := MatchPart(self.name, state, mode, options, optional))
        return part

    def add_mode(self, mode: Mode[Any]) -> None:
        """For a subclass of `Mode`, which folds and runs its matches itself."""
        self.declared.append(f"the mode {mode.name}")
        self.modes.append(mode)

    def in_room(self, kind: type) -> Callable[[F], F]:
        """Decorates `(room, letter, t, content) -> Decision`, for a letter to a room."""
        self.declared.append(kind.__name__)
        return register(self.name, self.room_rules, kind)

    def characters(
        self,
        kind: type[Struct],
        of: Callable[[S], Any],
        view_type: type[Struct],
        view: Callable[[Any], Any],
        describe: Callable[[Any], dict[str, object]] = lambda _: {},
        rating: Callable[[Any], int] | None = None,
        entering: Callable[[Event], str | None] | None = None,
    ) -> None:
        """Lets players bring one of these streams to a seat, as `heroId`. One feature may.

        `of` takes the character, which has an `id`, from the state, or gives a `Refusal`. `view`
        is what others see of it, and `describe` what the server's log says of it. Quick join
        brings together those whose `rating`, such as a level, is near. `entering` gives the id of
        the character that an event brings into a match, whose name a replay then holds.
        """
        self.declared.append("its characters")
        self.character = Characters(kind, of, view_type, view, describe, rating, entering)

    def leaderboard(
        self,
        id: str,
        name: Text,
        *,
        lowest_first: bool = False,
        unit: Unit = "points",
        week_offset: timedelta = timedelta(),
    ) -> Leaderboard:
        """Adds a board, to `post` scores to. Its week turns at Monday 00:00 UTC plus the offset."""
        self.declared.append(f"the leaderboard {id}")
        self.leaderboards.append(board := Leaderboard(id, name, lowest_first, unit, week_offset))
        return board

    # Content.

    def content(
        self,
        kind: type[Struct],
        defaults: Traversable,
        *,
        check: Callable[[Any], Iterable[Problem]] | None = None,
        required: bool = False,
    ) -> None:
        """Each field of `kind` is a table, read from the file of its name.

        Those in the folder `defaults` serve where a designer's folder lacks one, unless they are
        `required`. `check` gets all of the app's content, and yields its problems.
        """
        self.declared.append("its content")
        self.tables = Tables(kind, self._folder(defaults), check, required)

    def content_warning(self, warn: F) -> F:
        """Decorates `async (call, content) -> sentences`, for staff about to put content live."""
        self.content_warnings.append(warn)
        return warn

    def catalog(self, kind: type[Struct]) -> Callable[[F], F]:
        """Decorates `(content) -> kind`, whose fields join those of `GET /v1/catalog`."""

        def declare(make: F) -> F:
            self.declared.append(kind.__name__)
            self.catalog_entry = kind, make
            return make

        return declare

    # Analysts, staff and operators.

    def projection(self, *rows: type) -> Callable[[K], K]:
        """Decorates a `Projection` that yields these rows. By default it follows this feature."""

        def declare(kind: K) -> K:
            self.declared.append(kind.__name__)
            self.projection_types.append((kind, rows))
            return kind

        return declare

    def projections(self, *sources: object) -> None:
        """Each is a `View`, or names a module with one projection, or a package of such."""
        self.sources["projections"] += sources

    def routes(self, *sources: object, templates: Traversable | None = None) -> None:
        """For staff. Each is a `Routes`, or names a module or package that has `routes`."""
        self.sources["routes"] += sources
        self.template_folders += [self._folder(templates)] if templates else []

    def translations(self, folder: Traversable) -> None:
        """A folder of files such as `fr.po`, with this feature's messages or Sagwan's own."""
        self.declared.append("its translations")
        self.translation_folders.append(self._folder(folder))

    def commands(self, *modules: str) -> None:
        """Commands for `sagwan`. Each names a module or package with a Typer called `app`."""
        self.sources["commands"] += modules

    def static(self, path: str, folder: Traversable) -> None:
        """Serves a folder of pages, scripts and styles to anybody, under a path such as `/play`."""
        self.folders[path] = self._folder(folder)

    def on_start(self, task: F) -> F:
        """Decorates `async (world)`, which runs beside the projector until the server stops."""
        self.start_tasks.append(task)
        return task

    def _folder(self, folder: Traversable | str) -> Traversable:
        if isinstance(folder, str):
            like = f'Path(__file__).parent / "{folder}"'
            raise BadApp(f"a folder, in {self.name}, is a path and not a string, such as {like}")
        return folder


class Unfollowed(Feature[S]):
    """One of the engine's, with a stream for each player. No client gets those."""

    def roles(self, id: str, state: S | None) -> dict[str, Role]:
        return {} if state is None else {id: Role(owns=True, follows=False)}


def _require_defaults(feature: str, state: type, role: str = "state") -> None:
    if not (isinstance(state, type) and issubclass(state, Struct)):
        raise BadApp(f"the {role} of {feature} must be a subclass of Value")
    try:
        state()
    except TypeError as error:
        raise BadApp(f"each field of {state.__name__}, in {feature}, needs a default") from error
