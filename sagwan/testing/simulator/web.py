"""A server's HTTP routes, reached without a socket."""

import asyncio

from aiohttp import web

from gateway.http import errors_as_json
from gateway.routes import GameRoutes
from gateway.services import Services
from ops.serving.node import Node
from ops.staff.calls import StaffServices
from ops.staff.dispatch import add_staff_routes

ADMIN_TOKEN = "the-admin-token-of-a-simulated-server"


class Web:
    def __init__(self, node: Node, services: Services) -> None:
        app = web.Application(middlewares=[errors_as_json])
        GameRoutes(services).add_to(app)
        add_staff_routes(app, StaffServices(node, services, ADMIN_TOKEN))
        self._runner = web.AppRunner(app, access_log=None)

    async def start(self) -> None:
        await self._runner.setup()

    async def answer(
        self, method: str, path: str, body: str | None, token: str | None
    ) -> tuple[int, bytes]:
        """In HTTP/1.0, where a reply is all that comes before the connection closes."""
        assert self._runner.server is not None
        sent = (body or "").encode()
        lines = [f"{method} {path} HTTP/1.0", f"Content-Length: {len(sent)}"]
        lines += [f"Authorization: Bearer {token}"] if token else []
        handler, reply = self._runner.server(), _Reply()
        handler.connection_made(reply)
        handler.data_received("\r\n".join([*lines, "", ""]).encode() + sent)
        await reply.closed.wait()
        handler.connection_lost(None)
        head, _, content = reply.written.partition(b"\r\n\r\n")
        return int(head.split()[1]), content


class _Reply(asyncio.Transport):
    def __init__(self) -> None:
        super().__init__()
        self.written, self.closed = b"", asyncio.Event()

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self.written += data

    def close(self) -> None:
        self.closed.set()

    def is_closing(self) -> bool:
        return self.closed.is_set()
