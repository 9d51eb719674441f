"""Nobody can tell that a commit has been archived."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from persistence.archive import archiver, shapes
from persistence.db.database import Access, Database
from persistence.db.schema import commits
from persistence.projector import projector
from persistence.projector.running import catch_up
from persistence.projector.status import status
from persistence.streams import backfill, tail
from tests.persistence.archive.support import (
    archive,
    portrait,
    portrait_of_original,
    problems,
    whole_log,
)
from tests.support.projections import everything
from tests.support.stores import damage, rows


@pytest.mark.parametrize(("kind", "is_outside"), [("sqlite", True), ("postgresql", False)])
def test_every_reader_gives_the_same_results(store, kind, played, is_outside, folder):
    before = portrait_of_original(played(kind))
    archive(store, to=folder if is_outside else None)
    assert len(list(folder.rglob("*.xz"))) == 6 * is_outside
    assert rows(store, "SELECT count(blob) FROM archives") == [(6 * (not is_outside),)]
    assert portrait(store) == before
    assert before["findings"] == []


def test_conditions_on_the_log_also_find_archived_commits(store):
    def pages():
        with Database(store, Access.READ) as database, database.reading() as connection:
            third = tail.read_after(connection, tail.START, 3)[-1][0]
            query = tail.after(connection, third)
            return [tail.fetch(connection, query.limit(300))] + [
                page
                for only in (commits.c.stream == "room-long", commits.c.digest > b"\0")
                for page in (
                    tail.read_after(connection, third, 7, only),
                    tail.fetch(connection, query.where(only)),
                )
            ]

    before = pages()
    archive(store)
    assert all(before)
    assert pages() == before


def test_readers_see_each_commit_once_while_its_row_is_yet_to_be_deleted(
    small_store, played, monkeypatch
):
    def delete_half(connection, positions):
        delete_rows(connection, positions[: len(positions) // 2])

    delete_rows = archiver.changing.delete_rows
    monkeypatch.setattr(archiver, "ROWS_PER_DELETE", 10_000)
    monkeypatch.setattr(archiver.changing, "delete_rows", delete_half)
    archive(small_store)
    [(first,)] = rows(small_store, "SELECT min(version) FROM commits WHERE stream = 'room-raid'")
    assert first > 1
    assert portrait(small_store) == portrait_of_original(played("sqlite"))


def test_a_rebuild_gives_the_same_tables_from_the_same_number_of_commits(store, monkeypatch):
    monkeypatch.setattr(projector, "PAGE", 23)
    count = len(whole_log(store))
    archive(store)
    with Database(store, Access.WRITE, inline=True) as database:
        before = everything(database)
        damage(store, "DELETE FROM matches", "DELETE FROM projection_cursors")
        asyncio.run(catch_up(database, rebuild=True))
        assert everything(database) == before
        assert asyncio.run(database.read(status, 0)).rebuilt == count


def test_caches_can_be_emptied_and_made_again(small_store, played):
    archive(small_store)
    kept = rows(small_store, "SELECT * FROM keyframes ORDER BY 1, 2")
    damage(small_store, "DELETE FROM keyframes", "DELETE FROM snapshots")
    assert portrait(small_store) == portrait_of_original(played("sqlite"))
    with Database(small_store, Access.WRITE, inline=True) as database:
        asyncio.run(backfill.run(database))
    assert len(kept) == 6
    assert rows(small_store, "SELECT * FROM keyframes ORDER BY 1, 2") == kept
    assert problems(small_store) == []


def test_the_command_line_prints_the_same(small_store, sagwan, folder):
    def printed():
        commands = (
            ("history", "h2"),
            ("show", "h4"),
            ("audit", "raid-1"),
            ("rebuild",),
            ("verify",),
        )
        runs = [sagwan(*command, "--db", small_store, "--json") for command in commands]
        assert [run.err for run in runs] == [""] * len(runs)
        return runs

    before = printed()
    run = sagwan("archive", "--older-than=0s", "--archive-to", folder, "--db", small_store)
    assert (run.status, "into 6 archives" in run.out) == (0, True)
    assert printed() == before


PIECES = [
    b'},{"type"',
    b"{",
    b":",
    b",",
    b"[",
    b"#",
    b"-",
    b"0",
    b"7",
    b"9" * 19,
    b"%",
    b"%d",
    b".",
]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.lists(st.sampled_from(PIECES)), st.integers(0, 2**31))))
def test_any_text_comes_back_to_the_byte(commits):
    splitter, texts = shapes.Splitter(), [b"[%b]" % b"".join(pieces) for pieces, _ in commits]
    ts = [t for _, t in commits]
    for text, t in zip(texts, ts, strict=True):
        splitter.add(text, t)
    list(splitter.finish())
    assert list(shapes.join(splitter.parts, ts)) == texts
