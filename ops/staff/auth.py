"""Tells who is behind a token, a password or a session.

Every request asks the store, so revoking an account takes effect at once and on every node.
"""

import hmac

from actors.runtime.world import World
from gateway.guesses import Guesses
from gateway.http import Refused
from gateway.login import Tokens
from ops.staff.credentials import new_token, password_fits, token_hash
from ops.staff.roles import ADMIN, Staff
from persistence.accounts import audit_log, personal, staff
from persistence.accounts.staff import Account, Session
from persistence.db import settings
from persistence.db.changes import apply
from persistence.db.database import Connection
from rules.refusal import refusal

SESSION_S = 12 * 3600
GUESS_WINDOW_S = 600
GUESSES_FOR_A_NAME = 10
GUESSES_FROM_AN_ADDRESS = 30
WRONG_TOKENS_A_MINUTE = 200
LOCAL_AUDIENCE = "command line"

NOT_STAFF = refusal("UNAUTHORIZED", "This needs a staff token, as `Authorization: Bearer TOKEN`.")
WRONG_LOGIN = refusal("UNAUTHORIZED", "The name or the password is wrong.")
NO_CONSOLE = refusal("FORBIDDEN", "This account can only log players in.")
TOO_MANY_GUESSES = refusal(
    "RATE_LIMITED", "Too many wrong attempts. Please try again in ten minutes."
)


class StaffAuth:
    def __init__(self, world: World, admin_token: str | None) -> None:
        self._world, self._database = world, world.database
        self._admin_hash = token_hash(admin_token) if admin_token else ""
        self.local_key = new_token()
        """Signs the command line's tokens. It is listed in the store, and dies with this run."""
        self._local_tokens = Tokens(self.local_key, world.now_ms)
        self._by_name = Guesses(GUESSES_FOR_A_NAME, GUESS_WINDOW_S, world.now_ms)
        self._by_address = Guesses(GUESSES_FROM_AN_ADDRESS, GUESS_WINDOW_S, world.now_ms)
        self._wrong_tokens = Guesses(WRONG_TOKENS_A_MINUTE, 60, world.now_ms)

    def settle_admin_token(self, connection: Connection) -> str | None:
        """With none configured, use the store's. Returns it if it was made just now."""
        if self._admin_hash:
            return None
        fresh = new_token()
        self._admin_hash = settings.set_default(connection, "admin_token_hash", token_hash(fresh))
        return fresh if self._admin_hash == token_hash(fresh) else None

    async def behind_token(self, token: str, address: str) -> Staff:
        if (user := self._local_tokens.subject_of(LOCAL_AUDIENCE, token)) is not None:
            return Staff(f"os:{user}", ADMIN.roles)
        if self._wrong_tokens.spent(address):
            raise Refused(TOO_MANY_GUESSES)
        if self._is_admin_token(token):
            return ADMIN
        account = await self._database.read(staff.with_token, token_hash(token))
        if account is None:
            self._wrong_tokens.count(address)
            raise Refused(NOT_STAFF)
        return _staff_of(account)

    async def behind_session(self, secret: str) -> Staff | None:
        return await self._database.read(self._holder_of, token_hash(secret))

    async def log_in(self, name: str, password: str, address: str) -> str:
        """Returns the new session's secret. The admin token is the password of `admin`."""
        name = personal.search_key(name) or ADMIN.name
        credential = await self.check(name, password, address)
        secret, now = new_token(), self._world.now_ms()
        session = Session(token_hash(secret), name, credential, now + SESSION_S * 1000)

        def begin(connection: Connection) -> None:
            staff.begin_session(connection, session, now)
            apply(connection, [audit_log.entry(now, name, "log_in", {"address": address})])

        await self._database.write(begin)
        return secret

    async def check(self, name: str, password: str, address: str) -> str:
        """Returns the hash that the password fits."""
        if self._by_name.spent(name) or self._by_address.spent(address):
            raise Refused(TOO_MANY_GUESSES)
        # Counted before the slow check, or guesses that are sent together would all get through.
        self._by_name.count(name)
        self._by_address.count(address)
        credential = await self._credential(name, password)
        self._by_name.pardon(name)
        self._by_address.pardon(address)
        return credential

    async def log_out(self, secret: str) -> None:
        await self._world.writer.write([staff.end_session(token_hash(secret))])

    async def _credential(self, name: str, password: str) -> str:
        if name == ADMIN.name:
            if self._is_admin_token(password.strip()):
                return self._admin_hash
        else:
            account = await self._database.read(staff.named, name)
            stored = account.password_hash if account else None
            if await password_fits(stored, password):
                if account and not _staff_of(account).may("staff"):
                    raise Refused(NO_CONSOLE)
                return str(stored)
        raise Refused(WRONG_LOGIN)

    def _is_admin_token(self, token: str) -> bool:
        return hmac.compare_digest(token_hash(token), self._admin_hash)

    def _holder_of(self, connection: Connection, session_hash: str) -> Staff | None:
        session = staff.session(connection, session_hash, self._world.now_ms())
        if session is None:
            return None
        if session.name == ADMIN.name:
            return ADMIN if session.credential == self._admin_hash else None
        account = staff.named(connection, session.name)
        if account is None or account.password_hash != session.credential:
            return None
        return holder if (holder := _staff_of(account)).may("staff") else None


def _staff_of(account: Account) -> Staff:
    return Staff(account.name, frozenset(account.roles.split()))
