"""Runs the jobs that are due on this node."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ops.staff.calls import StaffServices


@asynccontextmanager
async def running_jobs(shared: StaffServices) -> AsyncIterator[None]:
    yield
