"""A kind of actor as pure functions: its decisions, its timer, its view and who may see it."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, get_args

import msgspec
from typing_extensions import TypeVar

from events.base import Commit, Value, name_of
from events.mail import Bounced, Letter, LetterBounced
from events.recovery import Restored
from rules.features.context import Context, Decision, Send
from rules.features.folding import BadApp, F, Folding, S, register
from rules.features.messages import Command, Correction, camel_case
from rules.refusal import Refusal, refusal
from rules.text import Phrase

M = TypeVar("M", default=Any)
V = TypeVar("V")
Decide = Callable[[S, M, Context], Decision]
Ring = Callable[[S, Context], Decision]
Who = Literal["owner", "followers", "anyone"]

NOT_FOUND = refusal("NOT_FOUND", "There is no such thing.")
FORBIDDEN = refusal("FORBIDDEN", "You may not do that.")


class Rule(NamedTuple):
    """How a stream takes one type of command, letter or correction."""

    decide: Callable[[Any, Any, Context], Decision]
    creates: bool = False
    who: Who | None = None
    to: Callable[[Any], str] | None = None
    waits: bool = False


class Form(NamedTuple):
    """What the console calls a correction, and each of its JSON fields."""

    title: Phrase | None
    labels: dict[str, Phrase]


class Role(NamedTuple):
    owns: bool
    follows: bool


class Due(Value, frozen=True):
    """The stream's timer has run out."""


class Rewind(Value, frozen=True):
    """Support asks for the stream as it was, which `then` holds."""

    then: Restored


class Streams(Folding[S]):
    def __init__(
        self,
        name: str,
        state: type[S] | None,
        owner: Literal["player"] | Callable[[S], str | None] | None,
    ) -> None:
        super().__init__(name, state)
        if not (owner in (None, "player") or callable(owner)):
            raise BadApp(f'the owner of {name} is "player" or a function, and not {owner!r}')
        self.owner = owner
        self.not_found, self.forbidden = NOT_FOUND, FORBIDDEN
        """The refusals of a stream that is not there, and of a player who may not. Replace them
        to give them the feature's own words."""
        self.rules: dict[type, Rule] = {}
        self.corrector: str | None = None
        """`MODULE:CLASS` of a `Corrector`, for a feature whose own actor takes its corrections."""
        self.is_rewound_by_name = False
        """Whether a player's route needs the kind `rewind_NAME` to rewind it."""
        self.forms: dict[str, Form] = {}
        self.undoings: dict[type[Letter], Callable[[S, Any, Context], Decision]] = {}
        self.view_type: Any = state
        self._view: Callable[[S, Context], object] = lambda state, _: state
        self._followers: Callable[[S], Iterable[str]] | None = None
        self._has_ended: Callable[[S], bool] = lambda _: False
        self.can_end = False
        self._due_at: Callable[[S], int | None] = lambda _: None

    # What a studio declares.

    def command(
        self,
        kind: type[M],
        *,
        who: Who | None = None,
        to: Callable[[M], str] | None = None,
        creates: bool = False,
        waits: bool = False,
    ) -> Callable[[Decide[S, M]], Decide[S, M]]:
        """Decorates `(state, command, context) -> Decision`. Its ack holds the stream's view.

        It goes to the stream that `to` names, or else its field `NAME_id`. With neither, it goes to
        the player's own stream if the owner is `"player"`, and otherwise begins a new one.
        `creates` lets it begin a stream that it names. `who` is by default the owner, or else the
        followers, or else anyone. With `waits`, it is answered by what comes of its first letter.
        """
        if who not in (None, *get_args(Who)):
            raise BadApp(f"`who`, in {self.name}, is one of {get_args(Who)}, and not {who!r}")
        field = f"{self.name}_id"
        if to is None and field in self._struct(kind, Command).__struct_fields__:
            to = lambda command: getattr(command, field)  # noqa: E731
        return self._rule(kind, Command, creates=creates or to is None, who=who, to=to, waits=waits)

    def query(self, kind: type[Command], *, who: Who | None = None) -> None:
        """Declares a command that only asks for a stream's view."""
        self.command(kind, who=who)(lambda *_: [])

    def letter(
        self, kind: type[M], *, creates: bool = False
    ) -> Callable[[Decide[S, M]], Decide[S, M]]:
        """Decorates `(state, letter, context) -> Decision`. A refusal bounces the letter."""
        return self._rule(kind, Letter, creates=creates)

    def bounce(self, *kinds: type[Letter]) -> Callable[[F], F]:
        """Decorates `(state, letter, context) -> Decision`, for one's own letter that came back."""

        def declare(undo: F) -> F:
            for kind in kinds:
                register(self.name, self.undoings, kind)(undo)
            return undo

        return declare

    def correction(
        self, kind: type[M], title: Phrase | None = None, /, **labels: Phrase
    ) -> Callable[[Decide[S, M]], Decide[S, M]]:
        """Decorates `(state, correction, context) -> Decision`. Support sees a preview first.

        `title` and `labels` are what the console calls its form and its fields.
        """
        declared = self._struct(kind, Correction)
        if unknown := labels.keys() - declared.__struct_fields__:
            raise BadApp(f"{kind.__name__} has no field {min(unknown)} to label")
        self.forms[name_of(declared)] = Form(title, {camel_case(k): v for k, v in labels.items()})
        return self._rule(kind, Correction)

    def rewind(self, decide: Decide[S, S]) -> Decide[S, S]:
        """Decorates `(state, earlier, context) -> Decision`, and so lets support go back in time.

        `[Restored.to(earlier)]` takes back everything.
        """
        self.rules[Rewind] = Rule(
            lambda state, asked, context: decide(state, self._restored(asked.then), context)
        )
        return decide

    def timer(self, due_at: Callable[[S], int | None]) -> Callable[[Ring[S]], Ring[S]]:
        """Decorates `(state, context) -> Decision`, which runs at the wall time that the state
        gives, also after a restart. It must move that time, or clear it."""

        def entry(ring: Ring[S]) -> Rule:
            self._due_at = due_at
            return Rule(lambda state, _, context: ring(state, context))

        return register(self.name, self.rules, Due, entry)

    def view(
        self, kind: type[V]
    ) -> Callable[[Callable[[S, Context], V]], Callable[[S, Context], V]]:
        """Decorates `(state, context) -> view`. Without one, clients see the whole state.

        `context.is_owner` says whether to include what is for the owner alone.
        """

        def declare(view: Callable[[S, Context], V]) -> Callable[[S, Context], V]:
            self.view_type, self._view = kind, view
            return view

        return declare

    def followers(self, players: Callable[[S], Iterable[str]]) -> Callable[[S], Iterable[str]]:
        """Decorates `(state) -> player ids`: who gets the events and the view, beside the owner."""
        self._followers = players
        return players

    def ended(self, has_ended: Callable[[S], bool]) -> Callable[[S], bool]:
        """Decorates `(state) -> bool`. An ended stream takes only corrections, and is archived."""
        self._has_ended, self.can_end = has_ended, True
        return has_ended

    def stream(self, id: str) -> str:
        return f"{self.name}-{id}"

    def send(self, id: str, letter: Letter) -> Send:
        """A letter to one of this feature's streams, for any decision or reaction to return."""
        return Send(self.stream(id), letter)

    # What the engine asks.

    def fold(self, state: S | None, commit: Commit) -> S:
        state = self.initial() if state is None else state
        for event in commit.events:
            state = self._restored(event) if type(event) is Restored else self.evolve(state, event)
        return state

    def decide(self, state: S | None, message: object, context: Context) -> Decision:
        if isinstance(message, Bounced):
            return self._undo(self.initial() if state is None else state, message, context)
        if (rule := self.rules.get(type(message))) is None:
            raise TypeError(f"{self.name} has no rule for {type(message).__name__}")
        if state is None and not rule.creates and self.owner != "player":
            return self.not_found
        if self.has_ended(state) and not isinstance(message, Correction | Rewind):
            return self.not_found
        is_founding = state is None and self.owner != "player"
        state = self.initial() if state is None else state
        context.is_owner = self.owner_of(context.id, state) == context.player_id
        if context.player_id and not is_founding and not self._allows(rule, state, context):
            return self.forbidden
        decision = rule.decide(state, message, context)
        if not isinstance(decision, Refusal | list | tuple):
            raise TypeError(f"{rule.decide.__name__} must return a list of events, or a Refusal")
        return decision

    def view_of(self, state: S | None, context: Context) -> object:
        """Personal text is still references in it."""
        state = self.initial() if state is None else state
        context.is_owner = self.owner_of(context.id, state) == context.player_id
        return self._view(state, context)

    def shows(self, id: str, state: S, player_id: str) -> bool:
        """Whether the player has a role in the stream, or could get its view by a command."""
        context = Context(id=id, player_id=player_id)
        addressed = (rule for rule in self.rules.values() if rule.to is not None)
        return player_id in self.roles(id, state) or any(
            self._allows(rule, state, context) for rule in addressed
        )

    def owner_of(self, id: str, state: S) -> str | None:
        return id if self.owner == "player" else (self.owner and self.owner(state)) or None

    def roles(self, id: str, state: S | None) -> dict[str, Role]:
        """By player."""
        if state is None:
            return {}
        is_live = not self._has_ended(state)
        followers = self._followers(state) if self._followers and is_live else ()
        roles = dict.fromkeys(followers, Role(owns=False, follows=True))
        if (owner := self.owner_of(id, state)) is not None:
            roles[owner] = Role(owns=True, follows=is_live)
        return roles

    def due_at(self, state: S | None) -> int | None:
        return None if state is None or self._has_ended(state) else self._due_at(state)

    def has_ended(self, state: S | None) -> bool:
        return state is not None and self._has_ended(state)

    def takes(self, base: type[M]) -> list[type[M]]:
        """The types of command, letter or correction that it has a rule for."""
        return [kind for kind in self.rules if issubclass(kind, base)]

    def _allows(self, rule: Rule, state: S, context: Context) -> bool:
        who = rule.who or ("owner" if self.owner else "followers" if self._followers else "anyone")
        if who == "followers":
            return context.player_id in self.roles(context.id, state)
        return who == "anyone" or context.is_owner

    def _undo(self, state: S, bounced: Bounced, context: Context) -> Decision:
        note = LetterBounced(
            name_of(bounced.letter), bounced.receiver, bounced.code, bounced.message
        )
        context.sender, context.code = bounced.receiver, bounced.code
        undo = self.undoings.get(type(bounced.letter))
        undone = undo(state, bounced.letter, context) if undo else []
        return [note] if isinstance(undone, Refusal) else [note, *undone]

    def _restored(self, event: Restored) -> S:
        state: S = msgspec.convert(event.state, self.state, str_keys=True)
        return state

    def _rule(self, kind: type, base: type, **options: Any) -> Callable[[F], F]:
        self._struct(kind, base)
        return register(self.name, self.rules, kind, lambda decide: Rule(decide, **options))

    def _struct(self, kind: type, base: type) -> Any:
        if self.state is None:
            raise BadApp(f"{self.name} needs a `state` to decide on {kind.__name__}")
        return self._declared(kind, base)
