"""Ties a connection to its account: it is a session there, and ends if its token is revoked."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from actors.account import tell_account
from events.account import SessionStarted, account_stream
from events.base import Commit
from gateway.inbound import Hello
from gateway.link import Link
from gateway.services import Services
from rules.account.access import Grant
from rules.account.commands import EndSession, StartSession


class Attendance:
    def __init__(self, services: Services, link: Link, grant: Grant) -> None:
        self._services, self._link, self._grant = services, link, grant
        self._version, self._changed = 0, asyncio.Event()

    async def is_turned_away(self) -> bool:
        if reason := await self._services.logins.refusal_of(self._grant):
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
        feed, stream = self._services.world.feed, account_stream(self._grant.player_id)
        feed.subscribe(stream, self._on_commit)
        try:
            yield
        finally:
            feed.unsubscribe(stream, self._on_commit)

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

    def _on_commit(self, _stream: str, version: int, _commit: Commit | None) -> None:
        if version != self._version:
            self._version = version
            self._changed.set()
