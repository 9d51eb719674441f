from itertools import takewhile

from persistence.db.database import Access, Database
from persistence.event_feed import pages
from persistence.event_feed.pages import Filter
from tests.persistence.archive.support import archive, forget_what_was_read
from tests.persistence.test_event_feed import follow, page, problems
from tests.support.stores import damage


def test_archiving_changes_no_commit_or_cursor_and_a_lost_archive_is_named_once(store, monkeypatch):
    monkeypatch.setattr(pages, "PASSED_OVER", 10)
    with Database(store, Access.READ) as database:
        whole, end = follow(database)
        half = len(whole) // 2
        cursor = page(database, limit=half).next
        assert archive(store).next is None
        assert follow(database, limit=300) == (whole, end)
        assert follow(database, cursor)[0] == whole[half:]

        first = "stream = 'room-long' AND first_version = 1"
        damage(store, f"UPDATE archives SET blob = :blob WHERE {first}", blob=b"lost")
        forget_what_was_read()
        found, reached = follow(database, limit=100)
        assert (problems(found), reached) == ([("room-long", 1, "damage")], end)
        kept = [commit for commit in found if not commit.problem]
        assert kept == [commit for commit in whole if commit in kept]
        assert {commit.stream for commit in whole if commit not in kept} == {"room-long"}
        [again] = [commit.problem.after for commit in found if commit.problem]
        before = takewhile(lambda commit: commit.stream != "room-long", whole)
        assert follow(database, again)[0] == found[len([*before]) :]
        for kind in ("room", "boss", "hero"):
            its = [commit for commit in found if commit.stream.startswith(kind)]
            assert follow(database, None, Filter(kinds=(kind,))) == (its, end)
