"""A pykka actor that runs on the asyncio loop instead of a thread of its own.

With a thread each, a hundred rooms on one core tick some 200 ms late. This is the only file that
uses pykka's private methods, which is why pykka is pinned to a minor version.
"""

import asyncio
import sys
from collections import deque
from collections.abc import Generator
from enum import Enum
from types import CoroutineType
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import pykka
from pykka._envelope import Envelope
from pykka.messages import _ActorStop

from actors.runtime.wakeup import Wakeup
from events.base import Value

if TYPE_CHECKING:
    from pykka._future import GetHookFunc
    from pykka._types import OptExcInfo

T = TypeVar("T")


class _Refs(dict[pykka.ActorRef[Any], None]):
    """Takes the place of the list in pykka's registry, which each actor that stops would search."""

    append, remove = dict.setdefault, dict.pop

    def __getitem__(self, which: Any) -> Any:
        return list(self)[which]


with pykka.ActorRegistry._actor_refs_lock:
    pykka.ActorRegistry._actor_refs = _Refs.fromkeys(pykka.ActorRegistry.get_all())  # type: ignore[assignment]


class MailboxFull(Exception):
    pass


class Signal(Enum):
    """A message with no content. It always fits in a mailbox, which holds one of each."""

    __hash__ = object.__hash__  # An enum's own is written in Python.


_OWN = (Value, Signal)


class LoopFuture(pykka.Future[T]):
    """Await it. `get` never waits, because that would stop every actor on the loop."""

    _get_hook = None

    def __init__(self, future: asyncio.Future[T] | None = None) -> None:
        self.future = future or asyncio.get_running_loop().create_future()

    def set_get_hook(self, func: "GetHookFunc[T]") -> None:
        super().__init__()  # Only hooks need what it sets up, at the cost of a whole message.
        super().set_get_hook(func)

    def get(self, *, timeout: float | None = None) -> T:
        if self._get_hook is not None:
            return super().get(timeout=timeout)
        if not self.future.done():
            raise pykka.Timeout("the reply has not come: ask with block=False, and await it")
        return self.future.result()

    def set(self, value: Any = None) -> None:
        if not self.future.done():  # The asker may have given up.
            self.future.set_result(value)

    def set_exception(self, exc_info: "OptExcInfo | None" = None) -> None:
        error = (exc_info or sys.exc_info())[1]
        if error is not None and not self.future.done():
            self.future.set_exception(error)

    def __await__(self) -> Generator[Any, None, T]:
        return self.future.__await__()


class Mailbox:
    def __init__(self) -> None:
        self.limit = 0
        self.wakeup = Wakeup()
        self._envelopes: deque[Envelope[Any]] = deque()
        self._signals: set[Signal] = set()

    def put(self, envelope: Envelope[Any], /) -> None:
        message = envelope.message
        if isinstance(message, Signal):
            if message in self._signals:
                return
            self._signals.add(message)
        elif len(self._envelopes) >= self.limit and not isinstance(message, _ActorStop):
            raise MailboxFull
        self._envelopes.append(envelope)
        self.wakeup.notify()

    def get(self) -> Envelope[Any]:
        envelope = self._envelopes.popleft()
        if self._signals and isinstance(envelope.message, Signal):
            self._signals.discard(envelope.message)
        return envelope

    def empty(self) -> bool:
        return not self._envelopes

    def __len__(self) -> int:
        return len(self._envelopes)


class LoopActor(pykka.Actor):
    """Handles one message at a time; `on_receive` may be a coroutine.

    Start it and talk to it from the loop's thread only.
    """

    mailbox_limit: ClassVar[int] = 256

    actor_inbox: Mailbox

    @staticmethod
    def _create_actor_inbox() -> Mailbox:
        return Mailbox()

    _create_future = LoopFuture

    def _start_actor_loop(self) -> None:
        self.actor_inbox.limit = self.mailbox_limit
        self._actor_loop_setup()
        # pykka's own references are weak. It holds the mailbox, whose wakeup holds this task.
        self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        inbox = self.actor_inbox
        while not self.actor_stopped.is_set():
            if inbox.empty():
                await inbox.wakeup.wait()
            envelope = inbox.get()
            try:
                is_own = isinstance(envelope.message, _OWN)  # Or it may be one of pykka's.
                reply = (self.on_receive if is_own else self._handle_receive)(envelope.message)
                if type(reply) is CoroutineType:
                    reply = await reply
            except Exception:
                self._fail(envelope)
            else:
                if envelope.reply_to is not None:
                    envelope.reply_to.set(reply)
        self._actor_loop_teardown()

    def _fail(self, envelope: Envelope[Any]) -> None:
        if envelope.reply_to is not None:
            envelope.reply_to.set_exception()
        else:
            self._handle_failure(*sys.exc_info())
            self.on_failure(*sys.exc_info())


def ask(ref: pykka.ActorRef[Any], message: object) -> LoopFuture[Any]:
    """`ref.ask` for an actor that is known to be alive, at half the cost."""
    inbox: Any = ref.actor_inbox
    reply: LoopFuture[Any] = LoopFuture(inbox.wakeup.new_future())
    inbox.put(Envelope(message, reply))
    return reply


def tell(ref: pykka.ActorRef[Any], message: object) -> None:
    """The same for `ref.tell`."""
    ref.actor_inbox.put(Envelope(message))


async def stop(ref: pykka.ActorRef[Any]) -> None:
    """Returns once the actor has handled what was in its mailbox, and stopped."""
    if ref.is_alive():
        await ref.ask(_ActorStop(), block=False)
