"""Archiving beside a server, in its background, and into a real S3 server."""

import asyncio
import os
from contextlib import contextmanager
from functools import partial

import pytest
from prometheus_client import REGISTRY

from actors.runtime.world import Timings
from ops.serving.server_process import ServerProcess
from persistence.archive import buckets, index
from persistence.streams import tail
from sagwan import App, Command, Correction, Event, Feature, Letter, Personal, Value
from tests.persistence.archive.support import forget_what_was_read, problems, ranges, whole_log
from tests.support.matches import WON_AT_ONCE
from tests.support.s3 import BUCKET, Seaweed
from tests.support.stores import rows
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


@pytest.fixture
def s3(tmp_path_factory, monkeypatch):
    with Seaweed(tmp_path_factory.mktemp("s3")) as server:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        buckets.at.cache_clear()
        yield server
    buckets.at.cache_clear()


@contextmanager
def impatient(monkeypatch):
    with monkeypatch.context() as patch:
        for limit in ("PATIENT_S", "HURRIED_S"):
            patch.setattr(buckets, limit, 0.3)
        buckets.at.cache_clear()
        yield
    buckets.at.cache_clear()


async def win(host, room, id):
    """The reply to `start_match`, once the match has ended."""
    reply = await host.ask("start_match", id=id, roomId=room["id"])
    assert reply["type"] == "ack", reply
    await host.event("MatchEnded")
    return reply


def watch(site, match_id):
    return site.call(f"/v1/staff/matches/{match_id}/commits", token=ADMIN_TOKEN)


def is_stopped():
    return REGISTRY.get_sample_value("sagwan_archiving_stopped")


async def archived_up_to(database, stream, count):
    """Until the stream has so many archives, and their rows have gone."""

    def is_done(connection):
        found = index.of_stream(connection, stream)
        rows = tail.read_unarchived(connection, tail.START, 10**6)
        first = min((row.version for _, row in rows if row.stream == stream), default=None)
        return len(found) == count and (first is None or first > found[-1].last_version)

    await until(lambda: database.read(is_done))


async def test_a_resent_command_gets_its_first_reply_after_its_match_was_archived(
    serve, either_db, sagwan
):
    site = await serve(db=either_db, content=WON_AT_ONCE)
    room, mina = await site.party(1)
    first = await win(mina, room, "go")
    replay = await watch(site, f"{room['id']}-1")
    command = partial(asyncio.to_thread, sagwan, "archive", "--db", either_db, "--json")
    assert (await command()).lines[0]["archives"] == 0
    assert (await command("--older-than", "0s")).lines[0]["archives"] == 1
    assert rows(either_db, "SELECT 1 FROM commits WHERE command_id = 'go'") == []

    assert await mina.ask("start_match", id="go", roomId=room["id"]) == first
    assert await mina.refused("leave_room", id="go", roomId=room["id"]) == "COMMAND_ID_REUSED"
    assert replay[1]["status"] == "ended"
    assert await watch(site, f"{room['id']}-1") == replay
    assert (await win(mina, room, "again"))["room"]["version"] > first["room"]["version"]
    assert rows(either_db, "SELECT action FROM staff_audit") == [("archive",)] * 2


async def test_a_bucket_that_is_down_stops_archiving_and_nothing_else(
    serve, db, s3, monkeypatch, sagwan, tmp_path
):
    settings = {"content": WON_AT_ONCE, "archive_after_ms": 0, "archive_to": f"s3://{BUCKET}/game"}
    settings["timings"] = Timings(archive_s=0.05, project_s=0.05)
    site = await serve(**settings)
    room, mina = await site.party(1)
    stream, match_id = f"room-{room['id']}", f"{room['id']}-1"
    await win(mina, room, "first")
    await archived_up_to(site.server.node.world.database, stream, 1)
    replay = await watch(site, match_id)
    assert len(s3.store("game").list().collect()) == 1
    await site.stop()

    with s3.frozen(), impatient(monkeypatch):
        forget_what_was_read()
        site = await serve(**settings)
        mina = await site.connect(again=mina)
        await win(mina, room, "second")
        await until(is_stopped)
        asked = (
            watch(site, match_id),
            site.call(f"/v1/staff/heroes/{mina.hero_id}/timeline", token=ADMIN_TOKEN),
            site.call(f"/v1/staff/players/{mina.id}/history", token=ADMIN_TOKEN),
            site.call("/readyz"),
        )
        replies = await asyncio.gather(*asked)
        assert [status for status, _ in replies] == [503, 200, 200, 200]
        assert all("cannot be reached now" in str(body) for _, body in replies[1:3])
        failed = await asyncio.to_thread(sagwan, "backup", tmp_path / "b", "--db", db)
        assert (failed.status, "--no-outside-archives" in failed.err) == (1, True)
        assert len(ranges(db)[stream]) == 1

    await until(lambda: not is_stopped())
    await archived_up_to(site.server.node.world.database, stream, 2)
    assert await watch(site, match_id) == replay
    assert rows(db, "SELECT * FROM quarantine") == []
    assert (await asyncio.to_thread(sagwan, "backup", tmp_path / "b", "--db", db)).status == 0
    assert rows(tmp_path / "b", "SELECT count(blob) FROM archives") == [(2,)]

    [first, _] = s3.store("game").list().collect()
    s3.store("game").delete(first["path"])
    [finding] = await asyncio.to_thread(problems, db)
    assert finding.problem == f"its archive s3://{BUCKET}/game/{first['path']} is missing"


async def test_by_default_a_server_archives_what_ended_a_week_ago(small_store, folder):
    before = whole_log(small_store)
    async with ServerProcess(small_store, "--archive-to", str(folder)) as server:
        await until(lambda: '"archived"' in server.log)
    assert whole_log(small_store)[: len(before)] == before
    assert len(list(folder.rglob("*.xz"))) == 6
    assert rows(small_store, "SELECT 1 FROM commits WHERE stream = 'room-raid'") == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("archive", "--older-than", "7"), "not a duration like"),
        (("serve", "--archive-after", "-1d"), "not a duration like"),
        (("archive", "--archive-to", "s3://key:secret@bucket"), "go in AWS_ACCESS_KEY_ID"),
        (("serve", "--archive-to", __file__), "is not a folder"),
        (("archive", "--archive-to", "s3:/bucket/game"), "s3://BUCKET/PREFIX"),
        (("archive", "--archive-to", "s3//bucket"), "s3://BUCKET/PREFIX"),
        (("archive", "--archive-to", "~no-such-user/archives"), "cannot use ~no-such-user"),
        (("archive", "--archive-to", "x" * 300), "cannot use"),
    ],
)
def test_a_bad_option_is_named(sagwan, db, arguments, complaint):
    run = sagwan(*arguments, "--db", db)
    assert (run.status, complaint in run.err, "secret" in run.err) == (2, True, False)


def test_a_relative_folder_outlives_the_one_that_it_was_named_from(
    small_store, sagwan, tmp_path, monkeypatch
):
    (release := tmp_path / "release").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir(release)
        assert sagwan("archive", "--db", small_store, "--archive-to", "../kept").status == 0
    release.rmdir()
    assert len(list((tmp_path / "kept").rglob("*.xz"))) == 6
    assert problems(small_store) == []


class Thread(Value):
    owner: str = ""
    posts: tuple[Personal | None, ...] = ()
    is_locked: bool = False


class Begin(Command):
    text: Personal


class Post(Command):
    thread_id: str
    text: Personal
    is_last: bool = False


class Quote(Command):
    thread_id: str


class Quoted(Letter):
    pass


class Posted(Event):
    by: str
    text: Personal | None
    is_last: bool


class Unlock(Correction):
    pass


def forum():
    def posted(state, event):
        return Thread(state.owner or event.by, (*state.posts, event.text), event.is_last)

    def post(_, command, context):
        return [Posted(context.player_id, command.text, getattr(command, "is_last", False))]

    thread = Feature("thread", state=Thread, owner=lambda state: state.owner)
    thread.event(Posted)(posted)
    thread.command(Begin)(post)
    thread.command(Post, who="anyone")(post)
    thread.command(Quote, who="anyone", waits=True)(lambda *_: [thread.send("none", Quoted())])
    thread.letter(Quoted)(lambda *_: [])
    thread.correction(Unlock)(lambda *_: [Posted("", None, False)])
    thread.ended(lambda state: state.is_locked)
    return App(thread)


async def test_a_features_stream_is_archived_once_it_has_ended_and_can_be_erased_and_reopened(
    serve, either_db
):
    site = await serve(db=either_db, app=forum())
    mina, jun = await site.connect(), await site.connect()
    await mina.ok("begin", text="Mina's")
    [(stream,)] = rows(either_db, "SELECT stream FROM heads WHERE stream LIKE 'thread-%'")
    post = partial(jun.ask, "post", threadId=stream.removeprefix("thread-"), text="Jun's")

    def archive():
        order = {"olderThanMs": 0}
        return site.call("/v1/staff/archive", order, ADMIN_TOKEN)

    assert (await archive())[1]["archives"] == 0
    quote = partial(jun.refused, "quote", id="quote", threadId=stream.removeprefix("thread-"))
    assert await quote() == "NOT_FOUND"  # Its letter has bounced.
    last = await post(id="last", isLast=True)
    assert (await archive())[1]["commits"] == 4
    assert await quote() == "NOT_FOUND"
    assert await post(id="last", isLast=True) == last
    assert (await post())["code"] == "NOT_FOUND"

    await site.call("/v1/account", token=mina.token, method="DELETE")
    assert rows(either_db, "SELECT text FROM personal WHERE stream = :s", s=stream) == [("Jun's",)]
    unlock = {"id": "unlock", "kind": "unlock", "reason": "for a test"}
    await site.call(f"/v1/staff/streams/{stream}/corrections", unlock, ADMIN_TOKEN)
    assert (await post(isLast=True))["thread"]["posts"] == [None, "Jun's", None, "Jun's"]
    await archive()
    assert ranges(either_db)[stream] == [(1, 4), (5, 6)]
