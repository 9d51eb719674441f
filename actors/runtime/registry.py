"""Finds a stream's actor, and starts it on first use."""

import asyncio
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import pykka

from actors.runtime import loop_actor
from actors.runtime.deadlines import Deadlines
from actors.runtime.loop_actor import LoopActor, MailboxFull
from actors.runtime.messages import UNAVAILABLE, Accepted, Request, Sender
from actors.runtime.world import World
from events.streams import kind_of
from persistence.db.changes import Change
from persistence.streams.rows import Cause
from rules.refusal import Refusal

_LONE_SENDER = Sender()


class Registry:
    """Lookup and start happen in one step of the loop, so a stream never has two actors."""

    def __init__(self, world: World, kinds: Mapping[str, type[LoopActor]]) -> None:
        self.world = world
        self.refs: dict[str, pykka.ActorRef[Any]] = {}
        self.stopping: dict[str, asyncio.Task[None]] = {}
        """Each ends when a stream's last actor has, which can be after its next one has started."""
        self._kinds = kinds
        self._is_closed = False
        self._deadlines = Deadlines(world.timings.reply_s, otherwise=UNAVAILABLE)

    def send(
        self, stream: str, command: object, cause: Cause | None = None, along: Sequence[Change] = ()
    ) -> Coroutine[Any, Any, Accepted[Any] | Refusal]:
        return self.ask(stream, Request(command, cause, along))

    def sender(self, name: str) -> Sender:
        """Senders of one name may send copies of the same command."""
        return _LONE_SENDER

    async def ask(self, stream: str, message: object) -> Any:
        """The actor's answer, or `UNAVAILABLE` if it is overloaded, slow or stopping."""
        if not self._reaches(stream):
            return UNAVAILABLE
        try:
            reply = loop_actor.ask(self._ref(stream), message)
            self._deadlines.watch(reply)
            try:
                return await reply.future
            finally:
                self._deadlines.forget(reply)
        except (MailboxFull, pykka.ActorDeadError):
            return UNAVAILABLE

    def tell(self, stream: str, message: object) -> None:
        """Only for what may be lost: an input, or a nudge that the sweep would repeat."""
        if self._reaches(stream):
            try:  # noqa: SIM105 (`suppress` costs as much as the message)
                loop_actor.tell(self._ref(stream), message)
            except MailboxFull:
                pass

    @property
    def is_ready(self) -> bool:
        return not self._is_closed

    def owns(self, stream: str) -> bool:
        """Whether the stream's actor belongs in this process. In a cluster, most do not."""
        return True

    def remove(self, stream: str, ref: pykka.ActorRef[Any]) -> None:
        if self.refs.get(stream) is ref:
            del self.refs[stream]

    async def stop(self) -> None:
        """Refuse what is new, and let each actor finish what it has been asked."""
        self._is_closed = True
        await self._stop_actors(list(self.refs), self.world.timings.drain_s)

    async def _stop_actors(self, streams: Iterable[str], within_s: float) -> None:
        stops = {one: asyncio.create_task(self._stop(one, self.refs.pop(one))) for one in streams}
        if stops:
            self.stopping |= stops
            await asyncio.wait(stops.values(), timeout=within_s)

    async def _stop(self, stream: str, ref: pykka.ActorRef[Any]) -> None:
        with suppress(pykka.ActorDeadError):
            await loop_actor.stop(ref)
        if self.stopping.get(stream) is asyncio.current_task():
            del self.stopping[stream]

    def _reaches(self, stream: str) -> bool:
        return not self._is_closed and (stream in self.refs or kind_of(stream) in self._kinds)

    def _ref(self, stream: str) -> pykka.ActorRef[Any]:
        ref = self.refs.get(stream)
        if ref is None or not ref.is_alive():
            ref = self.refs[stream] = self._kinds[kind_of(stream)].start(self, stream)
        return ref
