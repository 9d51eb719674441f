"""Puts a node on the network."""

import os
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aiohttp import web
from yarl import URL

from actors.rooms.admission import Admission
from actors.runtime.world import Timings, World
from gateway.accounts.providers import Oidc
from gateway.assets import add_assets
from gateway.http import body_deadline, cross_origin, errors_as_json
from gateway.limits import MAX_FRAME_BYTES, Limits
from gateway.protocol import protocol_of
from gateway.routes import CROSS_ORIGIN_PATHS, GameRoutes
from gateway.services import Services
from ops.command_line.terminal import Failure
from ops.content import builtin
from ops.content.live import Start
from ops.jobs.running import running_jobs
from ops.serving.health import add_health_routes
from ops.serving.node import Node, archiver_of, running
from ops.staff.calls import StaffServices
from ops.staff.dispatch import add_staff_routes
from ops.staff.local import listed
from ops.staff.routing import all_routes
from ops.webhooks.running import delivering
from persistence.apps import chosen_app
from persistence.db import settings
from persistence.db.database import Access, Database
from persistence.db.writer import Writer
from persistence.nodes import leases, servers
from persistence.projector.catalog import catalog_of
from rules.features.app import App

if TYPE_CHECKING:
    from actors.cluster.lease_keeper import LeaseKeeper


@dataclass(frozen=True)
class Settings:
    db: str
    host: str = "127.0.0.1"
    port: int = 8700
    content: Any = None
    """Without it, the app's default content. Published content may win over either."""
    admin_token: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)
    """Signs tokens. Without one, the store keeps its own."""
    nats: str | None = field(default=None, repr=False)
    nats_ca: Path | None = None
    allowed_origins: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    timings: Timings = field(default_factory=Timings)
    max_rooms: int | None = None
    shed: bool = False
    """`serve` turns it on. In a process that does other work, late ticks need not mean overload."""
    app: App = field(default_factory=chosen_app)
    oidc: tuple[Oidc, ...] = ()
    partitions: int | None = None
    """For a new store. Any other must have this many, unless it is None."""
    archive_after_ms: int | None = None
    """None archives nothing. `serve` makes it seven days."""
    archive_to: str | None = None
    """A folder's full path, or `s3://BUCKET/PREFIX`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "content", self.content or builtin(self.app))


@dataclass(frozen=True)
class Server:
    url: str
    node: Node
    services: Services
    app: web.Application
    lease_keeper: "LeaseKeeper | None"
    """None unless it is a node of a cluster."""
    new_admin_token: str | None = field(repr=False)
    """Set on the one start that made it."""


@asynccontextmanager
async def serving(config: Settings) -> AsyncIterator[Server]:
    """Leaving stops in order: no new connections, then clients, then actors, then the store."""
    async with AsyncExitStack() as stack:
        for assemble in (protocol_of, catalog_of, all_routes):
            assemble(config.app)  # Each raises if features clash, before the store is touched.
        access = Access.SHARED if config.nats else Access.WRITE
        database = stack.enter_context(
            Database(config.db, access, app=config.app, partitions=config.partitions)
        )
        admission = Admission(config.max_rooms, shed=config.shed)
        start = Start(config.content, is_default=config.content is builtin(config.app))
        content = await database.read(start.choose)
        world = World(database, Writer(database), content, config.timings, admission=admission)
        if config.nats:
            from ops.cluster import membership  # A lone server needs none of it.

            bus = await stack.enter_async_context(membership.nats_bus(config.nats, config.nats_ca))
            node, lease_keeper = await stack.enter_async_context(membership.member(world, bus))
        else:
            await database.write(servers.forget_all)  # We have the lock, so those listed are dead.
            await database.write(leases.disband)
            node, lease_keeper = await stack.enter_async_context(running(world)), None
        if config.archive_after_ms is not None:
            await stack.enter_async_context(
                archiver_of(node, config.archive_after_ms, config.archive_to)
            )
        secret = config.secret or await database.write(
            settings.set_default, "secret", secrets.token_urlsafe(32)
        )
        services = Services(node.directory, secret, config.limits, config.oidc)
        shared = StaffServices(node, services, config.admin_token)
        await stack.enter_async_context(running_jobs(shared))
        await stack.enter_async_context(delivering(shared))

        origins = cross_origin(config.allowed_origins, CROSS_ORIGIN_PATHS)
        app = web.Application(
            middlewares=[body_deadline(config.limits.request_s), origins, errors_as_json],
            client_max_size=MAX_FRAME_BYTES,
        )
        add_health_routes(app, node)
        GameRoutes(services).add_to(app)
        add_assets(app, config.app)
        add_staff_routes(app, shared)

        runner = web.AppRunner(
            app,
            access_log=None,
            shutdown_timeout=config.timings.drain_s,
            # To aiohttp, a connection is idle until a request's headers are complete.
            keepalive_timeout=config.limits.request_s,
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        url = await listen(runner, config.host, config.port)
        if lease_keeper is not None:
            membership.attach(lease_keeper, membership.address_of(url, config.host), services.texts)
            membership.share_content(lease_keeper, node.content)
        await stack.enter_async_context(node.content.following(start))
        await stack.enter_async_context(listed(shared, url))
        # Last, because a token that was made by a start that then failed would never be shown.
        new_admin_token = await database.write(shared.auth.settle_admin_token)
        yield Server(url, node, services, app, lease_keeper, new_admin_token)


async def listen(runner: web.AppRunner, host: str, port: int) -> str:
    try:
        await web.TCPSite(runner, host, port, backlog=1024).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise Failure(f"cannot listen on {host}:{port}: {cause}") from None
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return str(URL.build(scheme="http", host=reachable, port=runner.addresses[0][1]))
