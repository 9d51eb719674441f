"""The token that the socket and the account's calls share, and whose turn it is to change it."""

import asyncio
from collections.abc import Callable

from sagwan_client.logins import LogIn
from sagwan_client.views import Login


class Credentials:
    def __init__(
        self, token: str | None, log_in: LogIn | None, on_recovery: Callable[[str], None]
    ) -> None:
        self.token = token
        self.turn = asyncio.Lock()
        """The server closes the socket before it answers the call that revoked its token. So
        logins, account calls and the socket's verdict on a token take turns, and each sees how the
        last ended."""
        self.may_be_deleted = False
        """A deletion went unanswered, so a login might begin a new player."""
        self.may_have_moved = False
        """A recovery went unanswered, so only a login can tell whose the device is."""
        self._log_in = log_in
        self._on_recovery = on_recovery

    @property
    def renewable(self) -> bool:
        return self._log_in is not None and not self.may_be_deleted

    async def current(self, url: str) -> str:
        """Logs in if there is no token. Hold the `turn`."""
        if self.token is not None:
            return self.token
        assert self._log_in is not None  # A running client drops only a token that it can renew.
        login = await self._log_in(url)
        login = Login("", login) if isinstance(login, str) else login
        if self.may_have_moved:
            self.recovered(login)
        self.token = login.token
        return login.token

    def recovered(self, login: Login) -> None:
        self.token = login.token
        self.may_be_deleted = self.may_have_moved = False
        self._on_recovery(login.player_id)
