"""The actor of a feature's stream. It runs the feature's pure functions."""

from collections.abc import Iterable, Sequence
from typing import Any

from actors.runtime.host import Host
from actors.runtime.messages import PREVIEW_IS_STALE, Accepted, Order, Unchanged
from actors.runtime.registry import Registry
from events.base import Commit
from events.mail import Bounced
from events.streams import id_of
from persistence.accounts import players
from persistence.db.changes import Change
from persistence.streams import roles, timers
from persistence.streams.rows import Cause
from rules.features.context import Context, Decision
from rules.features.streams import Due
from rules.refusal import Refusal


class FeatureActor(Host[Any]):
    def __init__(self, directory: Registry, stream: str) -> None:
        super().__init__(directory, stream)
        self.checks_events = True
        self._feature, self._id = self.app.features[self.kind], id_of(stream)
        self._caller = ""

    async def execute(
        self, command: object, cause: Cause | None = None, along: Sequence[Change] = ()
    ) -> Accepted[Any] | Refusal:
        self._caller = cause.caller if cause else ""
        if await self._is_nobodys():  # Bounce it, or a gift to a mistyped id would be lost.
            return self._feature.not_found
        outcome = await super().execute(command, cause, along)
        if isinstance(outcome, Accepted) and outcome.commit is None:
            return Unchanged(outcome.state, None, self.journal.head.version)
        return outcome

    def decide(self, command: object) -> Decision:
        context = Context(
            id=self._id,
            version=self.journal.head.version,
            now=self.world.now_ms(),
            content=self.content,
            seed=self.world.ids.seed(),
        )
        if not isinstance(command, Order):
            context.sender = self._caller
            return self._feature.decide(self.journal.state, command, context)
        if command.expected_version not in (None, context.version):
            return PREVIEW_IS_STALE
        context.player_id = command.player_id
        return self._feature.decide(self.journal.state, command.command, context)

    def undo(self, bounced: Bounced) -> Decision:
        return self.decide(bounced)

    def changes(self, state: Any, commit: Commit) -> Iterable[Change]:
        feature, before = self._feature, self.journal.state
        now = feature.roles(self._id, state)
        changed = roles.changed(feature.roles(self._id, before), now)
        self.to_tell += changed
        yield from roles.assign(self.stream, commit.version, changed)
        kind, _, player_id = self._caller.partition(":")
        if kind == "player" and player_id not in now and player_id not in changed:
            yield roles.note_visit(commit, player_id)
        if (due_at := feature.due_at(state)) != feature.due_at(before):
            yield timers.change(self.stream, due_at)

    def due_at(self) -> float | None:
        """If its timer is far off, the actor stops meanwhile, and `Upkeep` wakes it in time."""
        if (due_at := self._feature.due_at(self.journal.state)) is None:
            return None
        wait_s = (due_at - self.world.now_ms()) / 1000
        return self.loop.time() + max(0, wait_s) if wait_s <= self.world.timings.idle_s else None

    async def on_due(self) -> None:
        due_at = self._feature.due_at(self.journal.state)
        if due_at is not None and due_at <= self.world.now_ms():
            await self.execute(Due())
            if self._feature.due_at(self.journal.state) == due_at:
                raise RuntimeError(f"the timer of {self.kind} must move its time, or clear it")

    async def _is_nobodys(self) -> bool:
        if self.journal.state is not None or self._feature.owner != "player":
            return False
        return await self.world.database.read(players.player, self._id) is None
