"""A player's presence on the server, which outlives any one socket."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from sagwan_client.errors import Refused, SagwanError, Stopped
from sagwan_client.feed import FeedQueue
from sagwan_client.link import Link
from sagwan_client.messages import (
    Ack,
    CaughtUp,
    Commit,
    Complaint,
    Disconnected,
    Error,
    Incoming,
    Ping,
    Pong,
    StreamInfo,
    Welcome,
    decode,
    encode,
)
from sagwan_client.mirror import Mirror
from sagwan_client.servers import Servers, describe
from sagwan_client.transport import Socket

MAX_FRAME_BYTES = 64 * 1024
MAX_ID_LENGTH = 64
SPARE_LOGINS = 5
"""After one login has worked, this many more may fail in a row, as when a server's clock jumps."""

LogIn = Callable[[str], Awaitable[str]]
"""Gets a fresh token, given the URL of the server that is being tried."""


@dataclass(slots=True)
class _Waiting:
    text: str
    reply: asyncio.Future[Ack | Error | None]
    """None when the session has stopped."""


class Session:
    def __init__(
        self,
        servers: Servers,
        mirror: Mirror,
        feed: FeedQueue,
        *,
        token: str | None,
        log_in: LogIn | None,
        locale: str | None,
        silence_s: float,
    ) -> None:
        self._servers = servers
        self._mirror = mirror
        self._feed = feed
        self.token = token
        self._log_in = log_in
        self._locale = locale
        self._instance = servers.random_id()
        self._silence_s = silence_s
        self.link: Link | None = None
        """Set from `caught_up` until the link is lost."""
        self._welcomed, self._spare_logins = False, 0
        self._failures = 0
        self._trouble = f"{servers.url}: no answer"
        self._waiting: dict[str, _Waiting] = {}
        self._held: str | None = None
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._stopped: Stopped | None = None

    async def start(self) -> None:
        self._raise_if_stopped()
        self._task = self._task or asyncio.create_task(self._run())
        try:
            async with asyncio.timeout(self._servers.timeout_s):
                await self._settled.wait()
        except BaseException as error:
            await self.close()
            if isinstance(error, TimeoutError):
                raise self._servers.timed_out(self._trouble) from None
            raise
        self._raise_if_stopped()

    async def close(self) -> None:
        self._stop(Stopped("CLOSED", "The client has been closed."))
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def command(self, kind: str, id: str | None, fields: dict[str, Any]) -> Ack:
        """Sends a command under one id until it is accepted or refused, or the time is up."""
        id = self._servers.new_command_id() if id is None else id
        text = encode({"type": kind, "id": id, **fields})
        self._check(id, text)
        attempts = count()
        trouble = "no answer"
        try:
            async with asyncio.timeout(self._servers.timeout_s):
                while isinstance(reply := await self._ask(id, text), Error):
                    if not reply.retryable:
                        raise Refused(reply.code, reply.message, id)
                    trouble = f"{reply.code}: {reply.message}"
                    await self._servers.back_off(next(attempts))
                return reply
        except TimeoutError:
            raise self._servers.timed_out(trouble if self.link else self._trouble, id) from None
        finally:
            self._waiting.pop(id, None)

    def input(self, fields: dict[str, Any]) -> None:
        """Dropped if it cannot be sent now, since it would come too late."""
        self._raise_if_stopped()
        if self.link is not None:
            self.link.send_input(encode(fields))

    def hold(self, fields: dict[str, Any]) -> None:
        self._raise_if_stopped()
        self._held = encode(fields)
        self._send_held()

    def _check(self, id: str, text: str) -> None:
        """Refuses here what the server could not answer under the command's id."""
        if self._task is None and self._stopped is None:
            raise RuntimeError("Connect first: use `async with client`, or `client.connect()`.")
        if not 0 < len(id) <= MAX_ID_LENGTH:
            raise Refused("BAD_MESSAGE", f"`id` must have 1 to {MAX_ID_LENGTH} characters.", id)
        if len(text.encode()) > MAX_FRAME_BYTES:
            raise Refused("BAD_MESSAGE", f"A command holds at most {MAX_FRAME_BYTES} bytes.", id)
        if id in self._waiting:
            raise Refused("COMMAND_ID_REUSED", "A call with this id is still waiting.", id)

    async def _ask(self, id: str, text: str) -> Ack | Error:
        while True:
            self._raise_if_stopped(id)
            waiting = self._waiting[id] = _Waiting(text, asyncio.get_running_loop().create_future())
            if self.link is not None:
                self.link.send(text)
            if (reply := await waiting.reply) is not None:
                return reply

    def _answer(self, id: str, reply: Ack | Error | None) -> None:
        waiting = self._waiting.get(id)
        if waiting is not None and not waiting.reply.done():
            waiting.reply.set_result(reply)

    def _send_held(self) -> None:
        if self.link is not None and self._held is not None:
            self.link.send_held(self._held)

    async def _run(self) -> None:
        try:
            while True:
                url = self._servers.url
                try:
                    await self._connect_once(url)
                except OSError as error:
                    self._trouble = describe(url, error)
                if self._welcomed:
                    self._feed.put(Disconnected(self._trouble))
                    self._welcomed = False
                self._servers.move_on_from(url)
                await self._servers.back_off(self._failures)
                self._failures += 1
        except SagwanError as error:
            self._stop(Stopped(error.code, error.message))
        except Exception as error:
            stopped = Stopped("CLIENT_FAILED", repr(error))
            stopped.__cause__ = error
            self._stop(stopped)

    async def _connect_once(self, url: str) -> None:
        """Runs one connection. An `OSError` is followed by a retry, and a refusal is not."""
        fresh = self.token is None
        if fresh and self._log_in is not None:
            self.token = await self._log_in(url)
        hello = {
            "token": self.token,
            "locale": self._locale,
            "resume": self._mirror.resume(),
            "resumeAt": self._mirror.resume_at(),
        }
        link = Link(await self._servers.open(url), self._silence_s)
        link.send(encode({"type": "hello", "instance": self._instance, **hello}))
        try:
            await link.run(partial(self._read, link))
        except Refused as error:
            if fresh and not self._welcomed:
                self._spare_logins -= 1
            if error.code != "UNAUTHORIZED" or self._log_in is None or self._spare_logins < 0:
                raise
            self.token = None
            raise ConnectionError("the token has expired") from error

    async def _read(self, link: Link, socket: Socket) -> None:
        try:
            while True:
                frame = decode(await socket.receive())
                if frame is not None:
                    self._receive(link, frame)
                # Pings count as life only after `welcome`, so a stuck server is given up.
                if self._welcomed:
                    link.heard()
                # A backlog arrives with no pause, so let the feed's reader run before it fills.
                if self._feed.crowded:
                    await asyncio.sleep(0)
        finally:
            self.link = None

    def _receive(self, link: Link, frame: Incoming) -> None:
        match frame:
            case Commit():
                frame.live = self.link is not None
                if self._mirror.advance(frame):
                    self._feed.put(frame)
            case Ack():
                if frame.hero is not None:
                    self._mirror.adopt(frame.hero)
                self._answer(frame.id, frame)
            case Error(id=str(id)):
                self._answer(id, frame)
            case Error():
                self._complain(frame)
            case Ping() | Pong():
                pass
            case _:
                changes = self._mirror.learn(frame)
                if not isinstance(frame, StreamInfo):
                    self._feed.put(frame)
                for change in changes:
                    self._feed.put(change)
                if isinstance(frame, Welcome):
                    self._welcomed, self._spare_logins = True, SPARE_LOGINS
                elif isinstance(frame, CaughtUp):
                    self._go_live(link)
        if not self._mirror.playing:
            self._held = None

    def _go_live(self, link: Link) -> None:
        self.link = link
        self._failures = 0
        for waiting in self._waiting.values():
            if not waiting.reply.done():
                link.send(waiting.text)
        self._send_held()
        self._settled.set()

    def _complain(self, error: Error) -> None:
        """An error without an id is about the connection, the room or an input."""
        if error.retryable:
            raise ConnectionError(f"{error.code}: {error.message}")
        if not self._welcomed or error.code in ("SESSION_REPLACED", "BANNED", "UNAUTHORIZED"):
            raise Refused(error.code, error.message)
        if error.code == "QUARANTINED":
            self._mirror.unseat()
        self._feed.put(Complaint(error.code, error.message))

    def _stop(self, stopped: Stopped) -> None:
        if self._stopped is not None:
            return
        self._stopped = stopped
        self.link = None
        for id in self._waiting:
            self._answer(id, None)
        self._feed.end(None if stopped.code == "CLOSED" else stopped)
        self._settled.set()

    def _raise_if_stopped(self, command_id: str | None = None) -> None:
        if (stopped := self._stopped) is not None:
            raise Stopped(stopped.code, stopped.message, command_id) from stopped.__cause__
