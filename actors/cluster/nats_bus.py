"""The bus, on NATS."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from math import inf

import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error as NatsError
from prometheus_client import Counter

from actors.cluster.bus import Receiver
from persistence.tasks import wait_at_most

CONNECT_S = 5
RECONNECT_S = 0.25
PING_S = 1
SILENT_PINGS = 3
"""After this many unanswered pings, the broker counts as gone."""
MAX_UNSENT = 50_000
"""Further messages are dropped, as the broker itself may drop them."""
REPORT_S = 10
"""An error of one kind is logged at most this often."""

_BROKEN = (NatsError, OSError, RuntimeError)
"""The last is what uvloop raises for a write to a closed socket."""

logger = structlog.get_logger()

_ERRORS = Counter("sagwan_nats_errors", "Errors of the connection to NATS")


class NoBroker(Exception):
    pass


@asynccontextmanager
async def connected_to(urls: str, tls: ssl.SSLContext | None = None) -> AsyncIterator["NatsBus"]:
    """`urls` has commas between the brokers of one NATS cluster. It reconnects for ever."""
    connect = partial(_connect, urls, tls)
    bus = NatsBus(await connect())
    reopening = asyncio.create_task(bus.reopen(connect))
    try:
        yield bus
    finally:
        reopening.cancel()
        await bus.close()


async def _connect(urls: str, tls: ssl.SSLContext | None) -> Client:
    client, errors = Client(), _Errors()
    connecting = asyncio.create_task(
        client.connect(
            [url.strip() for url in urls.split(",")],
            name="sagwan",
            tls=tls,
            no_echo=True,
            error_cb=errors.report,
            max_reconnect_attempts=-1,
            reconnect_time_wait=RECONNECT_S,  # type: ignore[arg-type]
            ping_interval=PING_S,
        )
    )
    try:
        async with asyncio.timeout(CONNECT_S):
            await asyncio.shield(connecting)
    except (OSError, NatsError, ValueError) as error:
        raise NoBroker(str(errors.first or error) or "it does not answer") from None
    finally:
        while connecting.cancel():  # nats-py may swallow one, and would then try for ever.
            await asyncio.wait([connecting], timeout=RECONNECT_S)
    errors.are_logged = True
    return client


class _Errors:
    """The errors of one client. Those of its first connection are reported by the caller."""

    def __init__(self) -> None:
        self.first: Exception | None = None
        self.are_logged = False
        self._logged_at: dict[type[Exception], float] = {}

    async def report(self, error: Exception) -> None:
        _ERRORS.inc()
        self.first, now = self.first or error, asyncio.get_running_loop().time()
        if self.are_logged and now >= self._logged_at.get(type(error), -inf) + REPORT_S:
            self._logged_at[type(error)] = now
            logger.warning("NATS error", error=str(error) or type(error).__name__)


class NatsBus:
    """nats-py's calls are coroutines. A queue makes them plain calls that keep their order."""

    def __init__(self, client: Client) -> None:
        self._receivers: dict[str, Receiver] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._use(client)

    @property
    def connected(self) -> bool:
        return self._client.is_connected and self._silent_pings < SILENT_PINGS

    def publish(self, subject: str, message: bytes) -> None:
        # Dropped while disconnected: the client would buffer it, and deliver it stale.
        if self.connected and self._calls.qsize() < MAX_UNSENT:
            self._calls.put_nowait(partial(self._client.publish, subject, message))

    def subscribe(self, subject: str, receive: Receiver) -> None:
        client, subscriptions = self._client, self._subscriptions

        async def deliver(message: Msg) -> None:
            try:
                receive(message.data)
            except Exception:
                logger.exception("message from another node failed", subject=subject)

        async def call() -> None:
            if subject not in subscriptions:
                subscriptions[subject] = await client.subscribe(subject, cb=deliver)

        self._receivers[subject] = receive
        self._calls.put_nowait(call)

    def unsubscribe(self, subject: str) -> None:
        subscriptions = self._subscriptions
        del self._receivers[subject]
        self._calls.put_nowait(lambda: subscriptions.pop(subject).unsubscribe())

    async def close(self) -> None:
        await wait_at_most(PING_S, self._calls.join())
        self._discard()
        await asyncio.wait(self._closing, timeout=PING_S)

    async def reopen(self, connect: Callable[[], Awaitable[Client]]) -> None:
        """nats-py mends a broken connection, but closes for good when the broker reports an
        error, such as a limit that was passed. And once a frozen broker has let the socket fill,
        its own pings wait behind the messages, so it would stay connected for ever."""
        while True:
            await asyncio.sleep(PING_S)
            self._silent_pings += 1
            if self._client.is_closed or self._silent_pings > SILENT_PINGS:
                cause = str(self._client.last_error or "") or "it does not answer"
                logger.warning("lost the connection to NATS", error=cause)
                try:
                    client = await connect()
                except NoBroker as error:
                    logger.warning("cannot connect to NATS", error=str(error))
                else:
                    self._discard()
                    self._use(client)
                    logger.info("connected to NATS again")

    def _use(self, client: Client) -> None:
        self._client, self._silent_pings = client, 0
        self._calls: asyncio.Queue[Callable[[], Awaitable[object]]] = asyncio.Queue()
        self._subscriptions: dict[str, Subscription] = {}
        self._tasks = [asyncio.create_task(work(client)) for work in (self._pump, self._ping)]
        for subject, receive in list(self._receivers.items()):
            self.subscribe(subject, receive)

    def _discard(self) -> None:
        """Closes the client in the background, since closing waits for the broker to read."""
        closing = asyncio.create_task(_close(self._client, self._tasks))
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    # nats-py may swallow a cancellation, so these two also end when their client is closed.

    async def _pump(self, client: Client) -> None:
        calls = self._calls
        while not client.is_closed:
            call = await calls.get()
            try:
                await call()
            except (*_BROKEN, KeyError) as error:
                logger.warning("NATS refused a message", error=repr(error))
            calls.task_done()

    async def _ping(self, client: Client) -> None:
        while not client.is_closed:
            if client.is_connected:
                with suppress(*_BROKEN):
                    await client.flush(PING_S * SILENT_PINGS)
                    self._silent_pings = 0
            await asyncio.sleep(RECONNECT_S)


async def _close(client: Client, users: list[asyncio.Task[None]]) -> None:
    for task in users:
        task.cancel()
    with suppress(*_BROKEN):
        await client.close()
