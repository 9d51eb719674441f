"""The engine's own projection: when each player was connected, and with what."""

from typing import ClassVar

from events.account import ACCOUNT, SessionEnded, SessionStarted
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on


class Session(TableRow):
    """Each connection of a player. One that is open has no `ended_at`."""

    table = "sessions"
    key = ("player_id", "session_id")
    indexes = (("started_at",),)

    player_id: str
    session_id: str
    started_at: Time
    ended_at: Time | None
    client_version: str | None
    platform: str | None


class Sessions(Projection):
    follows: ClassVar[str] = ACCOUNT
    edition = 1

    open: Session | None = None

    @on(SessionStarted)
    def started(self, event: SessionStarted, stamp: Stamp) -> Rows:
        client = event.client_version, event.platform
        self.open = Session(stamp.id, event.session, stamp.at, None, *client)
        yield self.open

    @on(SessionEnded)
    def ended(self, event: SessionEnded, _: Stamp) -> Rows:
        if (session := self.open) is not None:
            session.ended_at, self.open = max(session.started_at, event.ended_at), None
            yield session
