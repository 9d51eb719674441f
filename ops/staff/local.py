"""How a server lets the command line find it. `ops.staff.client` is the other half."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web

from events.base import Value
from gateway.endpoints import Endpoints
from ops.command_line.lookup import SERVED_CONTENT
from ops.staff.calls import StaffServices
from persistence.db import settings
from persistence.errors import StoreError
from persistence.nodes import servers

PROOF_PATH = "/v1/proof"

endpoints = Endpoints()


class Challenge(Value, frozen=True):
    nonce: str = ""


class Proof(Value, frozen=True):
    proof: str


def proof(key: str, nonce: str) -> str:
    """Shows that a server holds the key that the store lists for it, without giving it away."""
    return hmac.new(key.encode(), f"proof {nonce!a}".encode(), "sha256").hexdigest()


@endpoints.route("GET", PROOF_PATH, query=Challenge, reply=Proof, errors=(400,))
async def _prove(shared: StaffServices, _request: web.Request, challenge: Challenge) -> Proof:
    """Prove to the command line that this server runs on its store."""
    return Proof(proof(shared.auth.local_key, challenge.nonce))


@asynccontextmanager
async def listed(shared: StaffServices, url: str) -> AsyncIterator[None]:
    world, key = shared.node.world, shared.auth.local_key
    await world.database.write(settings.put, SERVED_CONTENT, world.content.version)
    await world.writer.write([servers.enter(key, url)])
    try:
        yield
    finally:
        with suppress(StoreError):  # A listing that stays behind is harmless.
            await world.writer.write([servers.leave(key)])
