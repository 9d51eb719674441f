"""The bus, on NATS."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error as NatsError

from actors.cluster.bus import Receiver

CONNECT_S = 5
RECONNECT_S = 0.25
PING_S = 1
"""After three unanswered pings the broker counts as gone."""
MAX_UNSENT = 50_000
"""Further messages are dropped, as the broker itself may drop them."""

logger = structlog.get_logger()


class NoBroker(Exception):
    pass


@asynccontextmanager
async def connected_to(urls: str, tls: ssl.SSLContext | None = None) -> AsyncIterator["NatsBus"]:
    """`urls` has commas between the brokers of one NATS cluster. It reconnects for ever."""
    connect = partial(_connect, urls, tls)
    bus = NatsBus(await connect())
    pumping, reopening = asyncio.create_task(bus.pump()), asyncio.create_task(bus.reopen(connect))
    try:
        yield bus
    finally:
        reopening.cancel()
        with suppress(OSError, NatsError):
            async with asyncio.timeout(CONNECT_S):
                await bus.close()
        pumping.cancel()


async def _connect(urls: str, tls: ssl.SSLContext | None) -> Client:
    client = Client()
    first_error: Exception | None = None

    async def note(error: Exception) -> None:
        nonlocal first_error
        first_error = first_error or error

    try:
        async with asyncio.timeout(CONNECT_S):
            await client.connect(
                [url.strip() for url in urls.split(",")],
                name="sagwan",
                tls=tls,
                no_echo=True,
                error_cb=note,
                max_reconnect_attempts=-1,
                reconnect_time_wait=RECONNECT_S,  # type: ignore[arg-type]
                ping_interval=PING_S,
            )
    except (OSError, NatsError, ValueError) as error:
        raise NoBroker(str(first_error or error) or "it does not answer") from None
    return client


class NatsBus:
    """nats-py's calls are coroutines. A queue makes them plain calls that keep their order."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._calls: asyncio.Queue[Callable[[], Awaitable[object]]] = asyncio.Queue()
        self._receivers: dict[str, Receiver] = {}
        self._subscriptions: dict[str, Subscription] = {}

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    def publish(self, subject: str, message: bytes) -> None:
        # The client would keep it for the next connection, by when it is no longer news.
        if self.connected and self._calls.qsize() < MAX_UNSENT:
            self._calls.put_nowait(partial(self._client.publish, subject, message))

    def subscribe(self, subject: str, receive: Receiver) -> None:
        async def deliver(message: Msg) -> None:
            try:
                receive(message.data)
            except Exception:
                logger.exception("message from another node failed", subject=subject)

        async def call() -> None:
            if subject not in self._subscriptions:
                self._subscriptions[subject] = await self._client.subscribe(subject, cb=deliver)

        self._receivers[subject] = receive
        self._calls.put_nowait(call)

    def unsubscribe(self, subject: str) -> None:
        del self._receivers[subject]
        self._calls.put_nowait(lambda: self._subscriptions.pop(subject).unsubscribe())

    async def close(self) -> None:
        await self._calls.join()
        await self._client.close()

    async def reopen(self, connect: Callable[[], Awaitable[Client]]) -> None:
        """nats-py mends a broken connection, but closes for good when the broker reports an
        error, such as a limit that was passed."""
        while True:
            await asyncio.sleep(RECONNECT_S)
            if self._client.is_closed:
                try:
                    self._client, self._subscriptions = await connect(), {}
                except NoBroker as error:
                    logger.warning("cannot connect to NATS", error=str(error))
                else:
                    for subject, receive in list(self._receivers.items()):
                        self.subscribe(subject, receive)

    async def pump(self) -> None:
        while True:
            call = await self._calls.get()
            try:
                await call()
            except (NatsError, OSError, KeyError) as error:
                logger.warning("NATS refused a message", error=repr(error))
            self._calls.task_done()
