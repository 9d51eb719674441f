"""The HTTP calls with which a player looks after their account, and what each does to a client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import TypeVar
from urllib.parse import quote

from sagwan_client.errors import Busy, Refused, Stopped, TimedOut
from sagwan_client.servers import Servers
from sagwan_client.session import Session
from sagwan_client.views import Account, Json, Login, RecoveryCode

T = TypeVar("T")

_UNANSWERED = (TimedOut, asyncio.CancelledError)


class AccountCalls:
    def __init__(self, servers: Servers, session: Session, device_id: str | None) -> None:
        """`device_id` is None unless the client logs in by it."""
        self._servers = servers
        self._session = session
        self._credentials = session.credentials
        self._device_id = device_id

    async def show(self) -> Account:
        return await self.get("/v1/account", Account)

    async def get(self, path: str, shape: type[T]) -> T:
        """Any other route that needs the player's token."""
        async with self._turn() as deadline:
            return await self._call(deadline, "GET", path, shape)

    async def make_code(self) -> str:
        async with self._turn() as deadline:
            made = await self._call(deadline, "POST", "/v1/auth/recovery-codes", RecoveryCode)
            return made.code

    async def link(self, identity: Json) -> Account:
        async with self._turn() as deadline:
            return await self._call(deadline, "POST", "/v1/account/links", Account, identity)

    async def unlink(self, link_id: str) -> Account:
        async with self._turn() as deadline:
            # A URL drops a segment of dots, and `..` would leave the path that deletes the account.
            if link_id in ("", ".", ".."):
                raise Refused("NOT_FOUND", "There is no such link.")
            path = f"/v1/account/links/{quote(link_id, safe='')}"
            account = await self._call(deadline, "DELETE", path, Account)
            if not account.links:  # Only a token that came by the removed link is shown none.
                await self._end("This client's link has been removed.")
            return account

    async def log_out(self, everywhere: bool) -> None:
        async with self._turn() as deadline:
            await self._call(deadline, "POST", "/v1/auth/logout", Json, {"everywhere": everywhere})
            await self._end("You have been logged out.")

    async def delete(self) -> None:
        async with self._turn() as deadline:
            try:
                await self._call(deadline, "DELETE", "/v1/account", Json)
            except _UNANSWERED:
                self._credentials.may_be_deleted = self._credentials.token is not None
                raise
            await self._end("The account has been deleted.")

    async def recover(self, code: str) -> None:
        if self._device_id is None:
            raise RuntimeError("Only a client that logs in by device_id can recover.")
        async with self._turn() as deadline:
            try:
                self._credentials.recovered(await self._use_code(deadline, code))
            except _UNANSWERED:
                if self._credentials.renewable:
                    self._session.log_in_afresh()
                raise
        await self._session.until_live(deadline)

    async def _use_code(self, deadline: float, code: str) -> Login:
        body, attempts = {"code": code, "deviceId": self._device_id}, count()

        async def send(url: str) -> Login:
            self._session.raise_if_stopped()
            is_first = next(attempts) == 0
            try:
                return await self._servers.request(url, "/v1/auth/recover", Login, body)
            except Busy as error:
                # Wrong codes bar an address for a minute, which the player should hear at once.
                # But an earlier attempt may have taken effect, and then this is no refusal.
                if is_first and error.code == "RATE_LIMITED":
                    raise Refused(error.code, error.message) from None
                raise

        return await self._servers.repeat(send, deadline)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[float]:
        """Gives the call's deadline, which the wait counts towards."""
        deadline = self._servers.deadline()
        try:
            async with asyncio.timeout_at(deadline):
                await self._credentials.turn.acquire()
        except TimeoutError:
            raise self._servers.timed_out("an earlier login or call has no answer") from None
        try:
            self._session.raise_if_stopped()
            yield deadline
        finally:
            self._credentials.turn.release()

    async def _call(
        self, deadline: float, method: str, path: str, shape: type[T], body: Json | None = None
    ) -> T:
        """Sends a request with the token, which is renewed once if it has expired."""
        credentials, fresh = self._credentials, False

        async def send(url: str) -> T:
            nonlocal fresh
            self._session.raise_if_stopped()
            fresh = fresh or credentials.token is None
            token = await credentials.current(url)
            try:
                return await self._servers.request(url, path, shape, body, token, method)
            except Refused as error:
                if error.code != "UNAUTHORIZED" or fresh or not credentials.renewable:
                    raise
                # A wrong ID token has the same code, and is no reason to log in again.
                if body and body.get("idToken") and await self._is_accepted(url, token):
                    raise
            credentials.token = None
            return await send(url)

        try:
            return await self._servers.repeat(send, deadline)
        except Refused as error:
            if error.code != "LOGGED_OUT":
                raise
            await self._end(error.message)
            raise Stopped(error.code, error.message) from None

    async def _is_accepted(self, url: str, token: str) -> bool:
        try:
            await self._servers.request(url, "/v1/account", Account, token=token)
        except Refused as error:
            return error.code != "UNAUTHORIZED"
        return True

    async def _end(self, message: str) -> None:
        await self._session.end(Stopped("LOGGED_OUT", message))
