from msgspec.structs import replace

from persistence.accounts import access, bans, players
from persistence.db import migrate
from persistence.db.changes import apply
from persistence.db.database import Access as Opening
from persistence.db.database import Database
from rules.account.access import FIRST_LINK, Access, Ban, Code, Identity, Link, Revocations
from tests.migrations.test_migrations import unmigrated

FIRST = {FIRST_LINK: Link(Identity("device", "d"), 5)}


def test_the_access_is_read_as_it_was_written_before_and_after_the_migration(either_db):
    first = Access(FIRST, {}, Revocations(), Ban(6, 100, "h"), erased=False)
    with unmigrated(either_db) as connection:
        migrate.upgrade(connection, "0007")
        apply(connection, [players.register("p", 5, "device", "d"), bans.impose("p", "h", 6, 100)])
        assert (access.of(connection, "p", 99), access.of(connection, "q", 99)) == (first, None)

    links = FIRST | {"z": Link(Identity("oidc", "a b"), 7), "a": Link(Identity("custom", "c"), 8)}
    codes = {"y": Code(1, "z", used=True), "x": Code(2, None, expires_at=9)}
    later = Access(links, codes, Revocations(2, 1, (("t", 3),)), None, erased=False)
    with Database(either_db, Opening.WRITE) as database, database.writing() as connection:
        assert (access.of(connection, "p", 99), access.of(connection, "q", 99)) == (first, None)
        apply(connection, access.changes("p", replace(first, ban=None), later))
        found = access.of(connection, "p", 100)
    assert (found, list(found.links), list(found.codes)) == (later, list(links), list(codes))
