"""One client's connection, from `hello` to goodbye."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

import structlog
from prometheus_client import Gauge

from actors.runtime.messages import UNAVAILABLE, Sender
from actors.runtime.wakeup import Wakeup
from gateway import inbound, outbound
from gateway.accounts.attendance import Attendance
from gateway.follower import Follower
from gateway.handlers import FeedBroken, Handlers, caller_of
from gateway.limits import FRAMES_PER_TURN as FRAMES_PER_TURN
from gateway.limits import MAX_QUEUED_COMMANDS, RATE_LIMITED, TokenBucket
from gateway.link import NORMAL, Link, Socket
from gateway.protocol import protocol_of
from gateway.services import Services
from persistence.errors import StoreError
from persistence.latencies import LatencyHistogram
from rules.account.access import UNAUTHORIZED
from rules.features.messages import Command
from rules.refusal import Refusal, refusal

SPARE_REPLIES_A_SECOND = 1
"""Allowed beyond the rate limit, so that a client whose inputs use it up keeps its heartbeat."""

HELLO_FIRST = refusal("UNAUTHORIZED", "The first message must be `hello`, with a token.")
UPGRADE_REQUIRED = refusal("UPGRADE_REQUIRED", "This version is too old. Please update the game.")

logger = structlog.get_logger()

_CONNECTIONS = Gauge("sagwan_connections", "Open client connections")
_COMMAND_SECONDS = LatencyHistogram("sagwan_command_seconds", "Time to answer a command")


class Session:
    """Commands are answered one at a time, in the order sent. Inputs do not wait for them."""

    def __init__(self, services: Services, socket: Socket) -> None:
        self.link = Link(socket, services.limits, services.world.app.languages, services.flusher)
        self._services, self._socket = services, socket
        self._loop = asyncio.get_running_loop()
        self._bucket = TokenBucket(services.limits.rate)
        self._spare_replies = TokenBucket(SPARE_REPLIES_A_SECOND)
        self._commands: deque[Command] = deque()
        self._has_work, self._has_room = Wakeup(), Wakeup()
        self._tasks: list[asyncio.Task[None]] = []
        self._log = logger
        self._parse = protocol_of(services.world.app).parse

    async def run(self) -> None:
        pumping = self._loop.create_task(self.link.pump())
        self._start(self._converse())
        try:
            with _CONNECTIONS.track_inprogress():
                await asyncio.shield(self.link.closing)
        finally:
            for task in self._tasks:
                task.cancel()
            await self.link.say_goodbye(pumping)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(self._loop.create_task(work))
        self._tasks[-1].add_done_callback(self._end)

    def _end(self, task: asyncio.Task[None]) -> None:
        """Whatever went wrong, the client can reconnect and resume."""
        if not task.cancelled() and (error := task.exception()) is not None:
            self._fail(error)
        self.link.close(NORMAL)

    def _fail(self, error: BaseException) -> None:
        self._report("connection failed", error)
        self.link.dismiss(UNAVAILABLE)

    async def _converse(self) -> None:
        hello = await self._await_hello()
        if hello is None:
            return
        self.link.locale = hello.locale or "en"
        oldest = self._services.limits.min_client_version
        if oldest is not None and hello.is_older_than(oldest):
            self.link.dismiss(UPGRADE_REQUIRED)
        elif (grant := self._services.logins.grant_of(hello.token)) is None:
            self.link.dismiss(UNAUTHORIZED)
        else:
            sender = self._services.directory.sender(caller_of(grant.player_id))
            await sender.start()
            attendance = Attendance(self._services, self.link, grant)
            with attendance.following():
                if not await attendance.is_turned_away():
                    await self._play(grant.player_id, hello, attendance, sender)

    async def _play(
        self, player_id: str, hello: inbound.Hello, attendance: Attendance, sender: Sender
    ) -> None:
        self._log = logger.bind(player=player_id)
        presence = self._services.world.presence
        follower = Follower(self._services, self.link, player_id, self._has_work.notify)
        presence.arrive(player_id, self.link.dismiss, hello.instance)
        try:
            self._start(attendance.watch())
            handlers = Handlers(self._services, follower, player_id, sender)
            self._start(self._work(follower, handlers, hello))
            self._start(self.link.keep_alive())
            self._start(_regularly(self._services.limits.sync_s, follower.request_sync))
            repeating = self._services.repeater.calling(lambda: self._repeat(follower))
            with attendance.session(hello), repeating:
                await self._read(follower)
        finally:
            for task in self._tasks[1:]:  # Cancel first: none may run once the follower stops.
                task.cancel()
            presence.depart(player_id, self.link.dismiss)
            follower.stop()

    def _repeat(self, follower: Follower) -> None:
        try:
            follower.controls.repeat()
        except Exception as error:  # It must not reach the timer, which other connections share.
            self._fail(error)

    async def _await_hello(self) -> inbound.Hello | None:
        try:
            async with asyncio.timeout(self._services.limits.hello_s):
                while (frame := await self._socket.receive()) is not None:
                    message = self._parse(frame)
                    if isinstance(message, inbound.Hello):
                        if message.locale in (None, *self.link.languages):
                            return message
                        message = inbound.Malformed(None, self._no_such_locale())
                    if not isinstance(message, inbound.Malformed) or not self._bucket.take():
                        break
                    self.link.refuse(message.id, message.reason)
        except TimeoutError:
            pass
        self.link.dismiss(HELLO_FIRST)
        return None

    async def _read(self, follower: Follower) -> None:
        while await self.link.deliver(partial(self._take, follower)):
            if len(self._commands) > MAX_QUEUED_COMMANDS:
                await self._has_room.wait()

    def _take(self, follower: Follower, frame: str | bytes) -> bool:
        allowed, message = self._bucket.take(), self._parse(frame)
        if isinstance(message, inbound.Control):
            follower.controls.press(message)
        elif isinstance(message, Command) and allowed:
            self._commands.append(message)
            self._has_work.notify()
        elif isinstance(message, Command):
            self.link.refuse(message.id, RATE_LIMITED)
        elif allowed or self._spare_replies.take():
            self._answer_at_once(message)
        return len(self._commands) <= MAX_QUEUED_COMMANDS

    def _answer_at_once(self, message: inbound.Message | inbound.Malformed) -> None:
        if isinstance(message, inbound.Malformed):
            self.link.refuse(message.id, message.reason)
        elif not isinstance(message, inbound.Ping):
            self.link.refuse(None, inbound.bad_message("`type` is `hello` only once"))
        elif message.locale is None or message.locale in self.link.languages:
            self.link.locale = message.locale or self.link.locale
            self.link.send(outbound.Pong())
        else:
            self.link.refuse(None, self._no_such_locale())

    def _no_such_locale(self) -> Refusal:
        return inbound.bad_message(f"`locale` is one of {', '.join(self.link.languages)}")

    async def _work(self, follower: Follower, handlers: Handlers, hello: inbound.Hello) -> None:
        await follower.welcome(hello.resume or {}, hello.resume_at or {})
        while True:
            if follower.chores:
                await follower.chores.popleft()()
            elif self._commands:
                self._has_room.notify()
                await self._answer(handlers, self._commands.popleft())
            else:
                await self._has_work.wait()

    async def _answer(self, handlers: Handlers, command: Command) -> None:
        began_at = self._loop.time()
        try:
            reply = await handlers.reply_to(command)
        except FeedBroken as broken:
            self.link.refuse(command.id, UNAVAILABLE)
            raise broken.__cause__ or broken from None
        except Exception as error:
            self._report("command failed", error, command_id=command.id)
            reply = UNAVAILABLE
        if isinstance(reply, Refusal):
            self._log.debug("command refused", command_id=command.id, code=reply.code)
            self.link.refuse(command.id, reply)
        else:
            self.link.send(reply)
        _COMMAND_SECONDS.observe(self._loop.time() - began_at)

    def _report(self, what: str, error: BaseException, **fields: object) -> None:
        if isinstance(error, StoreError | TimeoutError):
            self._log.warning(what, error=str(error) or "timed out", **fields)
        else:
            self._log.error(what, exc_info=error, **fields)


async def _regularly(every_s: float, act: Callable[[], None]) -> None:
    while True:
        await asyncio.sleep(every_s)
        act()
