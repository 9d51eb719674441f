"""Runs a node as a member of a cluster."""

import asyncio
import secrets
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from yarl import URL

from actors.cluster.bus import Bus, SignedBus
from actors.cluster.lease_keeper import LeaseKeeper
from actors.runtime.world import World
from events.base import Value
from gateway.texts import Texts
from ops.command_line.terminal import Failure
from ops.content.live import LiveContent
from ops.serving.node import Node, kept_up, projector_of
from persistence.db import settings
from persistence.nodes import leases, liveness
from persistence.projector.sharing import Member
from persistence.tasks import in_background

PROJECTING_PARTITION = 0
"""Whoever owns it leads the projections, and runs the features' `on_start` tasks."""


class NamesErased(Value, frozen=True):
    hero_ids: list[str]
    """Of the streams that lost text, of any kind. The first release gave the field its name."""


class ContentChanged(Value, frozen=True):
    """A hint to look early. Only the database says which content is live."""


@asynccontextmanager
async def nats_bus(urls: str, ca_file: Path | None) -> AsyncIterator[Bus]:
    try:
        from actors.cluster.nats_bus import NoBroker, connected_to
    except ImportError:
        raise Failure("a cluster needs the `nats` extra of Sagwan") from None
    try:
        tls = ssl.create_default_context(cafile=ca_file) if ca_file else None
    except OSError as error:
        raise Failure(f"cannot read a certificate from {ca_file}: {error.strerror}") from None
    async with AsyncExitStack() as stack:
        try:
            bus = await stack.enter_async_context(connected_to(urls, tls))
        except NoBroker as error:
            raise Failure(f"cannot connect to NATS: {error}") from None
        yield bus


@asynccontextmanager
async def member(
    base: World,
    bus: Bus,
    clock: leases.Clock = leases.database_clock,
    has_died: leases.Evidence = liveness.has_died,
) -> AsyncIterator[tuple[Node, LeaseKeeper]]:
    """Leaving hands the node's partitions to the others."""
    key = await base.database.write(settings.set_default, "cluster_key", secrets.token_urlsafe(32))
    lease_keeper = LeaseKeeper(base, SignedBus(bus, key), clock, has_died)
    async with (
        kept_up(lease_keeper.directory, resume_rooms=False) as node,
        lease_keeper.serving(),
        in_background(_project(lease_keeper, node.world)),
    ):
        yield node, lease_keeper


def address_of(url: str, host: str) -> str:
    """For status. Nodes that listen on every interface would all be shown at loopback."""
    everywhere = host in ("0.0.0.0", "::")
    return f"http://{socket.gethostname()}:{URL(url).port}" if everywhere else url


def attach(lease_keeper: LeaseKeeper, url: str, texts: Texts) -> None:
    """Connects a member to the server that it runs in."""
    lease_keeper.url = url
    # If this message is lost, the other nodes forget the names when their caches expire.
    texts.on_erased = lambda ids: lease_keeper.peers.send_to_all(NamesErased(ids))
    lease_keeper.peers.on(NamesErased, lambda _, erased: texts.drop(erased.hero_ids))


def share_content(lease_keeper: LeaseKeeper, content: LiveContent) -> None:
    content.tell_peers = lambda: lease_keeper.peers.send_to_all(ContentChanged())
    lease_keeper.peers.on(ContentChanged, lambda *_: content.look_again.set())


async def _project(lease_keeper: LeaseKeeper, world: World) -> None:
    while True:
        leads = lease_keeper.holds(PROJECTING_PARTITION)
        me = Member(lease_keeper.node, lease_keeper.track_attempts(), leads)
        async with projector_of(world, warn=leads, member=me):
            while lease_keeper.holds(PROJECTING_PARTITION) == leads:  # noqa: ASYNC110 (a term ends unannounced)
                await asyncio.sleep(world.timings.lease_s / 10)
