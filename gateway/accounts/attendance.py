"""Ties a connection to its account: it is a session there, and ends if its token is revoked."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from actors.account import tell_account
from actors.runtime.sessions import keeps_accounts
from actors.runtime.world import World
from events.account import LoggedIn, SessionEnded, SessionStarted, account_stream
from events.base import Commit
from gateway.inbound import Hello
from gateway.link import Link
from gateway.services import Services
from persistence.accounts import access
from persistence.db.database import Connection
from persistence.streams import log
from rules.account.access import Access, Grant, refusal_of
from rules.account.commands import EndSession, StartSession
from rules.refusal import Refusal

_NOTES = frozenset({LoggedIn, SessionStarted, SessionEnded})
"""These take no access away."""


def turn_away(world: World, player_id: str, reason: Refusal) -> None:
    """After a change of access that is no commit of the player's account."""
    world.presence.dismiss(player_id, reason)
    recheck(world, player_id)  # For a connection that has read its access, and not yet arrived.


def recheck(world: World, player_id: str) -> None:
    """Makes the player's connection, if any, read their access again."""
    world.feed.publish(account_stream(player_id), 0, None)


class Attendance:
    """Call `following` before `is_turned_away`, so that no change falls between the two."""

    def __init__(self, services: Services, link: Link, grant: Grant) -> None:
        self._services, self._link, self._grant = services, link, grant
        self._stream, self._changed = account_stream(grant.player_id), asyncio.Event()
        self._version = 0
        """The account's version up to which the token is known to count."""
        if not keeps_accounts(services.world):  # An older node bans and erases with no notice.
            self._changed.set()

    async def is_turned_away(self) -> bool:
        world = self._services.world
        held, self._version = await world.database.read(self._read, world.now_ms())
        if reason := refusal_of(self._grant, held):
            self._link.dismiss(reason)
        return reason is not None

    async def watch(self) -> None:
        """Returns once the connection has been turned away."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            if await self.is_turned_away():
                return

    @contextmanager
    def following(self) -> Iterator[None]:
        """In a cluster the feed also makes up for a lost message, which a plain order would not."""
        feed = self._services.world.feed
        feed.subscribe(self._stream, self._on_commit)
        try:
            yield
        finally:
            feed.unsubscribe(self._stream, self._on_commit)

    @contextmanager
    def session(self, hello: Hello) -> Iterator[None]:
        directory, grant = self._services.directory, self._grant
        id = self._services.world.ids.new()
        started = SessionStarted(id, grant.link, hello.client_version, hello.platform)
        tell_account(directory, grant.player_id, StartSession(started))
        try:
            yield
        finally:
            tell_account(directory, grant.player_id, EndSession(id))

    def _read(self, connection: Connection, now: int) -> tuple[Access | None, int]:
        head = log.recorded_head(connection, self._stream)
        return access.of(connection, self._grant.player_id, now), head.version if head else 0

    def _on_commit(self, _stream: str, version: int, commit: Commit | None) -> None:
        is_note = commit is not None and _NOTES.issuperset(map(type, commit.events))
        if is_note and version - 1 == self._version:
            self._version = version
        elif commit is not None or version == 0 or version != self._version:
            self._changed.set()
