"""Delivers webhooks in the background."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ops.staff.calls import StaffServices


@asynccontextmanager
async def delivering(shared: StaffServices) -> AsyncIterator[None]:
    yield
