"""The store goes back, and versions that a client has are given to other commits."""

import pytest

from actors.runtime.containment import tell_player
from actors.runtime.messages import Nudge
from events.base import Commit
from gateway.limits import Limits
from persistence.db import driver
from persistence.errors import Unavailable
from persistence.streams import places
from persistence.streams.places import Place
from tests.support.rewind import Standby, cut_tail
from tests.support.stores import damage, rows, spoil
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


def held_by(wire):
    """The fields of a `hello` that goes on from all that the connection was sent."""
    resume, times = {}, {}
    for message in wire.seen:
        if message["type"] == "events":
            resume[message["stream"]], times[message["stream"]] = message["version"], message["at"]
        resume |= message.get("versions", {})
        times |= message.get("versionsAt", {})
    return {"resume": resume, "resumeAt": times}


async def at_version(site, version):
    player = await site.player()
    await grant(site, player, version - 1)
    await player.message("events", version=version)
    return player, f"hero-{player.hero_id}"


async def grant(site, player, times):
    for _ in range(times):
        await site.grant(player.hero_id, 100)


async def go_back(site, db, stream, version):
    cut_tail(db, stream, version)
    await site.server.node.directory.ask(stream, Nudge.RELOAD)


async def assert_made_to_resume(wire, stream, last_version):
    assert await wire.closed() == 1013
    assert (wire.seen[-1]["id"], wire.seen[-1]["code"]) == (None, "UNAVAILABLE")
    assert wire.commits(stream)[-1]["version"] == last_version


@pytest.mark.parametrize("head", [4, 5, 6])
async def test_a_hero_of_another_history_starts_afresh_and_the_others_go_on(serve, either_db, head):
    site = await serve(db=either_db)
    mina, stream = await at_version(site, 5)
    other = (await mina.ok("create_hero", name="Jun", **{"class": "mage"}))["id"]
    await mina.socket.close()
    await go_back(site, either_db, stream, 3)
    await grant(site, mina, head - 3)
    await site.grant(other, 1)

    again = await site.connect(mina, **held_by(mina))

    assert again.welcome["versions"] == {stream: head, f"hero-{other}": 1}
    assert again.welcome["versionsAt"][stream] != mina.commits(stream)[-1]["at"]
    assert (len(again.commits(stream)), len(again.commits(f"hero-{other}"))) == (0, 1)


async def test_a_room_that_stands_at_the_clients_version_in_another_history_comes_whole(site, db):
    room, host = await site.party(1)
    one, other = await site.player(), await site.player()
    await host.event("Seated")
    standby = Standby(site, db)
    await one.ok("join_room", roomId=room["id"], heroId=one.hero_id)
    await host.event("PlayerJoined", playerId=one.id)
    held, world = held_by(host), site.server.node.world
    world.presence.arrive(host.id, lambda _: None)  # So that the room commits nothing else.
    await standby.promote()
    await other.ok("join_room", roomId=room["id"], heroId=other.hero_id)

    sync = await (await site.connect(host, **held)).message("game_state_sync")

    assert sync["versions"].items() <= held["resume"].items()
    assert [seat["playerId"] for seat in sync["room"]["players"]] == [host.id, other.id]


async def test_a_boss_of_another_history_comes_whole_with_its_room(site):
    room, mina = await site.party(1, "boss")
    boss = f"boss-{(await mina.ok('start_match', roomId=room['id']))['matchId']}"
    await mina.event("BossAwoke")
    held = held_by(mina)
    again = await site.connect(mina, **held)
    assert "game_state_sync" not in {message["type"] for message in again.seen}

    held["resumeAt"][boss] = "2001-01-01T00:00:00.000Z"
    again = await site.connect(mina, **held)

    assert [m["type"] for m in again.seen] == ["welcome", "game_state_sync", "caught_up"]
    assert set(again.seen[1]["versionsAt"]) == {boss, f"room-{room['id']}"}


@pytest.mark.parametrize("version", [3, 4])
async def test_a_resume_from_a_version_that_a_repair_gave_up_reaches_the_whole_hero(
    site, db, version
):
    mina, stream = await at_version(site, 4)
    times = {stream: mina.commits(stream)[version - 1]["at"]}
    spoil(db, stream, 3)
    await site.call("/v1/staff/repairs", {"acceptLoss": [stream]}, ADMIN_TOKEN)
    await mina.event("Recovered")

    again = await site.connect(mina, resume={stream: version}, resumeAt=times)

    assert again.welcome["versionsAt"] == times
    assert (await again.event("Recovered"))["character"]["xp"] == 100


async def test_a_time_that_is_none_is_named(site):
    wire = await site.open(await site.log_in())
    await wire.send("hello", token=wire.token, resume={"hero-a": 1}, resumeAt={"hero-a": "noon"})
    assert "resumeAt" in (await wire.message("error", code="BAD_MESSAGE"))["message"]


async def test_the_times_of_any_number_of_heroes_cost_the_same_queries(site, monkeypatch):
    mina, queries, execute = await site.player(), [], driver.execute
    monkeypatch.setattr(driver, "execute", lambda *call: queries.append(call[1]) or execute(*call))
    for _ in range(30):
        await mina.ok("create_hero", name="Jun", **{"class": "mage"})
    again = await site.connect(mina, **held_by(mina))
    assert len(again.welcome["versionsAt"]) == 31
    assert len([query for query in queries if "asked" in query]) == 1


async def test_a_regular_sync_repeats_the_times_that_were_sent_without_a_query(serve, monkeypatch):
    site = await serve(limits=Limits(rate=0, sync_s=0.02))
    room, host = await site.party(1)
    stream, queries, execute = f"room-{room['id']}", [], driver.execute
    first = await host.message("game_state_sync")
    monkeypatch.setattr(driver, "execute", lambda *call: queries.append(call[1]) or execute(*call))
    for _ in range(3):
        sync = await host.message("game_state_sync")
        assert sync["versionsAt"][stream] == first["versionsAt"][stream]
    assert not [query for query in queries if "asked" in query]


def test_more_places_than_one_query_takes_are_all_answered(database):
    asked = {f"hero-{number}": Place(2**53 * (number % 2), 1) for number in range(4100)}
    with database.reading() as connection:
        assert set(places.find(connection, asked).values()) == {Place(0)}


async def test_the_notice_dismisses_those_who_have_a_lost_commit_and_nobody_else(serve, either_db):
    site = await serve(db=either_db)
    (mina, stream), (jun, _) = await at_version(site, 3), await at_version(site, 3)
    await go_back(site, either_db, stream, 2)
    for player in (mina, jun):
        tell_player(site.server.node.world, player.id)

    await assert_made_to_resume(mina, stream, 3)
    await grant(site, jun, 1)
    await jun.message("events", version=4)
    assert rows(either_db, "SELECT * FROM quarantine") == []


async def test_a_dead_connection_to_the_store_at_the_notice_dismisses_nobody(site, monkeypatch):
    def dead_once(*_):
        monkeypatch.undo()
        raise Unavailable("the server closed the connection")

    mina = await site.player()
    monkeypatch.setattr(places, "find", dead_once)
    tell_player(site.server.node.world, mina.id)
    await mina.ok("reset_sp", heroId=mina.hero_id)


async def test_after_the_notice_a_commit_that_seems_to_follow_is_not_sent(site, db, monkeypatch):
    mina, stream = await at_version(site, 3)
    world, unheard = site.server.node.world, []
    with monkeypatch.context() as patch:
        patch.setattr(world.feed, "publish", lambda *news: unheard.append(news))
        await go_back(site, db, stream, 2)
        await grant(site, mina, 2)
    tell_player(world, mina.id)
    world.feed.publish(*unheard[-1])
    await assert_made_to_resume(mina, stream, 3)


@pytest.mark.parametrize("kept", [1, 2])
async def test_a_version_that_comes_again_with_another_time_ends_the_connection(
    site, db, kept, monkeypatch
):
    mina, stream = await at_version(site, 3)
    with monkeypatch.context() as unheard:
        unheard.setattr(site.server.node.world.feed, "publish", lambda *_: None)
        await go_back(site, db, stream, kept)
    assert await mina.refused("reset_sp", id="once", heroId=mina.hero_id) == "UNAVAILABLE"
    await assert_made_to_resume(mina, stream, 3)

    again = await site.connect(mina, **held_by(mina))
    assert (await again.ok("reset_sp", id="once", heroId=mina.hero_id))["version"] == kept + 1


async def test_a_commit_that_is_only_late_ends_nothing(site, monkeypatch):
    mina, stream = await at_version(site, 1)
    feed, late = site.server.node.world.feed, []
    with monkeypatch.context() as patch:
        patch.setattr(feed, "publish", lambda *news: late.append(news))
        await grant(site, mina, 2)
    feed.publish(*late[-1])
    await mina.message("events", version=3)
    for news in late:
        feed.publish(*news)
    await mina.ok("reset_sp", heroId=mina.hero_id)
    assert [commit["version"] for commit in mina.commits(stream)] == [1, 2, 3, 4]


@pytest.mark.parametrize("new_commits", [0, 4])
async def test_a_gap_is_not_filled_from_another_history(site, db, monkeypatch, new_commits):
    mina, stream = await at_version(site, 3)
    feed = site.server.node.world.feed
    with monkeypatch.context() as patch:
        patch.setattr(feed, "publish", lambda *_: None)
        await go_back(site, db, stream, 1)
        await grant(site, mina, new_commits)
    feed.publish(stream, 5, None)
    await assert_made_to_resume(mina, stream, 3)
    assert rows(db, "SELECT * FROM quarantine") == []


async def test_word_of_a_commit_that_was_lost_before_it_was_sent_ends_nothing(site):
    mina, stream = await at_version(site, 2)
    site.server.node.world.feed.publish(stream, 4, None)
    assert (await mina.ok("reset_sp", heroId=mina.hero_id))["version"] == 3


@pytest.mark.parametrize("resumed", [1, 3])
async def test_an_actor_that_is_ahead_of_the_log_does_not_lock_its_player_out(site, db, resumed):
    mina, stream = await at_version(site, 3)
    cut_tail(db, stream, 2)
    first = await site.open({"token": mina.token})
    await first.send("hello", token=mina.token, resume={stream: resumed})
    assert await first.closed() == 1013
    assert (await site.connect(mina)).welcome["versions"] == {stream: 2}


async def test_a_damaged_time_does_not_lock_its_player_out(site, db):
    mina, stream = await at_version(site, 2)
    damage(db, "UPDATE commits SET at = 'noon' WHERE version = 2")
    assert (await site.connect(mina, **held_by(mina))).welcome["versions"] == {stream: 2}


async def test_a_seat_that_the_store_gives_back_is_shown(site, db, monkeypatch):
    room, _, guest = await site.party(2)
    await guest.message("game_state_sync")
    await guest.event("Seated")
    standby, world = Standby(site, db), site.server.node.world
    with monkeypatch.context() as patch:
        patch.setattr(world.feed, "publish", lambda *_: None)  # The hero's feed stays where it is.
        await guest.ok("leave_room", roomId=room["id"])
        await until(lambda: not rows(db, "SELECT * FROM outbox"))
        await standby.promote()
    tell_player(world, guest.id)
    assert (await guest.message("game_state_sync"))["room"] == room


@pytest.mark.parametrize("sign", ["the writer's epoch", "an earlier head"])
async def test_a_feed_stops_before_the_notice_comes(site, db, sign):
    mina, stream = await at_version(site, 3)
    world = site.server.node.world
    cut_tail(db, stream, 2)
    if sign == "an earlier head":
        world.feed.publish(stream, 2, None)
    else:
        world.writer.epoch += 1
    world.feed.publish(stream, 4, Commit(stream, 4, world.now_ms(), None, ()))
    await assert_made_to_resume(mina, stream, 3)
