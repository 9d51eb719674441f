"""Reaches an actor on whichever node owns its stream."""

import asyncio
from collections.abc import Collection, Iterable
from itertools import count
from math import inf
from typing import Any, NamedTuple

from msgspec.structs import replace

from actors.cluster.ownership import Ownership
from actors.cluster.peers import Peers
from actors.cluster.senders import ClusterSender, StampedCause
from actors.cluster.serialization import pack, unpack
from actors.directory import Directory
from actors.runtime.messages import UNAVAILABLE, Accepted, Nudge, Read, Request, Sender
from actors.runtime.world import World
from events.base import Value
from events.codec import UnreadableEvents
from events.streams import kind_of
from persistence.errors import StoreError
from persistence.nodes import formats, leases
from persistence.nodes.withdrawals import unless_withdrawn

HANDOVER_WAIT_S = 1.5
"""A message for a partition between two owners waits this long, so a deploy shows no errors."""
HANDOVER_RETRY_S = 0.025
PEER_REPLY_S = 3
"""Shorter than a lease's term: a client must not wait on a node that has been replaced."""
CONFIRM_S = 3
"""A node whose renewal is late waits this long for the database to confirm its lease."""

_NEVER_MS = 2**62


class Ask(Value, frozen=True):
    id: int
    stream: str
    message: Any
    until: int
    """A deadline by the database's clock. The asker waits at least until then."""


class Answer(Value, frozen=True):
    id: int
    reply: Any


class Tell(Value, frozen=True):
    stream: str
    message: Any


class NotHere(Value, frozen=True):
    """The node does not own the stream, and did nothing. Asking another is safe."""


class _Awaited(NamedTuple):
    peer: str
    is_read: bool
    reply: asyncio.Future[Any]


class ClusterDirectory(Directory):
    def __init__(self, world: World, ownership: Ownership, peers: Peers) -> None:
        super().__init__(world)
        self._ownership, self._peers = ownership, peers
        self._loop = asyncio.get_running_loop()
        self._app, self._partition_of = world.app, world.database.partition_of
        self._ask_ids = count()
        self._awaited: dict[int, _Awaited] = {}
        self._answering: set[asyncio.Task[None]] = set()
        self._answered: set[str] = set()
        peers.on(Ask, self._on_ask)
        peers.on(Answer, self._on_answer)
        peers.on(
            Tell, lambda _, told: self._tell_here(told.stream, unpack(told.message, self._app))
        )

    @property
    def is_ready(self) -> bool:
        return super().is_ready and self._ownership.is_good

    def owns(self, stream: str) -> bool:
        return self._ownership.epoch_of(self._partition_of(stream)) is not None

    def sender(self, name: str) -> Sender:
        return ClusterSender(name, self.world.database, self._ownership)

    async def ask(self, stream: str, message: object) -> Any:
        if not isinstance(message, Request | Read | Nudge):
            # A room's message to its companion, which a new owner of the partition must not get.
            reply = await self._ask_here(stream, message)
            return UNAVAILABLE if isinstance(reply, NotHere) else reply
        give_up_at = inf
        while self._ownership.is_good:
            peer = self._ownership.peer_with(self._partition_of(stream))
            if peer is not None:
                reply = await self._ask_peer(peer, stream, message)
            else:
                reply = await self._ask_here(stream, message)
            if not isinstance(reply, NotHere):
                return reply
            give_up_at = min(give_up_at, self._loop.time() + HANDOVER_WAIT_S)
            if self._loop.time() >= give_up_at:
                break
            await asyncio.sleep(HANDOVER_RETRY_S)
        return UNAVAILABLE

    def tell(self, stream: str, message: object) -> None:
        if peer := self._ownership.peer_with(self._partition_of(stream)):
            self._peers.send(peer, Tell(stream, pack(message, self._app)))
        else:
            self._tell_here(stream, message)

    def probe(self, peers: Iterable[str]) -> set[str]:
        """Probes the nodes, and returns those that have answered anything since the last call.

        The probe is a read of no stream, which a node of any release answers, even without a lease.
        """
        for peer in peers:
            self._peers.send(peer, Ask(next(self._ask_ids), "", pack(Read()), _NEVER_MS))
        answered, self._answered = self._answered, set()
        return answered

    def stop_waiting_for_the_departed(self, live_nodes: Collection[str]) -> None:
        """Ends the waits on nodes that have left the cluster.

        A read can be sent again to the next owner. A command's outcome is unknown.
        """
        for peer, is_read, reply in self._awaited.values():
            if peer not in live_nodes and not reply.done():
                reply.set_result(NotHere() if is_read else UNAVAILABLE)

    async def evict(self, partitions: Collection[int], within_s: float) -> None:
        streams = [stream for stream in self.refs if self._partition_of(stream) in partitions]
        await self._stop_actors(streams, within_s)

    def _tell_here(self, stream: str, message: object) -> None:
        if self.owns(stream):
            super().tell(stream, message)

    async def _ask_here(self, stream: str, message: object) -> Any:
        partition = self._partition_of(stream)
        epoch = self._ownership.epoch_of(partition)
        if epoch is None:
            return NotHere()
        if isinstance(message, Request) and isinstance(cause := message.cause, StampedCause):
            condition = unless_withdrawn(cause.sender, cause.stamp)
            message = replace(message, along=[*message.along, condition])
        reply = await super().ask(stream, message)
        if reply == UNAVAILABLE or (isinstance(reply, Accepted) and reply.commit is not None):
            return reply
        # The database fences a commit. A state or a refusal is valid only while we hold the lease.
        if self._ownership.epoch_of(partition) != epoch:
            return NotHere()
        return reply if self._ownership.is_sure else await self._confirmed(reply, partition, epoch)

    async def _confirmed(self, reply: Any, partition: int, epoch: int) -> Any:
        try:
            async with asyncio.timeout(CONFIRM_S):
                lease = await self.world.database.read(leases.lease_of, partition)
        except (StoreError, TimeoutError):
            return UNAVAILABLE
        return reply if lease == (self._ownership.node, epoch) else NotHere()

    async def _ask_peer(self, peer: str, stream: str, message: object) -> Any:
        if self._is_being_deployed(kind_of(stream)):
            return UNAVAILABLE  # The peer may lack the feature, and would then never answer.
        until = self._ownership.earliest_ms() + round(PEER_REPLY_S * 1000)
        ask = Ask(next(self._ask_ids), stream, pack(message, self._app), until)
        reply: asyncio.Future[Any] = self._loop.create_future()
        self._awaited[ask.id] = _Awaited(peer, isinstance(message, Read), reply)
        self._peers.send(peer, ask)
        try:
            async with asyncio.timeout(PEER_REPLY_S):
                return await reply
        except TimeoutError:
            return UNAVAILABLE
        finally:
            del self._awaited[ask.id]

    def _is_being_deployed(self, kind: str) -> bool:
        if not (withheld := self.world.writer.withheld) or kind not in self._app.features:
            return False
        types = self._app.features[kind].event_types
        return bool(types) and withheld.issuperset(map(formats.of_event, types))

    def _on_answer(self, peer: str, answer: Answer) -> None:
        self._answered.add(peer)
        if (awaited := self._awaited.get(answer.id)) is not None and not awaited.reply.done():
            try:
                awaited.reply.set_result(unpack(answer.reply, self._app))
            except UnreadableEvents:  # From a newer release, on which the resend may succeed.
                awaited.reply.set_result(UNAVAILABLE)

    def _on_ask(self, peer: str, ask: Ask) -> None:
        async def answer() -> None:
            if self._ownership.latest_ms() >= ask.until:
                return  # The asker has stopped waiting.
            reply = await self._ask_here(ask.stream, unpack(ask.message, self._app))
            self._peers.send(peer, Answer(ask.id, pack(reply, self._app)))

        task = self._loop.create_task(answer())
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)
