"""The servers that a client may use: which is next, how long to wait, and HTTP calls to them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import count
from random import Random
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from sagwan_client.errors import Busy, Refused, TimedOut
from sagwan_client.ids import new_command_id, seeded_command_id
from sagwan_client.messages import Error, encode, parse
from sagwan_client.transport import AiohttpTransport, Socket, Transport

T = TypeVar("T")

TIMEOUT_S = 30.0
"""For a whole call. It leaves time to notice a silent link, reconnect and resend."""
ATTEMPT_S = 5.0
"""For one HTTP request or WebSocket handshake, before the next server is tried."""
FIRST_RETRY_S = 0.05
LONGEST_RETRY_S = 2.0

_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}


class Servers:
    def __init__(
        self,
        urls: str | Sequence[str],
        timeout_s: float,
        transport: Transport | None,
        rng: Random | None,
    ) -> None:
        given = [urls] if isinstance(urls, str) else urls
        self._urls = list(dict.fromkeys(map(_base_url, given)))
        if not self._urls:
            raise ValueError("Give at least one server URL.")
        self.url = self._urls[0]
        self.timeout_s = timeout_s
        self._transport = transport or AiohttpTransport()
        self._rng = rng or Random()
        self.new_command_id = new_command_id if rng is None else partial(seeded_command_id, rng)

    def random_id(self) -> str:
        return f"{self._rng.getrandbits(96):024x}"

    def move_on_from(self, url: str) -> None:
        self.url = self._urls[(self._urls.index(url) + 1) % len(self._urls)]

    async def back_off(self, failures: int) -> None:
        """The jitter keeps a crowd that lost its server together from returning together."""
        ceiling_s = min(LONGEST_RETRY_S, FIRST_RETRY_S * 2 ** min(failures, 16))
        await asyncio.sleep(self._rng.uniform(ceiling_s / 2, ceiling_s))

    async def open(self, url: str) -> Socket:
        async with asyncio.timeout(ATTEMPT_S):
            return await self._transport.open(f"{url}/v1/ws")

    async def request(
        self,
        url: str,
        path: str,
        shape: type[T],
        body: dict[str, Any] | None = None,
        token: str | None = None,
        method: str | None = None,
    ) -> T:
        """One attempt: by default a POST if there is a body. An `OSError` is worth another."""
        usual, text = ("GET", None) if body is None else ("POST", encode(body))
        method = method or usual
        async with asyncio.timeout(ATTEMPT_S):
            status, reply = await self._transport.request(method, url + path, text, token)
        if status < 300:
            return parse(reply, shape)
        try:
            error = msgspec.json.decode(reply, type=Error)
        except msgspec.DecodeError:
            # Not the server's own word: a proxy with no server behind it answers like this.
            raise ConnectionError(f"HTTP status {status}") from None
        if status == 429 or status >= 500:
            raise Busy(error.code, error.message)
        raise Refused(error.code, error.message, (body or {}).get("id"))

    async def call(
        self,
        path: str,
        shape: type[T],
        body: dict[str, Any] | None = None,
        token: str | None = None,
    ) -> T:
        """Every route is safe to repeat."""
        send = partial(self.request, path=path, shape=shape, body=body, token=token)
        return await self.repeat(send, self.deadline(), (body or {}).get("id"))

    def deadline(self) -> float:
        """When a call that begins now is given up, on the loop's clock."""
        return asyncio.get_running_loop().time() + self.timeout_s

    async def repeat(
        self, send: Callable[[str], Awaitable[T]], deadline: float, command_id: str | None = None
    ) -> T:
        """Tries the URL of one server after another until the time is up."""
        trouble = f"{self.url}: no answer"
        failures = count()
        try:
            async with asyncio.timeout_at(deadline):
                while True:
                    url = self.url
                    try:
                        return await send(url)
                    except OSError as error:
                        trouble = describe(url, error)
                    self.move_on_from(url)
                    await self.back_off(next(failures))
        except TimeoutError:
            raise self.timed_out(trouble, command_id) from None

    def timed_out(self, trouble: str, command_id: str | None = None) -> TimedOut:
        return TimedOut("TIMED_OUT", f"Gave up after {self.timeout_s:g} s ({trouble})", command_id)


def describe(url: str, error: OSError) -> str:
    return f"{url}: {str(error) or 'no answer'}"


def _base_url(url: str) -> str:
    """Takes the server's address or its WebSocket's, also under a proxy's path."""
    parts = urlsplit(url.strip())
    if parts.scheme not in _SCHEMES or not parts.hostname:
        raise ValueError(f"{url!r} is not a server URL, such as 'http://127.0.0.1:8700'.")
    path = parts.path.rstrip("/").removesuffix("/v1/ws")
    return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{path}"
