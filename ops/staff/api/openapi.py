"""The description of the HTTP routes."""

import asyncio
from functools import cache
from typing import Any

from ops.protocol.openapi import openapi_document
from ops.staff.calls import Call
from ops.staff.routing import Routes

routes = Routes()

_document = cache(openapi_document)


@routes.get("/v1/staff/openapi.json", role="staff", reply=dict[str, Any])
async def describe(call: Call) -> dict[str, Any]:
    """Describe the HTTP routes, in OpenAPI 3.1."""
    return await asyncio.to_thread(_document, call.world.app)
