"""How the streams of one kind are found, checked and mended, beyond what their log says."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection

from events.base import Commit, Event
from events.recovery import Recovered, Restored
from events.streams import id_of
from persistence.db.changes import Change, apply
from persistence.db.schema import stream_players
from persistence.errors import Damaged
from persistence.streams import log, roles, timers
from persistence.streams.records import names, records_of
from persistence.streams.replay import replay
from persistence.streams.rows import Head
from rules.features.app import App
from rules.features.streams import Due, Role


class Storage:
    """As it stands it serves any feature. One with tables of its own overrides what reads them."""

    listing: tuple[Column[str], ColumnElement[str]] = (stream_players.c.stream,) * 2
    """A column that lists such streams, and their names from it, so that a lost one is missed."""

    reindexed = "listed its players and its timer again"
    """What `reindex` has done, for the admin."""

    def __init__(self, app: App, kind: str) -> None:
        self.app, self.kind, self.model = app, kind, app.models[kind]
        self.feature = app.features.get(kind)

    # Finding.

    def streams_of(self, connection: Connection, player_id: str) -> list[roles.Held]:
        """All that the player has had to do with, each with their role now."""
        return roles.of_player(connection, player_id, self.kind)

    def players_of(self, connection: Connection, stream: str) -> list[str]:
        """Who must hear that the stream was quarantined or repaired."""
        return [held.player_id for held in roles.in_stream(connection, stream)]

    def is_listed(self, connection: Connection, stream: str) -> bool:
        return bool(self.players_of(connection, stream))

    def export(self, connection: Connection, held: roles.Held) -> Iterator[Mapping[str, object]]:
        """A stream that they own whole, and of any other what they did or what names them."""
        for _, row, commit in log.walk(connection, held.stream, Head()):
            is_theirs = held.owns or row.caller == f"player:{held.player_id}"
            for record in records_of(commit):
                if is_theirs or (not record.event.private and names(record.event, held.player_id)):
                    yield {"record": record}

    # Checking.

    def references(self, commit: Commit, state: Any) -> Iterator[str]:
        """The streams that must exist, since this commit speaks of them."""
        return iter(())

    def misfit(self, connection: Connection, stream: str, state: Any) -> str | None:
        """What is wrong with the rows that the stream's commits keep in other tables."""
        if self.feature is None:
            return None
        if self._stored_roles(connection, stream) != self.feature.roles(id_of(stream), state):
            return "its owner and followers are not those that are listed"
        if Due in self.feature.rules and timers.of(connection, stream) != self.feature.due_at(
            state
        ):
            return "its timer is not the one that is listed"
        return None

    # Mending.

    def reindex(self, connection: Connection, stream: str) -> None:
        """Mends a misfit."""
        assert self.feature is not None
        now, stored = replay(connection, self.model, stream), self._stored_roles(connection, stream)
        wanted = roles.changed(stored, self.feature.roles(id_of(stream), now.state))
        apply(connection, roles.assign(stream, max(1, now.head.version), wanted))
        apply(connection, [timers.change(stream, self.feature.due_at(now.state))])

    def on_quarantine(
        self, connection: Connection, damage: Damaged, at: int, content: object
    ) -> list[Change]:
        return []

    def on_release(
        self, connection: Connection, stream: str, at: int, content_version: str
    ) -> tuple[list[Change], str]:
        """What else changes as its quarantine is lifted, and the words to add for that."""
        return [], ""

    @property
    def can_go_on_from_a_state(self) -> bool:
        """Whether a snapshot beyond the damage saves a stream's progress."""
        return self.feature is not None and self.model.fold == self.feature.fold

    def salvage(
        self, connection: Connection, stream: str, loss: Recovered, state: Any
    ) -> tuple[Event, ...]:
        """The events after a lossy repair's gap, which take the stream to this state."""
        return loss, Restored.to(state)

    def after_loss(self, connection: Connection, commit: Commit) -> list[Change]:
        """What else changes with the commit after a gap."""
        if commit.events[0].state_version:  # type: ignore[attr-defined]
            return []
        stored = self._stored_roles(connection, commit.stream)
        unlisted = roles.assign(commit.stream, commit.version, roles.changed(stored, {}))
        return [*unlisted, timers.change(commit.stream, None)]

    def describe(self, loss: Recovered) -> str:
        """What is kept, for an admin who is asked to accept the loss."""
        return "state"

    def _stored_roles(self, connection: Connection, stream: str) -> dict[str, Role]:
        held = roles.in_stream(connection, stream)
        return {one.player_id: Role(bool(one.owns), bool(one.follows)) for one in held}
