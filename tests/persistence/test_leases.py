"""Leases and the fence, on PostgreSQL, with a clock that the test moves."""

import asyncio
from contextlib import ExitStack

import pytest
from sqlalchemy import text

from persistence.db.database import Access, Database
from persistence.errors import Unavailable
from persistence.mail import outbox
from persistence.nodes import leases, liveness
from persistence.nodes.leases import Fenced, FencedWriter, Load
from persistence.nodes.status import status
from persistence.streams import log
from tests.persistence.test_log import rows_of
from tests.support.builtin import partition_of
from tests.support.waiting import until

TERM_MS, SURE_MS = 5000, 1500


@pytest.fixture
def nodes(postgres):
    url = postgres.new_database()
    with ExitStack() as stack:
        yield [Node(stack.enter_context(Database(url, Access.SHARED)), name) for name in "ab"]


class Node:
    def __init__(self, database, name):
        self.database, self.name, self.writer = database, name, FencedWriter(database, name)

    async def renew(self, at):
        allotment = await self.database.write(
            leases.renew, lambda _: at, self.name, Load(), TERM_MS
        )
        self.writer.epochs = allotment.held_by(self.name)
        return len(self.writer.epochs)


async def test_a_lease_is_taken_only_when_its_term_is_over_and_then_the_old_node_cannot_write(
    nodes,
):
    a, b = nodes
    first, second = rows_of("hero-h", 2)
    assert (await a.renew(at=0), await b.renew(at=TERM_MS)) == (64, 0)
    await a.writer.write(log.append(first))
    assert await b.renew(at=TERM_MS + 1) == 64

    letter = outbox.Posted("hero-h", "room-r", 1, 0, "")
    for changes in (log.append(second), [outbox.remove(letter)]):
        with pytest.raises(Fenced):
            await a.writer.write(changes)
    await b.writer.write(log.append(second))
    assert await a.renew(at=TERM_MS + 2) == 0


async def cut(node, by):
    """Ends the node's writing session, as PostgreSQL does to one paused in a transaction."""
    pid = await node.database.write(lambda c: c.scalar(text("SELECT pg_backend_pid()")))
    end = text(f"SELECT pg_terminate_backend({pid}, 30000)")
    assert await by.database.read(lambda connection: connection.scalar(end))


async def test_a_node_is_replaced_early_only_once_all_its_sessions_have_ended(nodes):
    a, b = nodes
    assert (await a.renew(at=0), await b.renew(at=0)) == (64, 0)
    with a.database.reading() as reader:
        liveness.vouch(reader, "a", 0)
        assert await b.renew(at=TERM_MS) == 0
        await cut(a, by=b)
        assert await b.renew(at=TERM_MS) == 0
        reader.execute(text("SELECT pg_advisory_unlock_all()"))  # As a pooler does for the dead.
    assert await b.renew(at=SURE_MS) == 0
    assert await b.renew(at=SURE_MS + 1) == 64


async def test_a_restart_that_ends_everybodys_sessions_is_no_evidence(nodes):
    a, b = nodes
    assert (await a.renew(at=0), await b.renew(at=0)) == (64, 0)
    await cut(a, by=b)
    await cut(b, by=a)
    with pytest.raises(Unavailable):
        await b.renew(at=1)
    assert (await b.renew(at=SURE_MS + 1), await b.renew(at=TERM_MS)) == (0, 0)
    assert await b.renew(at=TERM_MS + 1) == 64


async def test_a_node_of_the_first_release_holds_no_lock_and_keeps_its_whole_term(nodes):
    a, b = nodes
    assert (await a.renew(at=0), await b.renew(at=0)) == (64, 0)
    as_released = text("UPDATE nodes SET sure_until = NULL RETURNING pg_advisory_unlock_all()")
    await a.database.write(lambda connection: connection.execute(as_released))
    assert (await b.renew(at=TERM_MS), await b.renew(at=TERM_MS + 1)) == (0, 64)


async def test_a_partition_that_came_back_refuses_what_was_decided_under_the_old_epoch(nodes):
    a, b = nodes
    await a.renew(at=0)
    old_epochs = a.writer.epochs
    await b.renew(at=10_000)
    await a.renew(at=20_000)
    a.writer.epochs = old_epochs
    with pytest.raises(Fenced):
        await a.writer.write(log.append(*rows_of("hero-h", 1)))


async def test_a_lost_partition_fails_no_other_write_of_its_batch(nodes):
    a, _ = nodes
    await a.renew(at=0)
    await a.database.write(leases.release, "a", [partition_of("hero-lost")])
    writes = (a.writer.write(log.append(*rows_of(s, 1))) for s in ("hero-lost", "hero-kept"))
    lost, kept = await asyncio.gather(*writes, return_exceptions=True)
    assert (type(lost), kept) == (Fenced, None)


async def test_a_node_frozen_inside_a_transaction_holds_up_nobody_and_commits_nothing(nodes):
    a, b = nodes
    await a.renew(at=0)

    async def has_taken_over():
        return await b.renew(at=10_000) == 64

    with pytest.raises(Unavailable), a.database.writing() as frozen:  # noqa: PT012
        a.writer._apply(frozen, [log.append(*rows_of("hero-h", 1))])
        assert await b.renew(at=10_000) == 0
        await until(has_taken_over)
    with b.database.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM commits")) == 0


async def test_a_write_that_waits_behind_a_takeover_is_fenced(nodes):
    a, b = nodes
    await a.renew(at=0)
    waits = text(
        "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    )
    with b.database.writing() as taking:
        leases.leave(taking, "a")
        write = asyncio.ensure_future(a.writer.write(log.append(*rows_of("hero-h", 1))))
        await until(lambda: taking.scalar(waits))
    with pytest.raises(Fenced):
        await write


async def test_a_late_node_writes_on_while_another_looks_at_whether_it_has_died(nodes):
    a, b = nodes
    assert (await a.renew(at=0), await b.renew(at=0)) == (64, 0)
    with b.database.writing() as looking:  # If this held up the write, PostgreSQL would drop it.
        leases.renew(looking, lambda _: SURE_MS + 1, "b", Load(), TERM_MS)
        await a.writer.write(log.append(*rows_of("hero-h", 1)))
        assert await a.renew(at=SURE_MS + 2) == 64


async def test_a_lone_server_ends_the_leases_that_a_cluster_left(postgres, serve):
    url = postgres.new_database()
    with Database(url, Access.SHARED) as database:
        await (before := Node(database, "a")).renew(at=0)

    site = await serve(db=url)
    shown = await site.server.node.world.database.read(status)
    await site.stop()

    assert (shown.nodes, shown.unserved_partitions) == ([], 0)
    with Database(url, Access.SHARED) as database:
        await (after := Node(database, "a")).renew(at=1)
    assert not before.writer.epochs.items() & after.writer.epochs.items()
