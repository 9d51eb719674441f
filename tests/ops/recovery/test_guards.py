"""The log's triggers and unique indexes, when somebody has dropped them."""

import re

from events.base import Commit
from events.hero import Noted
from persistence.db.changes import apply
from persistence.streams import log
from persistence.streams.rows import Cause, seal
from tests.support.stores import connected, findings, rows
from tests.support.wire import ADMIN_TOKEN

INDEXES = ["DROP INDEX commits_by_version", "DROP INDEX commits_by_command_id"]
GUARD = ("", 0, "guard")


def alter(db, *statements):
    with connected(db) as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def triggers_dropped(db):
    if "://" in db:
        return ["DROP FUNCTION refuse_change CASCADE"]
    return ["DROP TRIGGER commits_no_update", "DROP TRIGGER commits_no_delete"]


def definitions(db):
    if "://" not in db:
        return rows(db, "SELECT sql FROM sqlite_master WHERE tbl_name = 'commits' ORDER BY name")
    return rows(
        db,
        """SELECT indexdef FROM pg_indexes WHERE tablename = 'commits'
        UNION SELECT pg_get_triggerdef(oid) || tgenabled::text || pg_get_functiondef(tgfoid)
        FROM pg_trigger WHERE tgrelid = 'commits'::regclass ORDER BY 1""",
    )


def note_twice(db, versions, cause):
    with connected(db) as connection:
        for at, version in enumerate(versions):
            head = log.head_at(connection, "hero-h2", version - 1)
            commit = Commit("hero-h2", version, head.at + at, None, (Noted(),))
            apply(connection, log.append(seal(commit, head, "0", cause)))


def test_dropped_guards_are_named_and_put_back_as_the_migrations_made_them(store, sagwan):
    before, drops = definitions(store), triggers_dropped(store) + INDEXES
    alter(store, *drops)
    run = sagwan("verify", "--db", store)
    assert (run.status, findings(store)) == (1, [GUARD] * len(drops))
    assert "trigger commits_" in run.out
    assert "unique index commits_by_command_id" in run.out
    assert sagwan("repair", "--db", store).status == 0
    assert (findings(store), definitions(store)) == ([], before)


async def test_a_live_server_replaces_guards_that_are_there_in_name_only(either_db, serve):
    site, db = await serve(db=either_db), either_db
    before = definitions(db)
    alter(db, INDEXES[0], "CREATE INDEX commits_by_version ON commits (stream, version)")
    if "://" in db:
        alter(db, "ALTER TABLE commits DISABLE TRIGGER USER")
    _, done = await site.call("/v1/staff/repairs", {}, ADMIN_TOKEN)
    assert {outcome["result"] for outcome in done["outcomes"]} == {"repaired"}
    assert definitions(db) == before
    await site.player(xp=1)


def test_an_index_comes_back_once_a_doubled_version_is_mended(store, sagwan):
    alter(store, *INDEXES)
    note_twice(store, [7, 7], None)
    run = sagwan("repair", "--db", store)
    assert (run.status, "hero-h2 has version 7 twice" in run.out) == (1, True)
    assert (sagwan("repair", "--db", store).status, findings(store)) == (0, [])


def test_the_advice_on_a_repeated_command_leads_to_a_clean_store(small_store, sagwan):
    alter(small_store, INDEXES[1])
    note_twice(small_store, [7, 8], Cause("staff:kim", "once"))
    run = sagwan("repair", "--db", small_store)
    assert (run.status, "hero-h2 repeats a command at version 8" in run.out) == (1, True)
    alter(small_store, *triggers_dropped(small_store), re.search("`(DELETE.*?)`", run.out)[1])
    assert sagwan("repair", "--accept-loss", "hero-h2", "--db", small_store).status == 0
    assert findings(small_store) == []
