"""Who may use the staff routes."""

import hmac
import secrets
from hashlib import sha256

from aiohttp import web

from gateway.http import Refused
from persistence import settings
from persistence.database import Connection
from rules.refusal import refusal

NOT_STAFF = refusal(
    "UNAUTHORIZED",
    "This needs a staff token, as `Authorization: Bearer TOKEN`.",
    "운영자 토큰이 필요합니다. (`Authorization: Bearer TOKEN`)",
)


class StaffAuth:
    def __init__(self, admin_token: str | None) -> None:
        self._admin_token_hash = _hash(admin_token) if admin_token else ""

    def settle_admin_token(self, connection: Connection) -> str | None:
        """With none configured, use the store's. Returns it if it was made just now."""
        if self._admin_token_hash:
            return None
        fresh = secrets.token_urlsafe(32)
        self._admin_token_hash = settings.set_default(connection, "admin_token_hash", _hash(fresh))
        return fresh if self._admin_token_hash == _hash(fresh) else None

    def name_behind(self, request: web.Request) -> str:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(
            _hash(token.strip()), self._admin_token_hash
        ):
            return "admin"
        raise Refused(NOT_STAFF)


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
