"""What the store promises, on both databases."""

import asyncio
from contextlib import suppress
from hashlib import sha256
from itertools import product
from math import inf

import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import DBAPIError

from events.base import Commit
from events.hero import XpGained
from events.recovery import Recovered
from events.room import HostChanged
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.db.writer import GATHER_S, Writer
from persistence.errors import CommandIdTaken, Damaged, FoldFailed, SeatTaken, VersionTaken
from persistence.rooms import lobby
from persistence.streams import columns, log
from persistence.streams.replay import replay
from persistence.streams.rows import Cause, Head, seal
from rules.features.model import Model
from tests.support.damage import tamper
from tests.support.game import on_virtual_time

CONTENT = "0123456789ab"
GAIN = (XpGained(5, 5, "staff"),)


def rows_of(stream, count, events=GAIN, cause=None):
    rows, head = [], Head()
    for version in range(1, count + 1):
        rows.append(seal(Commit(stream, version, 1000, None, events), head, CONTENT, cause))
        head = rows[-1].head
    return rows


async def fill(database, *arguments, **options):
    writer, rows = Writer(database), rows_of(*arguments, **options)
    for row in rows:
        await writer.write(log.append(row))
    return rows


async def versions(database, stream):
    return [commit.version for commit in await database.read(log.read, stream, 0)]


def test_the_hash_of_a_commit_never_changes():
    first, second = rows_of("hero-a", 2, cause=Cause("player:p", "명령", b"\x01"))
    # Spelled out from the MessagePack specification, so that no library can move it.
    fields = (
        b"\x9a\xc4\x20" + first.hash,
        b"\xa6hero-a\x02\xcd\x03\xe8\xc0\xcf\x00\x00\x01\x23\x45\x67\x89\xab",
        b"\xa8player:p\xa6" + "명령".encode() + b"\xc4\x01\x01",
        b'\xd9\x38[{"type":"XpGained","amount":5,"xp":5,"source":"staff"}]',
    )
    assert second.hash == sha256(b"".join(fields)).digest()
    assert second.hash.hex() == "894aec6efe528f834a71fc8e9e76ab7806daf0d8091f9d9f5e7ed7a8b805e2f9"


@pytest.mark.parametrize(("stream", "events"), [("hero-a", GAIN), ("room-a", (HostChanged("p"),))])
async def test_commits_come_back_as_written_in_pages_of_any_size(database, stream, events):
    rows = await fill(database, stream, 5, events)
    with database.reading() as connection:
        for page in (1, 2, 5, 6):
            entries = list(log.walk(connection, stream, Head(), page))
            assert [entry.row for entry in entries] == rows
        assert log.read(connection, stream, 3, 1) == [Commit(stream, 4, 1000, None, events)]


async def test_a_heros_events_are_json_text(database):
    await fill(database, "hero-a", 1)
    with database.reading() as connection:
        stored = connection.scalar(text("SELECT events FROM commits WHERE stream = 'hero-a'"))
    assert stored == '[{"type":"XpGained","amount":5,"xp":5,"source":"staff"}]'


@pytest.mark.parametrize(("worth_s", "on_postgres"), [(0, 2), (inf, 1)])
async def test_writes_that_come_together_share_one_transaction_or_two_that_take_turns(
    database, monkeypatch, worth_s, on_postgres
):
    monkeypatch.setattr("persistence.db.writer.WORTH_OVERLAPPING_S", worth_s)
    transactions, writer = [], Writer(database)
    with database.writing() as connection:
        pass
    if connection.dialect.name == "sqlite":  # Its transactions go past SQLAlchemy.
        driver = connection.connection.driver_connection
        driver.set_trace_callback(lambda sql: sql == "COMMIT" and transactions.append(sql))
    else:
        event.listen(connection, "commit", transactions.append)
    streams = [f"hero-{number}" for number in range(600)]
    await asyncio.gather(*(writer.write(log.append(*rows_of(stream, 1))) for stream in streams))
    assert len(transactions) == (1 if connection.dialect.name == "sqlite" else on_postgres)
    assert await versions(database, streams[-1]) == [1]


@pytest.mark.parametrize(("each_takes_s", "sizes"), [(0, [2, 9]), (GATHER_S / 2.5, [2, 3, 3, 3])])
@on_virtual_time
async def test_a_batch_waits_a_little_for_writes_that_are_on_their_way(db, each_takes_s, sizes):
    with Database(db, Access.WRITE, inline=True) as database:
        writer, batches, loop = Writer(database), [], asyncio.get_running_loop()
        writer._apply = lambda _, writes: batches.append(len(writes))
        await asyncio.gather(writer.write([]), writer.write([]))
        writes = []
        for _ in range(9):
            writes.append(writer.write([]))
            await asyncio.sleep(0)
            loop._clock.now += each_takes_s
            await asyncio.sleep(0)
        await asyncio.gather(*writes)
        assert batches == sizes


async def test_a_conflict_fails_its_own_write_wholly_and_no_other_in_the_batch(database):
    cause, writer = Cause("player:p", "once"), Writer(database)
    await fill(database, "hero-old", 1, cause=cause)
    seat = lobby.take_seat("p", "r", "h")
    writes = [
        [*log.append(*rows_of("hero-a", 1)), seat],
        log.append(*rows_of("hero-old", 1)),
        log.append(*rows_of("hero-b", 1)),
        log.append(*rows_of("hero-c", 1, cause=cause)),
        [*log.append(*rows_of("hero-d", 1)), seat],
        [*log.append(*rows_of("hero-e", 1)), lobby.take_seat("q", "r", object())],
        log.append(*rows_of("hero-f", 1)),
    ]

    results = await asyncio.gather(*map(writer.write, writes), return_exceptions=True)

    assert [type(result) for result in results[1:5]] == [
        VersionTaken,
        type(None),
        CommandIdTaken,
        SeatTaken,
    ]
    written = [name for name in "abcdef" if await versions(database, f"hero-{name}")]
    assert written == ["a", "b", "f"]


async def test_a_value_that_the_driver_cannot_send_undoes_what_was_sent_before_it(database):
    writer, [row] = Writer(database), rows_of("hero-a", 1)
    insert, _ = log.append(row)
    with pytest.raises(UnicodeEncodeError):
        await writer.write([insert, log.move_head("\ud800", row)])
    await writer.write(log.append(row))
    assert await versions(database, "hero-a") == [1]
    with suppress(KeyError), database.writing() as connection:  # Transactions are as before.
        apply(connection, log.append(*rows_of("hero-b", 1)))
        raise KeyError
    assert await versions(database, "hero-b") == []


async def test_a_seat_can_be_left_and_taken_in_one_batch(database):
    writer = Writer(database)
    await writer.write([lobby.take_seat("p", "old", "h")])
    moves = ([lobby.take_seat("p", "new", "h")], [lobby.free_seat("p", "old")])
    await asyncio.gather(*map(writer.write, moves))
    assert await database.read(lobby.room_of, "p") == "new"


@pytest.mark.parametrize("statement", ["UPDATE commits SET at = 0", "DELETE FROM commits"])
async def test_the_log_cannot_be_changed(database, statement):
    await fill(database, "hero-a", 1)
    with pytest.raises(DBAPIError, match="append-only"), database.writing() as connection:
        connection.execute(text(statement))


@pytest.mark.parametrize(
    ("statement", "version"),
    [
        ("UPDATE commits SET events = replace(events, '5', '6') WHERE version = 2", 2),
        ("UPDATE commits SET at = 1001 WHERE version = 2", 2),
        ("UPDATE commits SET t = 0 WHERE version = 2", 2),
        ("UPDATE commits SET content = 1 WHERE version = 2", 2),
        ("UPDATE commits SET caller = 'staff:x' WHERE version = 2", 2),
        ("UPDATE commits SET command_id = 'x' WHERE version = 2", 2),
        ("UPDATE commits SET digest = hash WHERE version = 2", 2),
        ("UPDATE commits SET packed = hash WHERE version = 2", 2),
        ("UPDATE commits SET hash = substr(hash, 2) WHERE version = 2", 2),
        ("UPDATE commits SET events = NULL WHERE version = 2", 2),
        ("UPDATE commits SET events = events || '\n' || events WHERE version = 3", 3),
        ("DELETE FROM commits WHERE version = 2", 2),
        ("DELETE FROM commits WHERE version = 3", 3),
        ("DELETE FROM commits", 1),
        ("DELETE FROM heads", 3),
    ],
)
async def test_damage_is_found_and_named(database, statement, version):
    await fill(database, "hero-a", 3)
    await database.write(tamper, statement)
    with pytest.raises(Damaged) as found:
        await versions(database, "hero-a")
    assert (found.value.stream, found.value.version) == ("hero-a", version)
    with pytest.raises(Damaged) as replayed, database.reading() as connection:
        list(log.stretches(connection, "hero-a", Head(), log.NO_END, log.NO_END))
    assert str(replayed.value) == str(found.value)


@pytest.mark.parametrize(("stream", "events"), [("hero-a", GAIN), ("room-a", (HostChanged("p"),))])
async def test_a_replay_finds_a_value_of_any_type_in_any_column_of_sqlite(db, stream, events):
    names = ("at", "t", "content", "caller", "command_id", "digest", "hash", "events", "packed")
    values = ("x''", "x'00ff'", "''", "'1000x'", "CAST(x'ff' AS TEXT)", "1.5", "9e999", "7")
    with Database(db, Access.WRITE) as database:
        await fill(database, stream, 3, events)
        for column, value in product(names, values):
            with pytest.raises(Damaged) as found, database.writing() as connection:  # noqa: PT012
                tamper(connection, f"UPDATE commits SET {column} = {value} WHERE version = 2")
                list(log.stretches(connection, stream, Head(), log.NO_END, log.NO_END))
            assert found.value.version == 2, (column, value)


@pytest.mark.parametrize("version", [1, 2, 3])
async def test_a_replay_finds_a_hash_with_the_right_bytes_in_the_wrong_form(db, version):
    of_next = f"(SELECT substr(hash, 1, 1) FROM commits WHERE version = {version + 1})"
    as_text = [(version, "CAST(hash AS TEXT)")]
    shifted = [(version, f"CAST(hash || coalesce({of_next}, '!') AS BLOB)")]
    shifted.append((version + 1, "substr(hash, 2)"))
    with Database(db, Access.WRITE) as database:
        await fill(database, "hero-a", 3, GAIN)
        for changes in (as_text, shifted):
            cases = " ".join(f"WHEN {at} THEN {value}" for at, value in changes)
            with pytest.raises(Damaged) as found, database.writing() as connection:  # noqa: PT012
                tamper(connection, f"UPDATE commits SET hash = CASE version {cases} ELSE hash END")
                list(log.stretches(connection, "hero-a", Head(), 3, log.NO_END))
            assert found.value.version == version


@pytest.mark.parametrize(("stream", "events"), [("hero-a", GAIN), ("room-a", (HostChanged("p"),))])
@pytest.mark.parametrize("page", [1, 2, 5, 6])
async def test_stretches_hold_what_a_walk_gives(database, monkeypatch, stream, events, page):
    rows = await fill(database, stream, 5, events)
    with database.reading() as connection:
        walked = [entry.commit for entry in log.walk(connection, stream, Head())]
        monkeypatch.setattr(columns, "PAGE", page)
        monkeypatch.setattr(log, "walk", None)  # A sound stream never needs it.
        for last in (1, 4, 5, log.NO_END):
            found = list(log.stretches(connection, stream, Head(), last, log.NO_END))
            assert [commit for commits, _ in found for commit in commits] == walked[:last]
            assert found[-1][1] == rows[:last][-1].head


async def test_a_fault_is_named_while_later_pages_are_on_their_way(database, monkeypatch):
    def fold(_state, commit):
        return 1 // (commit.version - 3)

    await fill(database, "hero-a", 6)
    monkeypatch.setattr(columns, "PAGE", 1)
    with pytest.raises(FoldFailed, match="at version 3"):
        await database.read(replay, Model(int, fold), "hero-a")
    await database.write(tamper, "UPDATE commits SET t = 0 WHERE version = 4")
    for model in (Model(int, fold), Model(int, lambda *_: 0)):
        with pytest.raises(Damaged, match="at version 4"):
            await database.read(replay, model, "hero-a")


async def test_a_stale_head_does_not_hide_what_follows_a_long_gap(database):
    last = (await fill(database, "hero-a", 2))[-1]
    resumed = Commit("hero-a", 2 * log.PAGE, 1000, None, (Recovered(3, 2 * log.PAGE - 1, 2),))
    insert, _ = log.append(seal(resumed, last.head, CONTENT, None))
    await Writer(database).write([insert])
    with database.reading() as connection, pytest.raises(Damaged, match="head does not match"):
        list(log.stretches(connection, "hero-a", Head(), log.NO_END, log.NO_END))
