"""Gives a command the staff API of a store, whether or not a server runs on it.

Only the holder of a store's lock may write. So a command either takes the lock and serves the API
to itself, or finds the server that has it. Either way each power is written once, as a route.
"""

import asyncio
import getpass
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import IO, Any, TypeVar

import aiohttp
import msgspec
from aiohttp import web

from actors.runtime.world import World, wall_clock_ms
from gateway.http import errors_as_json
from gateway.limits import MAX_FRAME_BYTES, Limits
from gateway.login import Tokens
from gateway.services import Services
from ops.command_line.lookup import reading, served_content
from ops.command_line.terminal import Failure
from ops.jobs.running import running_jobs
from ops.serving import logs, loops
from ops.serving.node import running
from ops.serving.server import listen
from ops.staff.auth import LOCAL_AUDIENCE
from ops.staff.calls import StaffServices
from ops.staff.credentials import new_token
from ops.staff.dispatch import add_staff_routes
from ops.staff.local import PROOF_PATH, proof
from persistence.db.database import Access, Database
from persistence.db.timeouts import LOCK_WAIT_S
from persistence.db.writer import Writer
from persistence.errors import StoreBusy, StoreError
from persistence.nodes import servers
from persistence.nodes.servers import Listing

T = TypeVar("T")

TOKEN_S = 600
"""It is made for one request, but the server's clock may be ahead of ours."""
PROOF_S = 5
GLANCE_S = 0.01
"""The first wait for the lock. It is short, since a running server never gives the lock up."""
FIND_S = 15
"""How long to wait for a server that is starting, or for another command to finish."""
SILENCE_S = 3600
"""How long a server may work on one request without a word."""


class ApiError(Failure):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class StaffClient:
    def __init__(self, http: aiohttp.ClientSession, server: Listing) -> None:
        self._http, self._url = http, server.url
        self._tokens = Tokens(server.key, wall_clock_ms)

    async def get(self, path: str) -> Any:
        async with self.request("GET", path) as reply:
            return msgspec.json.decode(await reply.read())

    async def post(self, path: str, body: object = None) -> Any:
        async with self.request("POST", path, data=msgspec.json.encode(body or {})) as reply:
            return msgspec.json.decode(await reply.read())

    @asynccontextmanager
    async def request(
        self, method: str, path: str, data: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """For a reply that is streamed. Raises `ApiError` for a refusal."""
        token = self._tokens.issue(LOCAL_AUDIENCE, _os_user(), TOKEN_S)
        headers = {"Authorization": f"Bearer {token}"}
        try:
            async with self._http.request(
                method, self._url + path, headers=headers, data=data, allow_redirects=False
            ) as reply:
                if not reply.ok:
                    error = await reply.json()
                    raise ApiError(error["code"], error["message"])
                yield reply
        except aiohttp.ClientError as error:
            message = f"lost the server at {self._url}, so the outcome is unknown: {error}"
            raise ApiError("UNAVAILABLE", message) from None


@asynccontextmanager
async def staff_client(db: str, *, create: bool = False) -> AsyncIterator[StaffClient]:
    """Acts as an admin, under the name of the OS user. `create` allows for a new store."""
    if not create:
        Database(db, Access.READ).close()
    logs.configure_for_command()
    async with AsyncExitStack() as stack:
        timeout = aiohttp.ClientTimeout(sock_connect=PROOF_S, sock_read=SILENCE_S)
        http = aiohttp.ClientSession(timeout=timeout)
        try:
            yield StaffClient(http, await _reach(db, http, stack))
        finally:
            await http.close()


def with_client(db: str, work: Callable[[StaffClient], Awaitable[T]], *, create: bool = False) -> T:
    """For a command, which has no event loop."""

    async def run() -> T:
        async with staff_client(db, create=create) as client:
            return await work(client)

    return loops.run(run())


def get(db: str, path: str) -> Any:
    return with_client(db, lambda client: client.get(path))


def post(db: str, path: str, body: Mapping[str, object], *, create: bool = False) -> Any:
    return with_client(db, lambda client: client.post(path, body), create=create)


async def download(db: str, path: str, file: IO[bytes]) -> None:
    async with staff_client(db) as client, client.request("GET", path) as reply:
        async for chunk in reply.content.iter_any():
            file.write(chunk)


async def _reach(db: str, http: aiohttp.ClientSession, stack: AsyncExitStack) -> Listing:
    """The lock comes first: while it is free, every listed address is stale."""
    give_up_at = asyncio.get_running_loop().time() + FIND_S
    wait_s = GLANCE_S
    while asyncio.get_running_loop().time() < give_up_at:
        try:
            database = stack.enter_context(Database(db, Access.WRITE, lock_wait_s=wait_s))
        except StoreBusy:
            wait_s = LOCK_WAIT_S
            for server in _listed(db):
                if await _proves_itself(http, server):
                    return server
        else:
            return await stack.enter_async_context(_standing_in(database))
    raise Failure(
        "the store is in use, but no server of it answers on this machine; "
        "run this where the server runs, or wait for the command that is using it"
    )


def _listed(db: str) -> list[Listing]:
    try:
        with reading(db) as connection:
            return servers.listed(connection)
    except StoreError:  # Whoever has the lock may still be creating it.
        return []


async def _proves_itself(http: aiohttp.ClientSession, server: Listing) -> bool:
    nonce = new_token()
    try:
        async with (
            asyncio.timeout(PROOF_S),
            http.get(f"{server.url}{PROOF_PATH}?nonce={nonce}", allow_redirects=False) as reply,
        ):
            return bool(await reply.json() == {"proof": proof(server.key, nonce)})
    except (aiohttp.ClientError, TimeoutError, ValueError):
        return False


@asynccontextmanager
async def _standing_in(database: Database) -> AsyncIterator[Listing]:
    """A server for one command: on loopback, unlisted, with no players, rooms or admin token."""
    await database.write(servers.forget_all)
    # Under any other content, a correction would also rebalance its hero.
    world = World(database, Writer(database), await database.read(served_content))
    async with running(world, resume_rooms=False, heroes_only=True) as node:
        shared = StaffServices(
            node, Services(node.directory, new_token(), Limits()), admin_token=None
        )
        app = web.Application(middlewares=[errors_as_json], client_max_size=MAX_FRAME_BYTES)
        add_staff_routes(app, shared)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        try:
            async with running_jobs(shared, only_own=True):
                yield Listing(shared.auth.local_key, await listen(runner, "127.0.0.1", 0))
        finally:
            await runner.cleanup()


def _os_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under a number with no name.
        return "unknown"
