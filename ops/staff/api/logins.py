"""Logging players in with the studio's own accounts."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from gateway.inbound import PRINTABLE
from gateway.login import Login
from ops.staff.calls import Call
from ops.staff.routing import Routes

routes = Routes()


class CustomLogin(Value, frozen=True):
    external_id: Annotated[str, Meta(min_length=1, max_length=256, pattern=PRINTABLE)]


@routes.post("/v1/auth/custom", role="login", body=CustomLogin, reply=Login)
async def log_in_custom(call: Call, login: CustomLogin) -> Login:
    """Log a player in by their id in the studio's system. Its caller can play as anybody."""
    return await call.services.logins.custom(login.external_id)
