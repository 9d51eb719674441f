"""Two nodes on PostgreSQL project their own partitions, a round at a time as the test says."""

import random
from contextlib import ExitStack, suppress

import pytest

from persistence.db.database import Access, Database
from persistence.nodes import attempts, leases
from persistence.nodes.leases import FencedWriter, Load
from persistence.projector import ledger, projector, requests, scan
from persistence.projector.catalog import Catalog, builtin
from persistence.projector.drift import drifted
from persistence.projector.install import install
from persistence.projector.recent import Recent
from persistence.projector.running import catch_up
from persistence.projector.sharing import Member, SharingProjector
from persistence.projector.status import status
from persistence.streams import log, tail
from tests.support.builtin import CODEC
from tests.support.projections import ask, hero_rows

HEROES = [f"h{number}" for number in range(12)]


class Node:
    def __init__(self, database, name, catalog=None):
        self.database, self.name, self.catalog = database, name, catalog or builtin()
        self.writer, self.recent = FencedWriter(database, name), Recent()
        self.restart(leads=name == "a")

    def restart(self, leads):
        member = Member(self.name, self.writer.attempts, leads)
        self.projector = SharingProjector(self.database, self.catalog, self.recent, member)

    async def renew(self):
        report = self.name, Load(), 5000, self.catalog.fingerprint
        allotment = await self.database.write(leases.renew, lambda _: 0, *report)
        self.writer.epochs = allotment.held_by(self.name)

    async def hand_over(self, partitions, to):
        given = leases.leases.update().where(leases.leases.c.partition.in_(partitions))
        given = given.values(node=to.name, epoch=leases.leases.c.epoch + 1)
        await self.database.write(lambda connection: connection.execute(given))
        for node in (self, to):
            await node.renew()

    def owns(self, hero):
        return self.database.partition_of(f"hero-{hero}") in self.writer.epochs

    async def project(self):
        with suppress(ledger.Overtaken):
            while await self.projector.round():
                pass


class Pair:
    def __init__(self, a, b):
        self.a, self.b, self.database = a, b, a.database
        self._rows = {hero: hero_rows(hero, *[1] * 40) for hero in HEROES}
        self._versions = dict.fromkeys(HEROES, 0)

    def heroes_of(self, node):
        return list(filter(node.owns, HEROES))

    def next_row(self, hero):
        self._versions[hero] += 1
        return self._rows[hero][self._versions[hero] - 1]

    async def gain(self, heroes=HEROES, *, remembered=True):
        for hero in heroes:
            node, row = self.a if self.a.owns(hero) else self.b, self.next_row(hero)
            await node.writer.write(log.append(row))
            if remembered:
                previous = self._rows[hero][row.version - 2].hash if row.version > 1 else b""
                node.recent.add(previous, row, CODEC.decode(row.events))

    async def project(self):
        for _ in range(2):
            await self.a.project()
            await self.b.project()

    async def settle(self):
        """A transaction in another test's database can hold the log's tail back."""
        goal = await self.database.read(tail.newest)
        await self.project()
        while not await self.database.read(ledger.has_reached, goal):
            await self.project()

    def projected(self):
        """XP is summed by day, so a commit that is folded twice shows."""
        return dict(ask(self.database, "SELECT hero_id, match_xp + 1 FROM hero_days"))

    async def check(self):
        await self.settle()
        assert self.projected() == {hero: n for hero, n in self._versions.items() if n}
        assert list(drifted(self.database)) == []


@pytest.fixture(scope="module")
def databases(postgres):
    url = postgres.new_database()
    with ExitStack() as stack:
        yield [stack.enter_context(Database(url, Access.SHARED, partitions=4)) for _ in "ab"]


@pytest.fixture
async def pair(databases):
    """The tests take turns on one store, since making its tables would cost more than they do."""

    def reset(connection):
        leases.lay_out(connection)
        leases.disband(connection)
        connection.exec_driver_sql(
            "SET LOCAL session_replication_role = replica; DELETE FROM commits; DELETE FROM heads"
        )
        install(connection, builtin())
        requests.rebuild(connection)

    await databases[0].write(reset)
    made = Pair(*map(Node, databases, "ab"))
    await made.a.renew()
    await made.a.hand_over([2, 3], made.b)
    await made.check()
    return made


@pytest.fixture
def fetched(monkeypatch):
    """The hero of each commit that anybody has fetched from the log."""
    heroes, fetch = [], tail.fetch

    def noted(*arguments, **values):
        found = fetch(*arguments, **values)
        heroes.extend(row.id for _, row in found)
        return found

    monkeypatch.setattr(tail, "fetch", noted)
    return heroes


async def test_each_node_projects_its_own_commits_from_memory_and_fetches_none(pair, fetched):
    await pair.gain()
    await pair.b.project()
    assert set(pair.projected()) == set(pair.heroes_of(pair.b)) != set(HEROES)
    assert (await pair.database.read(status, 0)).behind == len(HEROES)
    await pair.check()
    assert (fetched, (await pair.database.read(status, 0)).behind) == ([], 0)


@pytest.mark.parametrize("most_streams", [1, 100])
async def test_a_node_fetches_only_its_own_commits_that_memory_lacks(
    pair, fetched, monkeypatch, most_streams
):
    monkeypatch.setattr(attempts, "MAX_STREAMS", most_streams)
    await pair.gain()
    await pair.gain(remembered=False)
    await pair.b.project()
    assert set(fetched) == set(pair.heroes_of(pair.b))
    await pair.check()


async def test_a_commit_that_lands_after_a_round_has_looked_for_it_is_not_missed(pair):
    row = pair.next_row(pair.heroes_of(pair.b)[0])
    pair.b.writer.attempts.note([row[:2], (f"hero-{pair.heroes_of(pair.b)[1]}", 1)])
    await pair.b.project()
    await pair.b.database.write(lambda c: leases.apply(c, log.append(row)))
    await pair.check()
    assert not pair.b.projector._unfound  # The other attempt failed, and is forgotten.


async def test_a_commit_after_a_rounds_look_waits_for_memory_and_is_not_fetched(
    pair, fetched, monkeypatch
):
    async def commit_after(*arguments):
        monkeypatch.setattr(pair.b.database, "read", read)
        look = await read(*arguments)
        await pair.b.writer.write(log.append(row))
        return look

    row, read = pair.next_row(pair.heroes_of(pair.b)[0]), pair.b.database.read
    monkeypatch.setattr(pair.b.database, "read", commit_after)
    await pair.b.projector.round()
    pair.b.recent.add(b"", row, CODEC.decode(row.events))
    await pair.check()
    assert fetched == []


async def test_a_new_owner_goes_on_once_where_a_paused_one_stopped(pair, monkeypatch):
    async def wake_up_late(*arguments):
        monkeypatch.undo()
        await pair.b.hand_over([2, 3], pair.a)
        await pair.gain()
        await pair.a.project()
        await pair.b.database.write(*arguments)

    await pair.gain()
    await pair.project()
    await pair.gain()
    monkeypatch.setattr(pair.b.database, "write", wake_up_late)
    with pytest.raises(ledger.Overtaken):
        await pair.b.projector.round()
    await pair.check()


async def test_an_old_owner_does_not_pass_over_the_commits_of_the_new_one(pair):
    await pair.b.hand_over([3], pair.a)
    await pair.gain()
    await pair.b.project()
    await pair.check()


async def test_each_node_rebuilds_its_own_streams(pair, fetched):
    await pair.gain()
    await pair.settle()
    await pair.database.write(lambda c: c.exec_driver_sql("DELETE FROM hero_days"))
    await pair.database.write(requests.rebuild)
    await pair.a.project()
    own, now = pair.heroes_of(pair.a), await pair.database.read(status, 0)
    assert sorted(fetched) == sorted(pair.projected()) == sorted(own)
    assert (now.rebuilding, now.rebuilt, now.to_rebuild) == (True, len(own), len(HEROES))
    await pair.check()
    assert (await pair.database.read(status, 0)).rebuilt == len(HEROES)


@pytest.mark.parametrize("fingerprint", [None, "of another release"])
async def test_the_leader_projects_all_while_a_node_has_other_projections(pair, fingerprint):
    same, other = pair.b, Catalog()
    other.fingerprint = fingerprint
    pair.b = Node(same.database, "b", other)
    await pair.b.renew()
    await pair.gain()
    if fingerprint is not None:
        await pair.b.project()
    assert pair.projected() == {}
    await pair.a.project()
    assert ask(pair.database, "SELECT * FROM projection_shares") == []
    await pair.check()

    pair.b = same
    await same.renew()
    await pair.a.project()
    await pair.gain()
    await pair.a.project()
    assert {hero for hero, n in pair.projected().items() if n == 2} == set(pair.heroes_of(pair.a))
    await pair.check()


async def test_any_order_of_moves_failures_and_rebuilds_gives_the_same_tables(pair, monkeypatch):
    monkeypatch.setattr(projector, "PAGE", 3)
    monkeypatch.setattr(projector, "PAGES_PER_ROUND", 2)
    monkeypatch.setattr(projector, "ROWS_PER_WRITE", 5)
    monkeypatch.setattr(scan, "STREAMS_PER_PAGE", 5)
    dice = random.Random(6)
    for _ in range(60):
        node, other = dice.sample([pair.a, pair.b], 2)
        await pair.gain(dice.sample(HEROES, 2), remembered=dice.random() < 0.7)
        match dice.randrange(16):
            case 0 | 1:
                await node.hand_over([dice.randrange(4)], other)
            case 2:
                node.restart(leads=node is pair.a)
            case 3:
                await node.database.write(requests.rebuild)
            case 4:
                await node.database.write(requests.refold, [f"hero-{dice.choice(HEROES)}"])
        for _ in range(2):
            with suppress(ledger.Overtaken):
                await node.projector.round()
    await pair.check()


async def test_a_tool_takes_up_what_a_killed_cluster_left(pair, monkeypatch):
    await pair.gain()
    await pair.a.project()
    monkeypatch.setattr(pair.database, "shared", False)
    await catch_up(pair.database)
    assert pair.projected() == dict.fromkeys(HEROES, 1)
    await pair.gain()
    await pair.check()
