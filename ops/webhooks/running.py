"""Keeps a sender running for each webhook that belongs to this node."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from prometheus_client import Gauge

from gateway.limits import TokenBucket
from ops.staff.calls import StaffServices
from ops.webhooks.sender import RESTART_S, Sender, is_ours
from persistence.errors import StoreError
from persistence.tasks import in_background
from persistence.webhooks import records

REQUESTS_PER_S = 300
"""For all webhooks of a node together, or a backlog would take the loop from play."""

logger = structlog.get_logger()

_LAG = Gauge("sagwan_webhook_lag_seconds", "Age of the oldest commit that a webhook waits to send")
_FAILING = Gauge("sagwan_webhooks_failing", "Webhooks whose last attempt failed")
_STOPPED = Gauge("sagwan_webhooks_stopped", "Webhooks that are paused, but not by staff")


@asynccontextmanager
async def delivering(shared: StaffServices) -> AsyncIterator[None]:
    senders, pace = dict[str, Sender](), TokenBucket(REQUESTS_PER_S, burst_s=0)

    async def run() -> None:
        while True:
            try:
                await _align(shared, senders, pace)
            except StoreError:
                pass  # The upkeep reports an outage.
            except Exception:
                logger.exception("webhooks have stalled")
                await asyncio.sleep(RESTART_S)
            await asyncio.sleep(shared.node.world.timings.sweep_s)

    try:
        async with in_background(run()):
            yield
    finally:
        await asyncio.gather(*(sender.stop() for sender in senders.values()))


async def _align(shared: StaffServices, senders: dict[str, Sender], pace: TokenBucket) -> None:
    node, world = shared.node, shared.node.world
    ours = [one for one in await world.database.read(records.states) if is_ours(node, one[0])]
    claims = {name: claim for name, paused, claim in ours if not paused}
    for name, sender in list(senders.items()):
        if sender.task.done() or claims.get(name) != sender.claim:
            await sender.stop()
            del senders[name]
    for name in sorted(claims.keys() - senders.keys()):
        claim = secrets.token_hex(8)
        if webhook := await world.database.write(records.claim, name, claim):
            senders[name] = Sender(node, shared.feed_reader, pace, webhook, claim)

    now = world.now_ms()
    _LAG.set(max((now - (one.behind_since or now) for one in senders.values()), default=0) / 1000)
    _FAILING.set(sum(one.progress.failures > 0 for one in senders.values()))
    _STOPPED.set(sum(paused not in (None, "staff") for _, paused, _ in ours))
