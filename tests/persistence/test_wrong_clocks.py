"""A clock that is wrong for a moment leaves times that fall within a stream."""

import asyncio
from itertools import pairwise
from random import Random

import pytest

from actors.room import RoomActor
from events.streams import kind_of
from events.times import from_iso, to_iso
from persistence.accounts import players
from persistence.accounts.privacy import export
from persistence.db.database import Access, Database
from persistence.errors import Damaged
from persistence.game import timeline, timeline_index
from persistence.game.history import history
from persistence.game.models import HERO
from persistence.projector.running import catch_up
from persistence.rooms.recordings import page_of
from persistence.streams import log
from persistence.streams.replay import replay
from rules.hero.commands import GrantXp
from rules.room.commands import Join, Leave, OpenRoom
from tests.support.builtin import MODELS
from tests.support.game import game_on, on_virtual_time
from tests.support.staff import Console, staff_get
from tests.support.stores import damage, findings, rows

DAY = 86_400_000
NOON = 100 * DAY + DAY // 2
OWN = "hero-h1"


@pytest.fixture(autouse=True, scope="module")
def small_steps():
    with pytest.MonkeyPatch.context() as patch:
        for model in MODELS.values():
            patch.setattr(model, "snapshot_every", 1)
        patch.setattr(timeline_index, "ROWS_PER_READ", 2)
        yield


@on_virtual_time
async def play(db, error):
    """`h1` fights in three rooms, and leaves the last one twice before that."""
    clock = asyncio.get_running_loop().time

    async def after_a_while(stream, command):
        await asyncio.sleep(0.2)
        return await game.do(stream, command)

    async def fight(room_id, player_id="p1"):
        await game.start(player_id, room_id)
        await asyncio.sleep(2.5)

    async def grants():
        for _ in range(4):
            await after_a_while(OWN, GrantXp(1))

    async with game_on(db, now_ms=lambda: NOON + round(clock() * 1000) + error()) as game:
        me, other = [(await game.new_hero("archer")).character for _ in range(2)]
        for room_id, mode in (("a", "boss"), ("b", "arena")):
            game.connect("p1", room_id)
            await after_a_while(f"room-{room_id}", OpenRoom(room_id, room_id, mode, "p1", me))
            await fight(room_id)
            await after_a_while(f"room-{room_id}", Leave("p1"))
            await grants()
        game.connect("p2", "c")
        await after_a_while("room-c", OpenRoom("c", "c", "boss", "p2", other))
        for _ in range(2):
            await after_a_while("room-c", Join("p1", me))
            await grants()
            await after_a_while("room-c", Leave("p1"))
        await after_a_while("room-c", Join("p1", me))
        await fight("c", "p2")
        await grants()
        await asyncio.sleep(0.2)
        await catch_up(game.world.database)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def store(request, tmp_path_factory):
    db, dice = str(tmp_path_factory.mktemp("clocks") / "store.db"), Random(3)
    if request.param == "postgresql":
        db = request.getfixturevalue("postgres").new_database()
    play(db=db, error=lambda: dice.choices((0, DAY, -DAY, 400 * DAY), (16, 1, 1, 1))[0])
    return db


@pytest.fixture
def played(store):
    with Database(store, Access.READ) as database, database.reading() as connection:
        yield connection


def in_version_order(found):
    """Of (stream, version) pairs."""
    streams = {stream for stream, _ in found}
    lists = ([version for s, version in found if s == stream] for stream in streams)
    return all(versions == sorted(versions) for versions in lists)


def test_as_of_a_time_is_after_the_last_commit_by_then(played, store):
    times = [commit.at for commit in log.read(played, OWN, 0)]
    assert times != sorted(times)
    for at in {at + ms for at in times for ms in (-1, 0)}:
        version = max((v for v, stamp in enumerate(times, 1) if stamp <= at), default=0)
        expected = replay(played, HERO, OWN, version=version, use_snapshot=False)
        for cached in (True, False):
            found = replay(played, HERO, OWN, at=at, use_snapshot=cached)
            assert (found.head, found.state) == (expected.head, expected.state)
    assert findings(store) == []


def test_a_history_has_each_commit_once_however_it_is_cut(played):
    whole = list(history(played, "h1"))
    assert {record.stream for record in whole} >= {OWN, "room-a", "room-c", "boss-a-1", "boss-c-1"}
    assert in_version_order([(record.stream, record.version) for record in whole])
    assert [line["record"] for line in export(played, "p1") if "record" in line] == whole

    def not_of_a_boss(records):
        return [record for record in records if kind_of(record.stream) != "boss"]

    times = sorted({from_iso(record.at) for record in whole})
    for cut in times[:: len(times) // 25]:
        earlier = list(history(played, "h1", until=cut - 1))
        later = list(history(played, "h1", since=cut))
        assert [record for record in whole if record not in earlier] == later
        assert [record for record in whole if record not in later] == earlier
        assert not_of_a_boss(later) == [r for r in not_of_a_boss(whole) if from_iso(r.at) >= cut]


def paged(connection, size, **options):
    found, before = [], None
    while page := timeline.page(connection, "h1", size, before=before, **options):
        found, before = [*found, *page], page[-1].place
    return [(one.stream, one.version, one.at) for one in reversed(found)]


def test_the_timeline_has_each_commit_once_and_each_stream_in_order(played, store):
    whole = paged(played, 1000)
    of_rooms = """SELECT 'room-' || room_id, version, at_ms FROM hero_moments
        WHERE hero_id = 'h1' AND kind IN ('room', 'match')"""
    of_hero = f"""SELECT stream, version, at FROM commits
        WHERE stream = '{OWN}' AND events NOT LIKE '%eated","room%'"""
    assert sorted(whole) == sorted(rows(store, f"{of_rooms} UNION {of_hero}"))
    assert in_version_order([one[:2] for one in whole])
    for size in (1, 3):
        assert paged(played, size) == whole
    for since, until in pairwise([0, NOON, NOON + 6000, NOON + DAY // 2, NOON + 999 * DAY]):
        part = paged(played, 2, since=since, until=until - 1)
        assert sorted(part) == sorted(one for one in whole if since <= one[2] < until)
        assert in_version_order([one[:2] for one in part])
    match = paged(played, 1, match_id="a-1")
    assert len(match) > 1
    assert match == sorted(match)


@on_virtual_time
async def test_a_first_room_that_was_joined_in_the_future_is_on_pages_of_any_size(db):
    now = [NOON]
    async with game_on(db, now_ms=lambda: now[0]) as game:
        now[0] += DAY
        await game.new_room(1)
        await game.start()
        now[0] -= DAY
        await game.do("room-r", Leave("p1"))
        await catch_up(game.world.database)
        with game.world.database.reading() as connection:
            for size in (1, 2, 50):
                found = paged(connection, size, kinds=("room", "match"))
                assert [at for *_, at in found] == [NOON + DAY, NOON + DAY, NOON]


def test_a_recording_goes_by_versions(played):
    commits = [c for c in page_of(played, "a-1").commits if c.stream == "room-a"]
    assert [commit.version for commit in commits] == list(range(2, len(commits) + 2))
    assert [commit.t for commit in commits] == sorted(commit.t for commit in commits)


@pytest.mark.parametrize("lost", ["stays", "hero_moments"])
@on_virtual_time
async def test_a_room_on_a_clock_that_was_ahead_is_found_long_after_it_was_left(db, lost):
    now = [NOON]
    async with game_on(db, now_ms=lambda: now[0]) as game:
        me = (await game.new_hero()).character
        draft = RoomActor.draft

        def ahead(actor, *arguments):
            now[0] += DAY
            try:
                return draft(actor, *arguments)
            finally:
                now[0] -= DAY

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(RoomActor, "draft", ahead)
            game.connect("p1")
            await game.do("room-r", OpenRoom("r", "R", "arena", "p1", me))
            await game.do("room-r", Leave("p1"))
        await asyncio.sleep(1)
        for _ in range(12):
            await game.do(OWN, GrantXp(1))
        await catch_up(game.world.database)
    damage(db, f"DELETE FROM {lost}")
    with Database(db, Access.READ) as database, database.reading() as connection:
        found = {(r.stream, r.version) for r in history(connection, "h1", since=NOON + 1)}
    assert found == {("room-r", 1), ("room-r", 2)}


@on_virtual_time
async def grant_at(db, times):
    now = [NOON]
    async with game_on(db, now_ms=lambda: now[0]) as game:
        await game.world.writer.write([players.register("p1", NOON, "device", "p1")])
        await game.new_hero()
        for now[0] in times:
            await game.do(OWN, GrantXp(1))


async def test_staff_see_the_same_moment_in_every_tool(db, serve, sagwan):
    times = [NOON + 1000, NOON + DAY, NOON + 3000, NOON + 9000]
    await asyncio.to_thread(grant_at, db=db, times=times)
    first, then = to_iso(NOON + 1000), to_iso(NOON + 3000)
    assert sagwan("show", "h1", "--at", then, "--db", db, "--json").lines[0]["xp"] == 3
    span = ("--since", first, "--until", then, "--db", db, "--json")
    assert [(each["before"], each["after"]) for each in sagwan("diff", "h1", *span).lines] == [
        (1, 3)
    ]
    assert [each["version"] for each in sagwan("history", "h1", *span).lines] == [2, 4]

    site = await serve()
    assert (await staff_get(site, "heroes/h1", at=then))["hero"]["xp"] == 3
    compared = await staff_get(site, "heroes/h1/diff", **{"from": first, "to": then})
    assert (compared["before"]["xp"], compared["after"]["xp"]) == (1, 3)
    entries = (await staff_get(site, "heroes/h1/timeline"))["entries"]
    expected = [(version, to_iso(at)) for version, at in enumerate([NOON, *times], 1)]
    assert [(entry["version"], entry["at"]) for entry in entries] == expected[::-1]
    console = Console(site)
    await console.log_in()
    html = (await console.get("/console/heroes/h1")).html
    places = [html.index(f'datetime="{at}"') for _, at in reversed(expected)]
    assert places == sorted(places)


def test_a_damaged_time_does_not_pass_for_a_wrong_clock(db):
    grant_at(db=db, times=[NOON + 1, NOON + 2])
    damage(db, f"UPDATE commits SET at = at + {DAY} WHERE version = 3")
    with (
        Database(db, Access.READ) as database,
        database.reading() as connection,
        pytest.raises(Damaged, match="hash"),
    ):
        replay(connection, HERO, OWN, at=NOON + 5)
