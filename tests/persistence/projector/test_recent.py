"""The projector's short cut past the log must change nothing but its speed."""

from contextlib import suppress

import pytest
from sqlalchemy import insert, text

from persistence.db.changes import apply
from persistence.db.schema import commits
from persistence.projector import ledger
from persistence.projector import recent as recents
from persistence.projector.catalog import builtin
from persistence.projector.drift import drifted
from persistence.projector.folding import Folding
from persistence.projector.projector import Projector
from persistence.projector.recent import Recent
from persistence.projector.running import catch_up, caught_up, projecting
from persistence.projector.status import status
from persistence.streams import log, tail
from tests.support.builtin import CODEC
from tests.support.damage import tamper
from tests.support.projections import append, ask, filled, hero_rows, stream_rows


@pytest.fixture
def read_back(monkeypatch):
    """The versions that the projector had to take from the log."""
    versions, take = [], Folding.take
    monkeypatch.setattr(Folding, "take", lambda *a: (versions.append(a[1].version), take(*a)))
    return versions


def remember(recent, rows, versions):
    for previous, row in zip([b"", *(row.hash for row in rows)], rows, strict=False):
        if row.version in versions:
            recent.add(previous, row, CODEC.decode(row.events))


async def begun(database):
    await catch_up(database)
    recent = Recent()
    projector = Projector(database, builtin(), recent)
    await projector.round()
    return projector, recent


async def settled(database):
    """On PostgreSQL, any open transaction holds the tail back, even another test's."""
    newest = await database.read(tail.newest)
    while await database.read(tail.newest, settled=True) != newest:
        pass


async def project(database, logged, *remembered):
    projector, recent = await begun(database)
    await database.write(append, logged)
    for rows, versions in remembered:
        remember(recent, rows, versions)
    while await projector.round() or (await database.read(status, 0)).behind:
        pass
    assert list(drifted(database)) == []
    return ask(database, "SELECT xp FROM heroes")


@pytest.mark.parametrize(
    ("in_memory", "from_log"), [({1, 2, 3, 4}, []), ({1, 2, 4}, [3, 4]), ({3, 4}, [1, 2, 3, 4])]
)
async def test_only_what_memory_lacks_is_read_from_the_log(
    database, read_back, in_memory, from_log
):
    rows = hero_rows("a", 1, 2, 3)
    assert await project(database, rows, (rows, in_memory)) == [(6,)]
    assert read_back == from_log


async def test_a_busy_stream_is_back_in_memory_once_the_log_has_filled_a_gap(
    database, read_back, monkeypatch
):
    """A commit comes in each round, just after the round has set its goal."""
    projector, recent = await begun(database)
    rows, fold_recent = hero_rows("a", 1, 2, 3, 4, 5), Projector._fold_recent
    coming = iter(rows[2:])

    async def commit_and_fold(projector):
        await database.write(append, [row := next(coming)])
        remember(recent, rows, {row.version})
        return await fold_recent(projector)

    await database.write(append, rows[:2])
    await settled(database)
    monkeypatch.setattr(Projector, "_fold_recent", commit_and_fold)
    for _ in rows[2:]:
        await projector.round()
    assert (read_back, ask(database, "SELECT xp FROM heroes")) == ([1, 2], [(15,)])


async def test_a_round_from_memory_takes_one_write_and_reads_no_cursor_again(database, monkeypatch):
    projector, recent = await begun(database)
    rows, advance, steps = hero_rows("a", 1, 2, 3), ledger.advance, []
    monkeypatch.setattr(ledger, "advance", lambda *a: (steps.append(a[1].step), advance(*a)))
    for row in rows:
        await database.write(append, [row])
        await settled(database)
        remember(recent, rows, {row.version})
        await projector.round()
        monkeypatch.setattr(ledger, "cursors_of", None)
        assert (await database.read(status, 0)).behind == 0
    assert (len(steps), ask(database, "SELECT xp FROM heroes")) == (len(rows), [(6,)])


async def test_what_another_projector_wrote_meanwhile_is_not_overwritten_from_memory(database):
    projector, recent = await begun(database)
    rows = hero_rows("a", 1, 2, 4)
    await database.write(append, rows[:2])
    remember(recent, rows, {1, 2})
    await projector.round()
    await filled(database, rows[2:])
    remember(recent, rows, {3})
    await projector.round()
    assert ask(database, "SELECT xp FROM heroes") == [(7,)]
    assert list(drifted(database)) == []


async def test_a_commit_of_another_history_is_passed_over(database):
    rows, other = hero_rows("a", 1, 2), hero_rows("a", 50, 60)
    assert await project(database, rows, (rows, {1, 2}), (other, {3})) == [(3,)]


def test_nothing_is_kept_without_a_projector_and_never_more_than_the_limit(monkeypatch):
    monkeypatch.setattr(recents, "MAX_KEPT", 2)
    recent, rows = Recent(), hero_rows("a", 1, 2, 3)
    remember(recent, rows, range(5))
    assert recent.take() == []
    remember(recent, rows, range(5))
    assert [row for _, row, _ in recent.take()] == rows[:2]


async def test_nothing_is_kept_once_the_projector_has_moved_to_another_node(database):
    recent, rows = Recent(), hero_rows("a", 1, 2)
    async with projecting(database, lambda: 0, every_s=0.01, drain_s=10, recent=recent):
        await caught_up(database)
    remember(recent, rows, range(5))
    assert recent.take() == []


@pytest.mark.parametrize("replaced", ["not yet", "already"])
async def test_a_commit_that_the_store_has_lost_is_never_folded(database, replaced):
    """As after a failover to a standby that lacked it."""
    real, lost = hero_rows("a", 1, 2, 4), hero_rows("a", 1, 50)
    await filled(database, real[:2])
    recent = Recent()
    projector = Projector(database, builtin(), recent)
    await projector.round()
    remember(recent, lost, {3})
    if replaced == "already":
        await database.write(append, real[2:3])
    with suppress(ledger.Overtaken):
        await projector.round()
    assert ask(database, "SELECT xp FROM heroes") in ([(1,)], [(3,)])
    await filled(database, real[2:3] if replaced == "not yet" else [])
    assert ask(database, "SELECT xp FROM heroes") == [(3,)]
    assert list(drifted(database)) == []


@pytest.mark.parametrize("lost", [hero_rows("b", 5), stream_rows("guild-g", (), ())])
async def test_a_store_that_goes_back_between_a_read_and_a_write_has_nothing_skipped(
    database, monkeypatch, lost
):
    def go_back(connection):
        """Another hero's commits take the very places of those that are lost."""
        places = connection.execute(text("SELECT txid, id FROM commits ORDER BY id")).all()
        tamper(connection, "DELETE FROM commits")
        connection.execute(text("DELETE FROM heads"))
        for (txid, number), row in zip(places, hero_rows("a", 7), strict=True):
            connection.execute(insert(commits).values(txid=txid, id=number, **row._asdict()))
            apply(connection, [log.move_head(row.stream, row)])

    async def go_back_and_write(*arguments):
        monkeypatch.undo()
        await database.write(go_back)
        await database.write(*arguments)

    await catch_up(database)
    await database.write(append, lost)
    monkeypatch.setattr(database, "write", go_back_and_write)
    with suppress(ledger.Overtaken):
        await Projector(database, builtin()).round()
    await catch_up(database)
    assert ask(database, "SELECT hero_id, xp FROM heroes") == [("a", 7)]
