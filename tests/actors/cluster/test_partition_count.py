"""A new store chooses its number of partitions, and keeps it."""

import pytest

from events.streams import partition_by_name
from persistence.db.database import Access, Database
from persistence.errors import StoreError
from persistence.nodes import leases
from persistence.nodes.status import status
from tests.actors.cluster.nodes import until_spread
from tests.support.projections import ask
from tests.support.staff import Console


async def test_nodes_share_the_partitions_that_the_first_one_chose(nats, store, serve):
    first = await serve(db=store, nats=nats.url, partitions=201)
    second = await serve(db=store, nats=nats.url)
    await until_spread([first, second], 100, 101)
    room, _ = await second.party(1)

    database, stream = second.server.node.world.database, f"room-{room['id']}"
    partition, shown = partition_by_name(stream, 201), await database.read(status)
    assert (shown.partitions, shown.unserved_partitions) == (201, 0)
    assert ask(database, "SELECT partition FROM open_rooms") == [(partition,)]
    for site in (first, second):
        (node,) = [node for node in shown.nodes if node.node == site.server.lease_keeper.node]
        assert site.server.node.directory.owns(stream) == (partition in node.partitions)
    await (console := Console(first)).log_in()
    assert (await console.get("/console/nodes")).html.count('<rect x="600"') == 2


@pytest.mark.parametrize(("made", "has"), [(None, 64), (8, 8)])
def test_a_flag_that_contradicts_the_store_is_refused(db, sagwan, made, has):
    Database(db, Access.WRITE, partitions=made).close()
    refused = sagwan("serve", "--db", db, "--port=0", "--partitions=16")
    assert refused.status == 1
    assert f"made with {has} partitions, and cannot change to 16" in " ".join(refused.err.split())
    with Database(db, Access.WRITE, partitions=has) as database:
        assert database.partitions == has


@pytest.mark.parametrize("count", [0, 1025])
def test_a_number_out_of_range_makes_no_store(db, sagwan, count):
    assert sagwan("serve", "--db", db, f"--partitions={count}").status == 2
    with pytest.raises(StoreError, match="1 to 1,024 partitions"):
        Database(db, Access.WRITE, partitions=count)
    with pytest.raises(StoreError, match="no store|not a Sagwan store"):  # noqa: RUF043
        Database(db, Access.READ)


def test_a_backup_and_a_restore_keep_the_number(db, store, sagwan, tmp_path):
    Database(db, Access.WRITE, partitions=5).close()
    assert sagwan("backup", tmp_path / "backup", "--db", db).status == 0
    assert sagwan("restore", tmp_path / "backup", "--db", store).status == 0
    with Database(store, Access.SHARED) as database, database.writing() as connection:
        leases.lay_out(connection)
        allotment = leases.renew(connection, lambda _: 0, "a", leases.Load(), 5000)
        assert (database.partitions, [*allotment.held_by("a")]) == (5, [0, 1, 2, 3, 4])
