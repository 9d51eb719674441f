"""Works out how a damaged stream can be mended, and what that would cost. It only reads."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, func, select

from events.base import Event
from events.recovery import Recovered
from events.streams import kind_of
from persistence.apps import app_of
from persistence.archive import index
from persistence.backup.restore import RESTORED_THROUGH
from persistence.db import settings
from persistence.db.schema import commits, personal, quarantine
from persistence.errors import Damaged, FoldFailed
from persistence.repair.archives import Rearrangement, rearrange
from persistence.repair.chain import STORED, Chain, Rows, Stored
from persistence.storages import storages
from persistence.streams import keyframes, log, snapshots
from persistence.streams.replay import fold
from persistence.streams.rows import Head, Row
from persistence.streams.storage import Storage
from persistence.streams.tail import Position
from rules.features.model import Model


@dataclass(frozen=True)
class Plan:
    stream: str
    recorded: Head | None
    """The stream's head as the plan found it."""
    set_aside: Sequence[Stored]
    put_back: Sequence[Stored]
    last: Row | None
    """The last good commit."""
    loss: Recovered | None
    """None if the repair is exact."""
    kept_commands: Sequence[Row] = ()
    """Commits that are lost while their effects are kept, so that their ids must stay used."""
    salvaged: tuple[Event, ...] = ()
    """What follows `loss` in its commit."""
    archives: Rearrangement = field(default_factory=Rearrangement)


def plan(store: Connection, backup: Connection | None, stream: str) -> Plan:
    """Plans one stream's repair, holding all of that stream in memory."""
    live, recorded = Rows(store, stream), log.recorded_head(store, stream)
    app = app_of(store)
    # If the stream's name is damaged, no row matches its hash, so any kind's storage will do.
    storage = storages(app).get(kind_of(stream)) or storages(app)["room"]
    sources = [live] if backup is None else [live, Rows(backup, stream)]
    vouched = None if backup is None else log.recorded_head(backup, stream)
    newest = _newest_version(store, stream, live, recorded, vouched)

    def follow(order: Sequence[Rows]) -> Chain:
        # A backup's rows stop at the store's head. The store's own rows may go past it, which means
        # that the head is wrong.
        return Chain(storage.model, app.codec).extend(order, until=recorded).extend([live])

    def reaches_head(chain: Chain) -> bool:
        return recorded is not None and any(link.row.hash == recorded.hash for link in chain.links)

    chain = follow(sources)
    # A row that was changed and rehashed fits the row before it, but not the one after. Then try
    # again, preferring the backup's rows.
    if backup and not reaches_head(chain) and reaches_head(other := follow(sources[::-1])):
        chain = other
    if reaches_head(chain):
        return _exact(store, stream, recorded, live, chain)
    if chain.head.version >= newest:
        if recorded is None or (vouched is not None and vouched.hash == chain.head.hash):
            return _exact(store, stream, recorded, live, chain)
        # The last commit's hash differs from the head's, and no backup confirms it.
        chain = chain.before(newest)
    return _lossy(store, storage, _exact(store, stream, recorded, live, chain), chain, newest)


def _newest_version(
    store: Connection, stream: str, live: Rows, recorded: Head | None, vouched: Head | None
) -> int:
    """The highest version that the stream is known to have reached."""
    if recorded is not None and isinstance(recorded.version, int):
        return max(1, recorded.version)
    noted = (
        store.scalar(select(func.max(table.c.version)).where(table.c.stream == stream))
        for table in (personal, quarantine)
    )
    known = [snapshots.version_of(store, stream), vouched and vouched.version, *noted]
    known.append(index.last_version(store, stream))
    return max(v for v in (1, *live.versions[-1:], *known) if isinstance(v, int))


def _exact(store: Connection, stream: str, recorded: Head | None, live: Rows, chain: Chain) -> Plan:
    good, present = set(chain.links), set(live.all)
    renumbered = int(settings.get(store, RESTORED_THROUGH) or 0)
    placed = [
        Stored(Position(0, link.position.id), link.row) if link.position.id <= renumbered else link
        for link in chain.links
    ]
    archived = index.last_version(store, stream)
    put_back = [
        here
        for link, here in zip(chain.links, placed, strict=True)
        if link not in present and link.row.version > archived
    ]
    set_aside = [each for each in live.all if each not in good]
    set_aside += _strays(store, stream, put_back)
    last = chain.links[-1].row if chain.links else None
    archives = rearrange(store, live, placed)
    return Plan(stream, recorded, set_aside, put_back, last, None, archives=archives)


def _strays(store: Connection, stream: str, put_back: Sequence[Stored]) -> list[Stored]:
    """A row whose `stream` was changed still has its place in the log, and its hash."""
    elsewhere = STORED.where(commits.c.stream != stream)
    return [
        Stored.of(found)
        for (txid, id), row in put_back
        for found in store.execute(elsewhere.filter_by(txid=txid, id=id, hash=row.hash))
    ]


def _lossy(store: Connection, storage: Storage, exact: Plan, chain: Chain, newest: int) -> Plan:
    stream, good = exact.stream, chain.head.version
    state, state_version = chain.state, good if chain.state else 0
    if storage.can_go_on_from_a_state:
        cached, version = _cached(store, storage.model, stream)
        if good < version <= newest:
            state, state_version = cached, version
    loss = Recovered(good + 1, newest, state_version)
    if state is None or not storage.can_go_on_from_a_state:
        return replace(exact, loss=loss)
    first, *salvaged = storage.salvage(store, stream, loss, state)
    assert isinstance(first, Recovered)
    kept = [
        row
        for _, row in dict.fromkeys([*exact.set_aside, *exact.archives.taken_out])
        if row.stream == stream and row.version in range(good + 1, state_version + 1)
        # Only commands can be resent. A letter, which has no digest, cannot.
        if isinstance(row.digest, bytes) and row.caller and row.command_id
    ]
    kept.sort(key=lambda row: row.version)
    return replace(exact, loss=first, kept_commands=kept, salvaged=tuple(salvaged))


def _cached(store: Connection, model: Model[Any], stream: str) -> tuple[Any, int]:
    """The state and version that a snapshot beyond the damage leads to. 0 if there is none."""
    state, head = snapshots.load(store, model, stream) or (None, Head())
    if state is None and (archived := index.last_version(store, stream)):
        state, head = (keyframes.last(store, model, stream, version=archived) or (None, head))[:2]
    version = head.version
    with suppress(Damaged, FoldFailed):
        for _, _, commit in log.walk(store, stream, head) if version else ():
            state, version = fold(model, state, commit), commit.version
    return state, version
