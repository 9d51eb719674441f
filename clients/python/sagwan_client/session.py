"""A player's presence on the server, which outlives any one socket."""

import asyncio
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from sagwan_client.credentials import Credentials
from sagwan_client.errors import Refused, SagwanError, Stopped
from sagwan_client.feed import FeedQueue
from sagwan_client.link import Link
from sagwan_client.logins import LogIn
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

_TOKEN_CODES = ("UNAUTHORIZED", "LOGGED_OUT")
_FINAL_CODES = (*_TOKEN_CODES, "SESSION_REPLACED", "BANNED", "UPGRADE_REQUIRED")
_ANOTHER_PLAYER = "The client has become another player."


@dataclass(slots=True)
class _Waiting:
    text: str
    reply: asyncio.Future[Ack | Error | None]
    """None when the session has stopped, or become another player's."""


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
        client_version: str | None = None,
        platform: str | None = None,
    ) -> None:
        self._servers = servers
        self._mirror = mirror
        self._feed = feed
        self.credentials = Credentials(token, log_in, self._become)
        self._about = {"locale": locale, "clientVersion": client_version, "platform": platform}
        self._instance = servers.random_id()
        self._silence_s = silence_s
        self.link: Link | None = None
        """Set from `caught_up` until the link is lost."""
        self._newest_link: Link | None = None
        self._welcomed, self._spare_logins = False, 0
        self._recoveries = 0
        self._failures = 0
        self._trouble = f"{servers.url}: no answer"
        self._waiting: dict[str, _Waiting] = {}
        self._held: str | None = None
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        """Set by the first `caught_up`, or by the end."""
        self._next_settled = asyncio.Event()
        """Likewise, by the next."""
        self._stopped: Stopped | None = None

    @property
    def token(self) -> str | None:
        return self.credentials.token

    @token.setter
    def token(self, token: str | None) -> None:
        self.credentials.token = token

    async def start(self) -> None:
        self.raise_if_stopped()
        self._task = self._task or asyncio.create_task(self._run())
        try:
            async with asyncio.timeout(self._servers.timeout_s):
                await self._settled.wait()
        except BaseException as error:
            await self.close()
            if isinstance(error, TimeoutError):
                raise self._servers.timed_out(self._trouble) from None
            raise
        self.raise_if_stopped()

    async def close(self) -> None:
        await self.end(Stopped("CLOSED", "The client has been closed."))

    async def end(self, stopped: Stopped) -> None:
        self._stop(stopped)
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    def log_in_afresh(self) -> None:
        """After a recovery that may or may not have moved the device to another player."""
        self.credentials.token, self.credentials.may_have_moved = None, True
        self._drop("a recovery had no answer")

    async def until_live(self, deadline: float) -> None:
        """Returns at once if `start` has not been called."""
        self.raise_if_stopped()
        if self._task is None or self.link is not None:
            return
        try:
            async with asyncio.timeout_at(deadline):
                await self._next_settled.wait()
        except TimeoutError:
            raise self._servers.timed_out(self._trouble) from None
        self.raise_if_stopped()

    async def command(self, kind: str, id: str | None, fields: dict[str, Any]) -> Ack:
        """Sends a command under one id until it is accepted or refused, or the time is up."""
        id = self._servers.new_command_id() if id is None else id
        text = encode({"type": kind, "id": id, **fields})
        self._check(id, text)
        attempts, recoveries = count(), self._recoveries
        trouble = "no answer"
        try:
            async with asyncio.timeout(self._servers.timeout_s):
                while isinstance(reply := await self._ask(id, text, recoveries), Error):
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
        self.raise_if_stopped()
        if self.link is not None:
            self.link.send_input(encode(fields))

    def hold(self, fields: dict[str, Any]) -> None:
        self.raise_if_stopped()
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

    async def _ask(self, id: str, text: str, recoveries: int) -> Ack | Error:
        while True:
            self.raise_if_stopped(id)
            if recoveries != self._recoveries:
                raise Refused("LOGGED_OUT", _ANOTHER_PLAYER, id)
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

    def _drop(self, reason: str) -> None:
        self.link = None
        if self._newest_link is not None:
            self._newest_link.drop(reason)

    def _become(self, player_id: str) -> None:
        """Nothing of the former player's may be shown, resumed or sent as this one's."""
        if player_id == self._mirror.player_id or self._stopped is not None:
            return
        self._drop("the client has become another player")
        self._recoveries += 1
        self._held = None
        for id in self._waiting:
            self._answer(id, None)
        for change in self._mirror.become(player_id):
            self._feed.put(change)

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
        credentials, token = self.credentials, self.credentials.token
        fresh = token is None
        if token is None:
            async with credentials.turn:
                token = await credentials.current(url)
        hello = {
            "token": token,
            **self._about,
            "resume": self._mirror.resume(),
            "resumeAt": self._mirror.resume_at(),
        }
        link = self._newest_link = Link(await self._servers.open(url), self._silence_s)
        if token == credentials.token:
            link.send(encode({"type": "hello", "instance": self._instance, **hello}))
        else:
            link.drop("the token has been replaced")
        try:
            await link.run(partial(self._read, link))
        except Refused as error:
            if error.code not in _TOKEN_CODES:
                raise
            if fresh and not self._welcomed:
                self._spare_logins -= 1
            async with credentials.turn:
                raise self._verdict(token, error) from None

    def _verdict(self, token: str, refusal: Refused) -> Exception:
        """Whether a token's refusal is the end, now that no call can be about to explain it."""
        credentials = self.credentials
        if credentials.may_have_moved or credentials.token not in (token, None):
            return ConnectionError("the token has been replaced")
        if refusal.code == "UNAUTHORIZED" and credentials.renewable and self._spare_logins >= 0:
            credentials.token = None
            return ConnectionError("the token has expired")
        return refusal

    async def _read(self, link: Link, socket: Socket) -> None:
        try:
            while True:
                frame = decode(await socket.receive())
                if link.dropped is not None:
                    raise ConnectionError(link.dropped)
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
                    self._mirror.acknowledged(frame.hero)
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
        self._settle()

    def _settle(self) -> None:
        self._settled.set()
        self._next_settled.set()
        self._next_settled.clear()

    def _complain(self, error: Error) -> None:
        """An error without an id is about the connection, the room or an input."""
        if error.retryable:
            raise ConnectionError(f"{error.code}: {error.message}")
        if not self._welcomed or error.code in _FINAL_CODES:
            raise Refused(error.code, error.message)
        if error.code == "QUARANTINED":
            self._mirror.unseat()
        self._feed.put(Complaint(error.code, error.message))

    def _stop(self, stopped: Stopped) -> None:
        if self._stopped is not None:
            return
        self._stopped = stopped
        self.link = self.credentials.token = None
        for id in self._waiting:
            self._answer(id, None)
        self._feed.end(None if stopped.code == "CLOSED" else stopped)
        self._settle()

    def raise_if_stopped(self, command_id: str | None = None) -> None:
        if (stopped := self._stopped) is not None:
            raise Stopped(stopped.code, stopped.message, command_id) from stopped.__cause__
