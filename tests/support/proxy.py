"""A TCP proxy on loopback that misbehaves on request, as real networks do."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(eq=False)
class _Connection:
    client: asyncio.StreamWriter
    server: asyncio.StreamWriter
    losing_requests: bool = False
    losing_replies: bool = False


class Proxy:
    """`async with Proxy(server_url) as proxy`, then connect to `proxy.url`.

    `cut`, `swallow` and `drop_replies` strike the connections that are open at that moment. Later
    ones are healthy, unless `refusing` is set.
    """

    def __init__(self, target_url):
        self.target_url = target_url
        """May be changed, to follow a server that came back on another port."""
        self.refusing = False
        """Hangs up on each new connection."""
        self.delay_s = 0.0
        """Holds back each chunk, in both directions."""
        self.accepted = self.replied_bytes = 0
        self.lost_replies = b""
        """What the server sent and no client got. JSON shows, but for compressed commits."""
        self._connections = set()
        self._tasks = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def cut(self):
        """Both ends see the connection die."""
        for connection in self._connections:
            connection.client.transport.abort()
            connection.server.transport.abort()
        self._connections.clear()

    def cut_client_side(self):
        """The client sees the connection die, while to the server it still looks open."""
        self.swallow()
        for connection in self._connections:
            connection.client.transport.abort()

    def swallow(self):
        """Nothing gets through either way, not even a close."""
        for connection in self._connections:
            connection.losing_requests = connection.losing_replies = True

    def drop_replies(self):
        """The server still hears the client, but the client hears nothing."""
        for connection in self._connections:
            connection.losing_replies = True

    def _accept(self, reader, writer):
        self.accepted += 1
        task = asyncio.create_task(self._serve(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, from_client, to_client):
        target = urlsplit(self.target_url)
        connection = None
        try:
            with suppress(OSError):
                if not self.refusing:
                    from_server, to_server = await asyncio.open_connection("127.0.0.1", target.port)
                    connection = _Connection(to_client, to_server)
                    self._connections.add(connection)
                    await asyncio.gather(
                        self._pump(from_client, to_server, lambda: connection.losing_requests),
                        self._pump(from_server, to_client, lambda: connection.losing_replies, True),
                    )
        finally:
            to_client.close()
            if connection is not None:
                connection.server.close()
                self._connections.discard(connection)

    async def _pump(self, source, sink, losing, replies=False):
        with suppress(OSError):
            while chunk := await source.read(65536):
                if self.delay_s:
                    await asyncio.sleep(self.delay_s)
                if not losing():
                    self.replied_bytes += len(chunk) if replies else 0
                    sink.write(chunk)
                    await sink.drain()
                elif replies:
                    self.lost_replies += chunk
        if not losing():
            sink.close()
