"""Given, when and then, for the rules of a feature's streams. Nothing is stored or started."""

from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar

import msgspec

from events.base import Commit, Event
from events.mail import Bounced, Letter, LetterBounced
from gateway.inbound import bad_message, explain
from rules.features.app import App
from rules.features.context import Context, Decision, Send
from rules.features.feature import Feature
from rules.features.messages import Command, Correction
from rules.features.model import Model
from rules.features.streams import Due
from rules.refusal import Refusal
from sagwan.testing.content import content_of
from sagwan.testing.simulator.environment import START

S = TypeVar("S")
M = TypeVar("M")


class Scenario:
    """One stream. Each `when` decides, and then commits as the engine would."""

    _unsaid: tuple[type[Event], ...] = (LetterBounced,)
    """The engine's own events, which `then` leaves out."""

    def __init__(self, app: App, content: Any) -> None:
        self._app, self._content = app, content_of(app, content)
        self._state: Any = None
        self._version = 0
        self._outcome: list[Event | Send] | Refusal | None = None

    @property
    def outcome(self) -> list[Event | Send] | Refusal:
        """Of the last `when`: its events and then its letters, those of reactions too."""
        if self._outcome is None:
            raise AssertionError("nothing has been decided yet: call `when` first")
        return self._outcome

    def then(self, *expected: Event | Send) -> Self:
        """Exactly these events in order, and exactly these letters in order."""
        __tracebackhide__ = True
        wanted = sorted(expected, key=lambda one: isinstance(one, Send))
        if self.outcome != wanted:
            raise AssertionError(f"expected{_shown(wanted)}\nbut got{_shown(self.outcome)}")
        return self

    def then_refused(self, refusal: Refusal | str) -> Self:
        """Only the code is compared."""
        __tracebackhide__ = True
        code, got = refusal if isinstance(refusal, str) else refusal.code, self.outcome
        if not isinstance(got, Refusal) or got.code != code:
            raise AssertionError(f"expected\n  the refusal {code}\nbut got{_shown(got)}")
        return self

    def _take(self, stream: str, decision: Decision, now: int, t: int | None = None) -> Self:
        if isinstance(decision, Refusal):
            self._outcome = decision
            return self
        letters = [one for one in decision if isinstance(one, Send)]
        events: list[Any] = [one for one in decision if not isinstance(one, Send)]
        if decision:
            commit = self._commit(stream, events, now, t)
            letters += self._app.react(self._state, commit, self._content)
            events = [event for event in commit.events if not isinstance(event, self._unsaid)]
        for letter in letters:
            self._app.require_deliverable(letter)
        self._outcome = [*events, *letters]
        return self

    def _commit(self, stream: str, events: Sequence[Event], now: int, t: int | None) -> Commit:
        model = self._app.model_of(stream)
        commit = Commit(stream, self._version + 1, now, t, self._app.as_stored(events))
        state = model.fold(self._state, commit)
        require_storable(model, state)
        self._state, self._version = state, commit.version
        return commit


class StreamScenario(Scenario, Generic[S]):
    def __init__(
        self, app: App, feature: Feature[S], events: Sequence[Event], id: str, content: Any
    ) -> None:
        if app.features.get(feature.name) is not feature or feature.model is None:
            raise TypeError(f"{feature} is not a feature of {app} that has streams")
        super().__init__(app, content)
        self._feature, self._id, self._stream = feature, id, feature.stream(id)
        self._now = START
        if events:
            self._commit(self._stream, events, self._now, None)

    @property
    def state(self) -> S:
        state: S = self._feature.initial() if self._state is None else self._state
        return state

    def view(self, player: str | None = None) -> Any:
        return self._feature.view_of(self._state, self._context(player_id=self._player(player)))

    def when(
        self,
        message: Command | Letter | Correction,
        *,
        player: str | None = None,
        sender: str = "",
        now: int | None = None,
    ) -> Self:
        """`player` sends a command, and the stream `sender` a letter. `now` holds from here on."""
        self._now = self._now if now is None else now
        if isinstance(message, Letter):
            self._app.require_deliverable(Send(self._stream, message))
            return self._decide(message, sender=sender)
        if isinstance(received := as_received(message), Refusal):
            return self._take(self._stream, received, self._now)
        rule = self._feature.rules.get(type(message))
        if rule is not None and rule.to is not None and (to := rule.to(message)) != self._id:
            raise ValueError(f"{message!r} goes to {to!r}, so call `given` with id={to!r}")
        is_command = isinstance(message, Command)
        return self._decide(received, player_id=self._player(player) if is_command else "")

    def when_bounced(self, send: Send, refusal: Refusal | str) -> Self:
        """One of the stream's own letters comes back."""
        code = refusal if isinstance(refusal, str) else refusal.code
        return self._decide(Bounced(send.letter, send.stream, code))

    def when_due(self) -> Self:
        """The clock goes on to the time of the stream's timer, which then runs."""
        if (due_at := self._feature.due_at(self._state)) is None:
            raise AssertionError(f"no timer is set in {self.state!r}")
        self._now = max(self._now, due_at)
        self._decide(Due())
        if self._feature.due_at(self._state) == due_at:
            raise AssertionError(
                f"the timer of {self._feature.name} must move its time, or clear it"
            )
        return self

    def _decide(self, message: object, **known: str) -> Self:
        decision = self._feature.decide(self._state, message, self._context(**known))
        return self._take(self._stream, decision, self._now)

    def _player(self, chosen: str | None) -> str:
        return chosen or self._feature.owner_of(self._id, self.state) or "player"

    def _context(self, **known: Any) -> Context:
        id, version = self._id, self._version
        known |= {"now": self._now, "content": self._content}
        return Context(id=id, version=version, seed=f"{id} {version}", **known)


def given(
    app: App, feature: Feature[S], *events: Event, id: str = "one", content: Any = None
) -> StreamScenario[S]:
    """A stream with these events in it. Its commands come from its owner, or else from `"player"`.

    `content` is a folder of a designer's files, or content that has been loaded.
    """
    return StreamScenario(app, feature, events, id, content)


def require_storable(model: Model[S], state: S) -> None:
    try:
        restored = model.decode(msgspec.json.encode(state))
    except (TypeError, msgspec.ValidationError) as error:
        raise TypeError(f"a snapshot cannot hold {state!r}: {error}") from None
    if restored != state:
        raise TypeError(f"a snapshot would turn {state!r} into {restored!r}")


def as_received(message: M) -> M | Refusal:
    """Through JSON, where the limits of its fields are checked."""
    try:
        return msgspec.json.decode(msgspec.json.encode(message), type=type(message))
    except msgspec.ValidationError as error:
        return bad_message(explain(error))


def _shown(outcome: Sequence[Event | Send] | Refusal) -> str:
    if isinstance(outcome, Refusal):
        return f"\n  the refusal {outcome.code}: {outcome.message.en}"
    lines = [f"{x.letter!r} to {x.stream}" if isinstance(x, Send) else repr(x) for x in outcome]
    return "".join(f"\n  {line}" for line in lines or ["nothing"])
