import shutil

import pytest

from events.base import Commit
from events.hero import XpGained
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.errors import Damaged
from persistence.event_feed import cursors, pages
from persistence.event_feed.cursors import BadCursor
from persistence.event_feed.pages import Filter
from persistence.integrity import quarantine
from persistence.repair.apply import carry_out
from persistence.repair.plan import plan
from persistence.streams.rows import Head, hash_of, seal
from tests.support.projections import append, hero_rows, recorded
from tests.support.rewind import cut_tail
from tests.support.stores import connected, damage, spoil

EVERYTHING = Filter()


def write(database, rows):
    with database.writing() as connection:
        append(connection, rows)


def page(database, after=None, wanted=EVERYTHING, limit=1000):
    with database.reading() as connection:
        return pages.read(connection, after, wanted, limit)


def follow(database, after=None, wanted=EVERYTHING, limit=1000):
    """Every commit to the end, and the cursor there."""
    commits = []
    while True:
        found = page(database, after, wanted, limit)
        commits, after = commits + found.commits, found.next
        if not found.more:
            return commits, after


def places(commits):
    return [(commit.stream, commit.version) for commit in commits]


def problems(commits):
    return [(one.stream, one.version, one.problem.cause) for one in commits if one.problem]


def refusal_of(database, cursor):
    with pytest.raises(BadCursor) as refused:
        page(database, cursor)
    return refused.value.problem


def test_every_commit_comes_once_whatever_the_size_of_the_pages(database):
    write(database, rows := recorded()[0])
    whole, end = follow(database)
    assert places(whole) == places(rows)
    assert len({commit.id for commit in whole}) == len(rows)
    assert follow(database, limit=37) == (whole, end)
    assert problems(whole) == []
    assert page(database, "now").next == page(database, end).next == end
    seeds = [event for commit in whole for event in commit.events if event["type"] == "Seeded"]
    assert seeds == [{"type": "Seeded"}] * 2


def test_a_narrow_filter_looks_at_a_bounded_stretch_and_still_moves_on(database, monkeypatch):
    monkeypatch.setattr(pages, "SCANNED", 50)
    monkeypatch.setattr(pages, "PASSED_OVER", 70)
    write(database, recorded()[0])
    whole, end = follow(database)
    ended = Filter(types=("MatchEnded",))
    first = page(database, None, ended, 5)
    assert (first.commits, first.size, first.more) == ([], 50, True)
    assert page(database, first.next).commits[0] == whole[50]
    found, reached = follow(database, None, ended, 5)
    assert [[event["type"] for event in one.events] for one in found] == [["MatchEnded"]] * 2
    assert reached == end
    heroes = [commit for commit in whole if commit.stream.startswith("hero-")]
    assert follow(database, None, Filter(kinds=("hero",)), 5) == (heroes, end)
    first = page(database, None, Filter(kinds=("account",)))
    assert (first.commits, first.size, first.more) == ([], 1, True)
    assert page(database, first.next).commits[0] == whole[70]


def test_a_commit_that_lands_after_a_later_one_is_not_skipped(postgres):
    with Database(url := postgres.new_database(), Access.WRITE) as database:
        with connected(url) as slow:
            append(slow, hero_rows("slow"))
            write(database, hero_rows("quick"))
            early, cursor = follow(database)
            now = page(database, "now").next
            assert (early, cursor) == follow(database, None, Filter(kinds=("hero",))) == ([], now)
        late = [("hero-slow", 1), ("hero-quick", 1)]
        assert places(follow(database, cursor)[0]) == places(follow(database, now)[0]) == late


def test_a_cursor_from_before_a_restore_is_refused_also_once_the_store_has_grown(
    database, either_db, tmp_path
):
    write(database, hero_rows("a", 1))
    [first, _], within = follow(database)
    back_up(either_db, tmp_path / "backup")
    write(database, hero_rows("b", 1))
    beyond = follow(database)[1]
    restore(tmp_path / "backup", new := str(tmp_path / "new.db"))
    with Database(new, Access.WRITE) as restored:
        write(restored, hero_rows("c", 1, 2, 3, 4))
        for cursor in (within, beyond):
            assert refusal_of(restored, cursor) == cursors.FROM_BEFORE_A_RESTORE
        assert follow(restored)[0][0] == first
    # Nothing marks a backup that is served as it is.
    with Database(str(shutil.copy(tmp_path / "backup", tmp_path / "as-is")), Access.WRITE) as copy:
        write(copy, hero_rows("b", 7, 8, 9))
        assert refusal_of(copy, beyond) in (cursors.OF_LOST_COMMITS, cursors.FROM_BEFORE_A_RESTORE)


def test_a_cursor_is_refused_once_its_commit_has_been_lost(database, either_db):
    rows = hero_rows("a", 1, 2)
    write(database, rows)
    earlier, cursor = page(database, limit=2).next, follow(database, None, Filter(("room",)))[1]
    cut_tail(either_db, "hero-a", 2)
    assert refusal_of(database, cursor) == cursors.OF_LOST_COMMITS
    write(database, hero_rows("a", 1, 50, 60)[2:])
    assert refusal_of(database, cursor) == cursors.OF_LOST_COMMITS
    assert [one.events[0]["amount"] for one in follow(database, earlier)[0]] == [50, 60]


def test_a_garbled_cursor_and_another_stores_are_told_apart(db, tmp_path):
    with Database(db, Access.WRITE) as one, Database(str(tmp_path / "2"), Access.WRITE) as other:
        write(one, hero_rows("a"))
        cursor = follow(one)[1]
        assert refusal_of(other, cursor) == cursors.OF_ANOTHER_STORE
        mistyped = [cursor[:at] + "!A"[cursor[at] != "A"] + cursor[at + 1 :] for at in range(40)]
        for text in ("0", "커서", cursor[:-1], cursor + "A", f" {cursor}", *mistyped):
            assert refusal_of(one, text) == cursors.GARBLED


def test_damage_is_named_under_any_filter_and_can_be_read_again_after_its_repair(
    database, either_db, tmp_path
):
    write(database, hero_rows("a", 1, 2, 3) + hero_rows("b", 1, 2, 3))
    sound, _ = follow(database)
    at_the_damage = page(database, limit=2).next
    back_up(either_db, tmp_path / "backup")
    spoil(either_db, "hero-a", 2)
    damage(either_db, "DELETE FROM commits WHERE stream = 'hero-b' AND version = 3")
    expected = [("hero-a", 2, "damage"), ("hero-b", 4, "damage")]
    for wanted in (Filter(types=("HeroDeleted",)), EVERYTHING):
        found, end = follow(database, None, wanted, limit=1)
        assert problems(found) == expected
    assert (found[1].events, found[2], found[-1].problem.message) == (
        (),
        sound[2],
        "its parent is missing",
    )
    assert found[1].id != sound[1].id
    with Database(str(tmp_path / "backup"), Access.READ) as backup, backup.reading() as source:
        for stream in ("hero-a", "hero-b"):
            with database.writing() as connection:
                carry_out(connection, plan(connection, source, stream), 0, "0" * 12)
    assert page(database, found[1].problem.after).commits == sound[1:]
    assert page(database, found[-1].problem.after).commits == sound
    assert (page(database, at_the_damage).commits, page(database, end).commits) == (sound[2:], [])


def test_a_lossy_repair_keeps_a_cursor_good_and_says_what_was_lost(database, either_db):
    write(database, hero_rows("a", 1, 2, 3))
    cursor = follow(database)[1]
    spoil(either_db, "hero-a", 3)
    with database.writing() as connection:
        quarantine.enter(connection, Damaged("hero-a", 3, "its hash does not match"), 0)
    causes = [cause for _, _, cause in problems(follow(database)[0])]
    assert causes == ["quarantine", "quarantine", "damage", "quarantine"]
    with database.writing() as connection:
        carry_out(connection, plan(connection, None, "hero-a"), 0, "0" * 12)
        apply(connection, [quarantine.lift("hero-a")])
    [recovery], _ = follow(database, cursor)
    assert recovery.events[0].items() >= {"type": "Recovered", "lostFrom": 3, "lostTo": 4}.items()
    assert (recovery.problem, problems(follow(database)[0])) == (None, [])


def test_events_of_a_newer_release_come_as_they_are_stored(database):
    known = seal(Commit("pet-a", 1, 0, None, (XpGained(1, 1, "staff"),)), Head(), "0" * 12, None)
    events = '[{"type":"PetFed","food":"rice"}]'
    newer = known._replace(events=events, packed=None, hash=hash_of((b"", *known[:8], events)))
    write(database, [newer, *hero_rows("a")])
    (pet, hero), _ = follow(database)
    assert pet.events == ({"type": "PetFed", "food": "rice"},)
    assert (pet.problem.cause, hero.problem) == ("newer release", None)
